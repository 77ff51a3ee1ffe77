//! The command line.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use clap::builder::BoolishValueParser;
use clap::{Arg, ArgAction, ArgMatches, Command, value_parser};
use implir_analysis::indexing::IndexWidth;
use implir_ir::{PrintOptions, Result};
use implir_passes::{Pipeline, Registry};

use crate::failure;

/// Flags that take no value, or `=true` or `=false`.
const SWITCHES: &[(&str, &str)] = &[
    (
        "allow-unregistered-dialect",
        "Keep ops, types and attributes of unknown dialects",
    ),
    ("mlir-print-op-generic", "Write every op in generic form"),
    ("mlir-print-debuginfo", "Write locations"),
    ("verify-each", "Verify after each pass (default: true)"),
    ("mlir-timing", "Report the time that each step takes"),
    (
        "mlir-print-ir-after-all",
        "Write the IR to standard error after each pass",
    ),
    ("mlir-disable-threading", "Use one thread"),
    (
        "explain-inline",
        "Say why each call that remains was not inlined",
    ),
    (
        "print-call-graph",
        "Write the call graph in DOT, in place of the IR",
    ),
    (
        "print-traits",
        "List every op with all its traits, and stop",
    ),
    ("show-dialects", "List the dialects, and stop"),
];

pub(crate) struct Arguments {
    pub matches: ArgMatches,
}

/// A flag whose value may be left out, and else follows `=`.
fn optional_value(name: &'static str, missing: &'static str) -> Arg {
    Arg::new(name)
        .long(name)
        .num_args(0..=1)
        .require_equals(true)
        .default_missing_value(missing)
}

fn command(name: &'static str, passes: &Registry) -> Command {
    let switches = SWITCHES.iter().map(|(name, help)| {
        let switch = optional_value(name, "true").value_parser(BoolishValueParser::new());
        switch
            .value_name("BOOL")
            .hide_possible_values(true)
            .help(help)
    });
    let passes = passes.passes().map(|pass| {
        let options = pass
            .options
            .iter()
            .map(|(name, help)| format!("\n  {name}: {help}"));
        let help = format!("{}{}", pass.summary, options.collect::<String>());
        let flag = optional_value(pass.name, "")
            .action(ArgAction::Append)
            .value_name("OPTIONS");
        flag.help(help)
            .help_heading("Passes, which run in the order given")
    });
    let path = |name: &'static str| {
        Arg::new(name)
            .value_name("FILE")
            .value_parser(value_parser!(PathBuf))
    };
    Command::new(name)
        .version(env!("CARGO_PKG_VERSION"))
        .about("Reads MLIR text, verifies it, runs passes and writes MLIR text")
        .no_binary_name(true)
        .args_override_self(true)
        .next_line_help(true)
        .arg(path("input").help("The input (default: standard input)"))
        .arg(
            path("output")
                .short('o')
                .help("The output, which only a run that succeeds replaces"),
        )
        .args(switches)
        .arg(
            optional_value("split-input-file", "// -----")
                .value_name("MARKER")
                .help("Treat the parts between markers as files of their own (default: // -----)"),
        )
        .arg(
            optional_value("verify-diagnostics", "all")
                .value_name("MODE")
                .value_parser(["all", "only-expected"])
                .help("Succeed if the diagnostics are those that expected-* comments name"),
        )
        .arg(
            Arg::new("pass-pipeline")
                .long("pass-pipeline")
                .short('p')
                .value_name("PIPELINE")
                .help("Nested passes, such as 'builtin.module(inline,func.func(cse))'"),
        )
        .arg(
            Arg::new("explain-trait")
                .long("explain-trait")
                .value_name("OP:TRAIT")
                .help("Show the implications that give an op a trait, and stop"),
        )
        .arg(
            Arg::new("index-width")
                .long("index-width")
                .value_name("BITS")
                .value_parser(["32", "64"])
                .help("The width of 'index', for --bind and --simplify-guards (default: either)"),
        )
        .args(crate::ods::arguments())
        .args(passes)
}

/// LLVM's tools take long flags with one dash as well.
fn with_two_dashes(arguments: impl Iterator<Item = OsString>) -> impl Iterator<Item = OsString> {
    let (mut is_value, mut rest_are_values) = (false, false);
    arguments.map(move |argument| {
        let text = argument.to_str().unwrap_or_default();
        let is_short = text.len() <= 2 || text.starts_with("-o=") || text.starts_with("-I");
        let is_long = text.starts_with('-') && !text.starts_with("--") && !is_short;
        let normal = (is_long && !is_value && !rest_are_values).then(|| format!("-{text}").into());
        is_value = matches!(text, "-o" | "-I");
        rest_are_values |= text == "--";
        normal.unwrap_or(argument)
    })
}

impl Arguments {
    pub fn parse(
        name: &'static str,
        passes: &Registry,
        arguments: impl Iterator<Item = OsString>,
    ) -> Result<Self, clap::Error> {
        Ok(Arguments {
            matches: command(name, passes).try_get_matches_from(with_two_dashes(arguments))?,
        })
    }

    pub fn flag(&self, name: &str) -> bool {
        self.matches
            .get_one(name)
            .copied()
            .unwrap_or(name == "verify-each")
    }

    pub fn text(&self, name: &str) -> Option<&str> {
        self.matches.get_one::<String>(name).map(String::as_str)
    }

    fn path(&self, name: &str) -> Option<&Path> {
        self.matches
            .get_one::<PathBuf>(name)
            .map(PathBuf::as_path)
            .filter(|path| *path != "-")
    }

    /// `None` for standard input.
    pub fn input(&self) -> Option<&Path> {
        self.path("input")
    }

    /// `None` for standard output.
    pub fn output(&self) -> Option<&Path> {
        self.path("output")
    }

    pub fn index_width(&self) -> Option<IndexWidth> {
        let bits: u32 = self.text("index-width")?.parse().ok()?;
        IndexWidth::ALL
            .into_iter()
            .find(|width| width.bits() == bits)
    }

    pub fn print_options(&self) -> PrintOptions {
        let mut options = PrintOptions::default();
        options.generic = self.flag("mlir-print-op-generic");
        options.locations = self.flag("mlir-print-debuginfo");
        options
    }

    pub fn pipeline(&self, registry: &Registry) -> Result<Pipeline> {
        let mut flags = Vec::new();
        for pass in registry.passes() {
            let positions = self.matches.indices_of(pass.name).into_iter().flatten();
            let options = self
                .matches
                .get_many::<String>(pass.name)
                .into_iter()
                .flatten();
            flags.extend(
                positions
                    .zip(options)
                    .map(|(position, options)| (position, pass.name, options)),
            );
        }
        flags.sort_unstable();
        match self.text("pass-pipeline") {
            Some(text) if flags.is_empty() => Pipeline::parse(text, registry),
            Some(_) => Err(failure(
                "'--pass-pipeline' cannot be used with the flags of single passes",
            )),
            None => {
                let mut pipeline = Pipeline::default();
                for (_, name, options) in flags {
                    pipeline.add_boxed(registry.create(name, options)?);
                }
                Ok(pipeline)
            }
        }
    }

    /// Whether the inliner is among the passes.
    pub fn inlines(&self) -> bool {
        self.matches.contains_id("inline")
            || self
                .text("pass-pipeline")
                .is_some_and(|text| text.contains("inline"))
    }
}
