//! The flags that load dialects from TableGen.

use std::io::Write;
use std::path::PathBuf;

use clap::{Arg, ArgAction, ArgMatches, value_parser};
use implir_ir::{ContextBuilder, Result};
use implir_tblgen::flags;

use crate::failure;

const LOAD: &str = "load-ods";

pub(crate) fn arguments() -> impl Iterator<Item = Arg> {
    let load = Arg::new(LOAD)
        .long(LOAD)
        .value_name("FILE")
        .action(ArgAction::Append)
        .value_parser(value_parser!(PathBuf))
        .help("Register the dialects of a .td file, or of a .json dump of one");
    let all = std::iter::once(load).chain(flags::arguments());
    all.map(|flag| flag.help_heading("Dialects from TableGen"))
}

/// Adds the dialects that the flags name, and writes one summary of what was not understood.
pub(crate) fn load(
    matches: &ArgMatches,
    context: &mut ContextBuilder,
    errors: &mut dyn Write,
) -> Result {
    let files = matches.get_many::<PathBuf>(LOAD).into_iter().flatten();
    let report = flags::read(matches, files)
        .and_then(|ods| ods.load(context))
        .map_err(failure)?;
    _ = write!(errors, "{report}");
    Ok(())
}
