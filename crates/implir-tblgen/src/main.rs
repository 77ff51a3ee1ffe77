//! `implir-tblgen`: imports TableGen dialects, and writes reference docs.

use std::error::Error;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Arg, ArgMatches, Command, value_parser};
use implir_ir::Context;
use implir_tblgen::{Report, flags, reference};

type Result<T = String> = std::result::Result<T, Box<dyn Error>>;

fn command() -> Command {
    let input = |name| {
        Arg::new("input")
            .value_name(name)
            .required(true)
            .value_parser(value_parser!(PathBuf))
    };
    let files = || {
        input("FILE")
            .num_args(1..)
            .help("A .td file, or a .json dump of one")
    };
    let subcommand = |name, about, input| {
        Command::new(name)
            .about(about)
            .arg(input)
            .args(flags::arguments())
    };
    let doc_input = input("DIALECT|FILE")
        .num_args(1..)
        .help("A bundled dialect, a .td file, or a .json dump of one");
    Command::new("implir-tblgen")
        .version(env!("CARGO_PKG_VERSION"))
        .about("Brings dialects over from TableGen, and writes reference docs")
        .subcommand_required(true)
        .arg_required_else_help(true)
        .subcommands([
            subcommand("import", "Write a `dialect!` module", files()),
            subcommand("doc", "Write a Markdown reference", doc_input),
            subcommand("report", "List each piece of C++ that is left out", files()),
            subcommand(
                "traits",
                "List each op with its traits, even if a bundled dialect has it too",
                files(),
            ),
        ])
}

fn main() -> ExitCode {
    let matches = match command().try_get_matches() {
        Ok(matches) => matches,
        Err(stop) => {
            _ = stop.print();
            return ExitCode::from(u8::from(stop.use_stderr()));
        }
    };
    let written = run(&matches).and_then(|text| match io::stdout().write_all(text.as_bytes()) {
        Err(why) if why.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the output: {why}").into())
        }
        _ => Ok(()),
    });
    let Err(error) = written else {
        return ExitCode::SUCCESS;
    };
    _ = writeln!(io::stderr(), "error: {error}");
    ExitCode::FAILURE
}

fn run(matches: &ArgMatches) -> Result {
    let (name, matches) = matches.subcommand().ok_or("a subcommand is required")?;
    let inputs: Vec<&PathBuf> = matches.get_many("input").into_iter().flatten().collect();
    match name {
        "import" => {
            let import = flags::read(matches, inputs)?.import()?;
            _ = write!(io::stderr(), "{}", import.report);
            Ok(import.code)
        }
        "doc" => doc(matches, inputs),
        "report" => {
            let (_, report) = load_alone(matches, inputs)?;
            let formats = report.formats();
            let (total, compiled, running) = (formats.total, formats.compiled, formats.running);
            let counts = format!(
                "formats without custom directives: {total}; compile: {compiled}; need no C++: {running}"
            );
            Ok(report
                .details()
                .chain([counts])
                .map(|line| line + "\n")
                .collect())
        }
        _ => {
            let (context, report) = load_alone(matches, inputs)?;
            let kinds = context.kinds().filter(|kind| {
                report
                    .dialects()
                    .iter()
                    .any(|name| name == kind.dialect_name())
            });
            Ok(kinds
                .map(|kind| format!("{}\t{}\n", kind.name(), kind.trait_names().join(",")))
                .collect())
        }
    }
}

/// Loads files into a context without the bundled dialects, so that they may define the same ops.
fn load_alone(matches: &ArgMatches, files: Vec<&PathBuf>) -> Result<(Context, Report)> {
    let mut builder = Context::builder();
    let report = flags::read(matches, files)?.load(&mut builder)?;
    Ok((builder.build(), report))
}

fn doc(matches: &ArgMatches, inputs: Vec<&PathBuf>) -> Result {
    let (files, names): (Vec<_>, Vec<_>) = inputs
        .into_iter()
        .partition(|input| input.extension().is_some());
    let mut pages = names
        .into_iter()
        .map(|name| bundled_reference(name))
        .collect::<Result<Vec<_>>>()?;
    let (context, report) = load_alone(matches, files)?;
    _ = write!(io::stderr(), "{report}");
    pages.extend(
        report
            .dialects()
            .iter()
            .filter_map(|name| reference(&context, name)),
    );
    Ok(pages.join("\n"))
}

fn bundled_reference(name: &Path) -> Result {
    let context = implir_dialects::context();
    let name = name.to_string_lossy();
    reference(&context, &name).ok_or_else(|| {
        let known = Vec::from_iter(context.dialects().map(|dialect| dialect.name)).join(", ");
        format!("no bundled dialect is called '{name}'\n  = help: name a .td or .json file, or one of: {known}").into()
    })
}
