//! The flags that every tool which reads TableGen shares.

use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, value_parser};

use crate::error::Result;
use crate::{FrontEnd, Ods};

/// `-I`, `--llvm-tblgen`, `--assume-inlinable` and `--assume-not-convergent`.
pub fn arguments() -> [Arg; 4] {
    let names = |id: &'static str, value| {
        Arg::new(id)
            .long(id)
            .value_name(value)
            .action(ArgAction::Append)
            .value_delimiter(',')
    };
    let path = |id: &'static str, value| {
        Arg::new(id)
            .value_name(value)
            .value_parser(value_parser!(PathBuf))
    };
    [
        path("include", "DIR")
            .short('I')
            .action(ArgAction::Append)
            .help("Where .td files find their includes"),
        path("llvm-tblgen", "PATH")
            .long("llvm-tblgen")
            .help("The program that reads .td files (default: the newest on the PATH)"),
        names("assume-inlinable", "DIALECT")
            .help("The ops of this dialect from TableGen may be inlined"),
        names("assume-not-convergent", "NAME")
            .help("This dialect or op from TableGen is not convergent"),
    ]
}

/// The `files`, read as the [`arguments`] in `matches` say.
///
/// # Errors
/// As [`FrontEnd::dump`].
pub fn read<'a>(matches: &ArgMatches, files: impl IntoIterator<Item = &'a PathBuf>) -> Result<Ods> {
    let front_end = FrontEnd {
        include_dirs: matches
            .get_many("include")
            .into_iter()
            .flatten()
            .cloned()
            .collect(),
        program: matches.get_one("llvm-tblgen").cloned(),
    };
    let mut ods = Ods::new();
    for file in files {
        ods.add_file(file, &front_end)?;
    }
    let names = |id| matches.get_many::<String>(id).into_iter().flatten();
    names("assume-inlinable").for_each(|name| _ = ods.assume_inlinable(name));
    names("assume-not-convergent").for_each(|name| _ = ods.assume_not_convergent(name));
    Ok(ods)
}
