//! A set of dumps, and the two ways to bring their dialects over.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::ops::Deref;
use std::path::Path;

use implir_ir::{Context, ContextBuilder};

use crate::dump::Dump;
use crate::error::{Error, Result};
use crate::load::Loader;
use crate::model::Dialect;
use crate::read::{self, Assumptions, OpRecord, Setting};
use crate::{FrontEnd, Report};

/// The TableGen files to bring over, with what the user vouches for.
///
/// Each dialect that has ops in a file is brought over. One that a file only includes is not.
///
/// ```no_run
/// use implir_tblgen::{FrontEnd, Ods};
///
/// let front_end = FrontEnd { include_dirs: vec!["/usr/lib/llvm-22/include".into()], program: None };
/// let mut ods = Ods::new();
/// ods.add_file("ToyOps.td", &front_end)?.assume_inlinable("toy").assume_not_convergent("toy");
///
/// let mut builder = implir_dialects::context_builder();
/// eprint!("{}", ods.load(&mut builder)?);
/// let context = builder.build();
/// # Ok::<(), implir_tblgen::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Ods {
    /// Each with the name of its file.
    dumps: Vec<(String, String)>,
    assumptions: Assumptions,
}

/// What [`Ods::import`] gives.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Import {
    /// A Rust module, which can be the `lib.rs` of a crate that depends on `implir`.
    pub code: String,
    /// What was left out of it.
    pub report: Report,
}

impl Ods {
    /// No files and no assumptions.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a `.td` file, or a saved dump whose name ends in `.json`.
    ///
    /// # Errors
    /// As [`FrontEnd::dump`].
    pub fn add_file(&mut self, file: impl AsRef<Path>, front_end: &FrontEnd) -> Result<&mut Self> {
        let file = file.as_ref();
        Ok(self.add_dump(file.display().to_string(), front_end.dump(file)?))
    }

    /// Adds the output of `llvm-tblgen --dump-json`. Messages call it `name`.
    pub fn add_dump(&mut self, name: impl Into<String>, json: impl Into<String>) -> &mut Self {
        self.dumps.push((name.into(), json.into()));
        self
    }

    /// Stands for a dialect's C++ inliner interface: its ops may be inlined, and its functions,
    /// calls and returns work as those of `func` do where they are declared alike.
    pub fn assume_inlinable(&mut self, dialect: &str) -> &mut Self {
        self.assumptions.inlinable.push(dialect.to_owned());
        self
    }

    /// Says that an op, or every op of a dialect, is not convergent. Otherwise only constants are
    /// known not to be.
    pub fn assume_not_convergent(&mut self, dialect_or_op: &str) -> &mut Self {
        self.assumptions
            .not_convergent
            .push(dialect_or_op.to_owned());
        self
    }

    /// Adds the dialects to a context. Their descriptions stay in memory until the process ends.
    ///
    /// # Errors
    /// If a dump is broken, a file defines an op that is already registered, or an assumption names
    /// nothing in the files. The builder is then unchanged.
    pub fn load(&self, builder: &mut ContextBuilder) -> Result<Report> {
        // Every run of a driver comes through here, so without files no context is built.
        let dialects = self.read(&LazyCell::new(|| builder.build()), true)?;
        let mut loader = Loader::default();
        let defs: Vec<_> = dialects
            .iter()
            .map(|dialect| loader.dialect(dialect))
            .collect::<Result<_>>()?;
        for def in defs {
            builder.dialect(def);
        }
        Ok(Report::new(&dialects))
    }

    /// Writes the dialects as Rust. Ops of a bundled dialect that a file only includes are left out.
    ///
    /// # Errors
    /// If a dump is broken, one dialect is spread over several, or an assumption names nothing.
    pub fn import(&self) -> Result<Import> {
        let dialects = self.read(&LazyCell::new(implir_dialects::context), false)?;
        let mut names = HashSet::new();
        if let Some(spread) = dialects.iter().find(|dialect| !names.insert(&dialect.name)) {
            return Err(Error::new(format!(
                "the dialect '{}' is spread over several files",
                spread.name
            ))
            .with_help("import one file that includes them all"));
        }
        Ok(Import {
            code: crate::import::module(&dialects),
            report: Report::new(&dialects),
        })
    }

