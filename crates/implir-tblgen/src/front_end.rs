//! Finds and runs `llvm-tblgen`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::error::{Error, Result};

const PROGRAM: &str = "llvm-tblgen";

const HOW_TO_INSTALL: &str = "install LLVM (on Debian: `apt install llvm-22 libmlir-22-dev`), \
    name the program with --llvm-tblgen=PATH, or pass a file saved from `llvm-tblgen --dump-json`";

/// How `.td` files are turned into JSON dumps.
#[derive(Clone, Debug, Default)]
pub struct FrontEnd {
    /// Where included files are looked for. The directory of the file itself comes last.
    pub include_dirs: Vec<PathBuf>,
    /// The `llvm-tblgen` to run. By default, the newest on the `PATH`.
    pub program: Option<PathBuf>,
}

impl FrontEnd {
    /// The dump of a `.td` file, or the contents of a `.json` file, for which no LLVM is needed.
    ///
    /// # Errors
    /// If the file cannot be read, or `llvm-tblgen` is missing or refuses it.
    pub fn dump(&self, file: &Path) -> Result<String> {
        let unreadable = |why| Error::new(format!("cannot read '{}': {why}", file.display()));
        if file
            .extension()
            .is_some_and(|extension| extension == "json")
        {
            return fs::read_to_string(file).map_err(unreadable);
        }
        fs::metadata(file).map_err(unreadable)?;
        let program = self
            .program
            .clone()
            .or_else(newest_on_path)
            .ok_or_else(|| {
                let file = file.display();
                Error::new(format!(
                    "reading '{file}' needs {PROGRAM}, which is not on the PATH"
                ))
                .with_help(HOW_TO_INSTALL)
            })?;

        let mut command = Command::new(&program);
        let own_dir = file.parent().filter(|dir| !dir.as_os_str().is_empty());
        for dir in self
            .include_dirs
            .iter()
            .map(PathBuf::as_path)
            .chain(own_dir)
        {
            command.arg("-I").arg(dir);
        }
        let output = command
            .args(["--dump-json", "--"])
            .arg(file)
            .output()
            .map_err(|why| {
                Error::new(format!("cannot run '{}': {why}", program.display()))
                    .with_help(HOW_TO_INSTALL)
            })?;
        if !output.status.success() {
            return Err(refusal(
                &program,
                file,
                &String::from_utf8_lossy(&output.stderr),
            ));
        }
        Ok(String::from_utf8_lossy(&output.stdout).into_owned())
    }
}

fn refusal(program: &Path, file: &Path, complaint: &str) -> Error {
    let (name, file) = (program.display(), file.display());
    let error = Error::new(format!("{name} failed on '{file}'\n{complaint}").trim_end());
    if !complaint.to_lowercase().contains("not find include file") {
        return error;
    }
    let installed = fs::canonicalize(program).ok();
    let beside = installed.and_then(|program| Some(program.parent()?.parent()?.join("include")));
    let hint = match beside.filter(|dir| dir.join("mlir/IR/OpBase.td").is_file()) {
        Some(dir) => format!("MLIR's own files are in {}", dir.display()),
        None => "Debian has MLIR's own files in libmlir-22-dev".to_owned(),
    };
    error.with_help(format!(
        "add the directory that the include is relative to with -I; {hint}"
    ))
}

/// The plain name often belongs to an LLVM that is too old for the MLIR beside it.
fn newest_on_path() -> Option<PathBuf> {
    let path = env::var_os("PATH")?;
    let mut plain = None;
    let mut versioned: Option<(u32, PathBuf)> = None;
    let entries = env::split_paths(&path)
        .filter_map(|dir| fs::read_dir(dir).ok())
        .flatten();
    for file in entries.filter_map(|entry| Some(entry.ok()?.path())) {
        let name = file
            .file_name()
            .and_then(|name| name.to_str())
            .unwrap_or_default();
        let suffix = name.trim_end_matches(".exe").strip_prefix(PROGRAM);
        let Some(suffix) = suffix.filter(|_| file.is_file()) else {
            continue;
        };
        if suffix.is_empty() {
            plain.get_or_insert(file);
        } else if let Some(version) = suffix.strip_prefix('-').and_then(|v| v.parse().ok())
            && versioned.as_ref().is_none_or(|best| best.0 < version)
        {
            versioned = Some((version, file));
        }
    }
    match (plain, versioned) {
        (Some(plain), Some((version, _))) if major_version(&plain) >= Some(version) => Some(plain),
        (plain, versioned) => versioned.map(|best| best.1).or(plain),
    }
}

fn major_version(program: &Path) -> Option<u32> {
    let output = Command::new(program).arg("--version").output().ok()?;
    let banner = String::from_utf8_lossy(&output.stdout);
    banner
        .split_once("version ")?
        .1
        .split('.')
        .next()?
        .parse()
        .ok()
}
