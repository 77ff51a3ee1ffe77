//! Writing the output, so that a run that fails leaves an existing file as it was.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use implir_ir::Result;
use tempfile::NamedTempFile;

use crate::failure;

pub(crate) struct Output<'a> {
    path: Option<&'a Path>,
    stdout: &'a mut (dyn Write + Send),
    /// Opened at the first write, since the path may name the input.
    file: Option<Opened>,
}

enum Opened {
    /// A device or a pipe, which cannot be replaced.
    Direct(File),
    /// A file beside the target, and the target.
    Staged(NamedTempFile, PathBuf),
}

fn open(path: &Path) -> io::Result<Opened> {
    let existing = fs::metadata(path).ok();
    let is_stream = ["/dev/stdout", "/dev/stderr", "/dev/fd"]
        .iter()
        .any(|stream| path.starts_with(stream));
    if is_stream
        || existing
            .as_ref()
            .is_some_and(|metadata| !metadata.is_file())
    {
        return File::options().append(true).open(path).map(Opened::Direct);
    }
    // Through a symbolic link, it is the file that is replaced and not the link.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let folder = target.parent().unwrap_or(Path::new("."));
    let staged = tempfile::Builder::new()
        .prefix(".implir-")
        .make_in(folder, |path| File::create_new(path))?;
    if let Some(metadata) = existing {
        // Renaming would replace even a file that may not be written.
        File::options().write(true).open(&target)?;
        staged.as_file().set_permissions(metadata.permissions())?;
    }
    Ok(Opened::Staged(staged, target))
}

impl<'a> Output<'a> {
    pub fn new(path: Option<&'a Path>, stdout: &'a mut (dyn Write + Send)) -> Self {
        Output {
            path,
            stdout,
            file: None,
        }
    }

    fn writer(&mut self) -> io::Result<&mut dyn Write> {
        let Some(path) = self.path else {
            return Ok(self.stdout);
        };
        let file = self.file.take().map_or_else(|| open(path), Ok)?;
        Ok(match self.file.insert(file) {
            Opened::Direct(file) => file,
            Opened::Staged(file, _) => file.as_file_mut(),
        })
    }

    /// Puts the output in place if the run succeeded, and says whether all went well.
    pub fn finish(mut self, run: io::Result<bool>) -> Result<bool> {
        let result = run.and_then(|succeeded| {
            if succeeded || self.path.is_none() {
                self.flush()?;
            }
            if let Some(Opened::Staged(file, target)) = self.file.take().filter(|_| succeeded) {
                file.persist(target)?;
            }
            Ok(succeeded)
        });
        result.or_else(|error| match self.path {
            _ if error.kind() == io::ErrorKind::BrokenPipe => Ok(true),
            Some(path) => Err(failure(format_args!(
                "cannot write '{}': {error}",
                path.display()
            ))),
            None => Err(failure(format_args!(
                "cannot write to standard output: {error}"
            ))),
        })
    }
}

impl Write for Output<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer()?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.writer()?.flush()
    }
}