    /// Ops of the context that a file includes are left out. If the file `joins` the context, it may not define any.
    fn read(&self, context: &impl Deref<Target = Context>, joins: bool) -> Result<Vec<Dialect>> {
        let mut dialects: Vec<Dialect> = Vec::new();
        let mut origins = HashMap::new();
        for (file, text) in &self.dumps {
            let dump = Dump::parse(file, text)?;
            let ops = read::ops(&dump)?;
            let mut chosen = choose(file, &ops, context, joins, &origins)?;
            for op in &chosen {
                if origins.insert(op.name.clone(), file.as_str()).is_some() {
                    return Err(already_registered(op, Some(file)));
                }
            }
            chosen.sort_by_cached_key(|op| op.dialect.text("name"));
            for group in chosen.chunk_by(|a, b| a.dialect.text("name") == b.dialect.text("name")) {
                let extends = joins && context.dialect(&group[0].dialect.text("name")).is_some();
                let has_op =
                    |name: &str| context.kind_named(name).is_some() || origins.contains_key(name);
                let setting = Setting {
                    assumptions: &self.assumptions,
                    has_op: &has_op,
                    extends,
                };
                dialects.push(read::dialect(&dump, &ops, group, &setting)?);
            }
        }
        // A context asks the first description of a name what to keep as text.
        for later in 0..dialects.len() {
            let (earlier, rest) = dialects.split_at_mut(later);
            if let Some(first) = earlier.iter_mut().find(|first| first.name == rest[0].name) {
                first.opaque_types |= rest[0].opaque_types;
                first.opaque_attrs |= rest[0].opaque_attrs;
            }
        }

        let names = || dialects.iter().map(|dialect| dialect.name.as_str());
        check_named(
            &self.assumptions.inlinable,
            "inlinable",
            "dialect",
            &Vec::from_iter(names()),
        )?;
        let with_ops = Vec::from_iter(names().chain(origins.keys().map(String::as_str)));
        check_named(
            &self.assumptions.not_convergent,
            "not convergent",
            "dialect or op",
            &with_ops,
        )?;
        Ok(dialects)
    }
}

/// The ops to bring over. One that is known is passed over if the file only includes it.
fn choose<'a, 'd>(
    file: &str,
    ops: &'a [OpRecord<'d>],
    context: &Context,
    joins: bool,
    origins: &HashMap<String, &str>,
) -> Result<Vec<&'a OpRecord<'d>>> {
    if ops.is_empty() {
        return Err(Error::new(format!("'{file}' defines no op"))
            .with_help("name the file that has the dialect's ops"));
    }
    let is_new = |op: &&OpRecord<'_>| {
        context.kind_named(&op.name).is_none() && !origins.contains_key(&op.name)
    };
    let (new, known): (Vec<_>, Vec<_>) = ops.iter().partition(is_new);
    // A dump does not say which file it was made from, but a file with a new op is no mere include.
    let place = |op: &OpRecord<'_>| op.record.place().map(|(file, _)| file);
    let mut own: HashSet<_> = new.iter().map(|op| place(op)).collect();
    own.insert(
        Path::new(file)
            .file_name()
            .map(|name| name.to_string_lossy().into_owned()),
    );
    let redefined: Vec<_> = known
        .into_iter()
        .filter(|op| new.is_empty() || own.contains(&place(op)))
        .collect();
    match redefined.first() {
        Some(op) if joins => Err(already_registered(op, origins.get(&op.name).copied())),
        Some(_) => Ok(ops
            .iter()
            .filter(|op| new.is_empty() || own.contains(&place(op)))
            .collect()),
        None => Ok(new),
    }
}

fn already_registered(op: &OpRecord<'_>, by_file: Option<&str>) -> Error {
    let place = op
        .record
        .place()
        .map(|(file, line)| format!(", defined at {file}:{line},"));
    let error = Error::new(format!(
        "op '{}'{} is already registered",
        op.name,
        place.unwrap_or_default()
    ));
    match by_file {
        Some(file) => error.with_help(format!(
            "'{file}' has defined it; an op can be defined only once"
        )),
        None => {
            error.with_help("this program has that op built in, so there is no need to load it")
        }
    }
}

fn check_named(assumed: &[String], what: &str, noun: &str, known: &[&str]) -> Result {
    let Some(stray) = assumed.iter().find(|name| !known.contains(&name.as_str())) else {
        return Ok(());
    };
    let error = Error::new(format!(
        "'{stray}' is assumed to be {what}, but no {noun} of that name comes from TableGen"
    ));
    Err(match implir_ir::nearest(stray, known.iter().copied()) {
        Some(nearest) => error.with_help(format!("did you mean '{nearest}'?")),
        None => error,
    })
}
