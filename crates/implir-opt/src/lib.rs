//! The implir driver: a command line like that of `mlir-opt`, for any set of dialects and passes.

mod arguments;
mod expectations;
mod input;
mod job;
mod listings;
mod ods;
mod output;

use std::ffi::OsString;
use std::io::{self, Write};
use std::process::ExitCode;

use implir_dialects::lowering::{ConvertScfToCf, LowerAffine};
use implir_ir::{Context, ContextBuilder, Diagnostic, DialectDef, Loc, Result};
use implir_passes::{Pass, Registry};

use arguments::Arguments;
use output::Output;

/// An `opt` tool. It starts with every bundled dialect and pass.
///
/// ```no_run
/// # use implir_ir::prelude::*;
/// # dialect! { dialect mine; }
/// fn main() -> std::process::ExitCode {
///     implir_opt::Driver::new("my-opt").dialect(&DIALECT).main()
/// }
/// ```
#[derive(Debug)]
pub struct Driver {
    name: &'static str,
    context: ContextBuilder,
    passes: Registry,
}

/// Where a run reads and writes, other than the files that its arguments name.
pub struct Streams<'a> {
    /// Standard input.
    pub input: &'a mut (dyn io::Read + Send),
    /// Standard output.
    pub output: &'a mut (dyn Write + Send),
    /// Standard error.
    pub errors: &'a mut (dyn Write + Send),
}

implir_ir::__private::debug_by_name!(Streams<'_>);

impl Driver {
    /// A tool that calls itself `name`.
    pub fn new(name: &'static str) -> Self {
        let mut passes = Registry::standard();
        passes.add::<LowerAffine>().add::<ConvertScfToCf>();
        Driver {
            name,
            context: implir_dialects::context_builder(),
            passes,
        }
    }

    /// Adds a dialect.
    #[must_use]
    pub fn dialect(self, dialect: &'static DialectDef) -> Self {
        self.configure(|context| _ = context.dialect(dialect))
    }

    /// Changes the context in any other way, for instance to attach interfaces.
    #[must_use]
    pub fn configure(mut self, change: impl FnOnce(&mut ContextBuilder)) -> Self {
        change(&mut self.context);
        self
    }

    /// Adds a pass, and with it a flag of the same name.
    #[must_use]
    pub fn pass<P: Pass + Default>(mut self) -> Self {
        self.passes.add::<P>();
        self
    }

    /// Runs on the arguments and streams of the process. The status is 0 or 1.
    pub fn main(self) -> ExitCode {
        let (input, output, errors) = (&mut io::stdin(), &mut io::stdout(), &mut io::stderr());
        let succeeded = self.execute(
            std::env::args_os().skip(1),
            Streams {
                input,
                output,
                errors,
            },
            true,
        );
        if succeeded {
            ExitCode::SUCCESS
        } else {
            ExitCode::FAILURE
        }
    }

    /// Runs on the given arguments, which leave out the program's name. Says whether it succeeded.
    ///
    /// ```
    /// use implir_opt::{Driver, Streams};
    ///
    /// let mut input = "func.func private @unused()".as_bytes();
    /// let (input, output, errors) = (&mut input, &mut Vec::new(), &mut Vec::new());
    /// assert!(Driver::new("my-opt").run(["--symbol-dce"], Streams { input, output, errors }));
    /// assert_eq!(output, b"module {\n}\n\n");
    /// ```
    pub fn run(
        self,
        arguments: impl IntoIterator<Item = impl Into<OsString>>,
        streams: Streams<'_>,
    ) -> bool {
        self.execute(arguments.into_iter().map(Into::into), streams, false)
    }

    fn execute(
        mut self,
        arguments: impl Iterator<Item = OsString>,
        mut streams: Streams<'_>,
        exits: bool,
    ) -> bool {
        let arguments = match Arguments::parse(self.name, &self.passes, arguments) {
            Ok(arguments) => arguments,
            Err(stop) => {
                let stream = if stop.use_stderr() {
                    streams.errors
                } else {
                    streams.output
                };
                _ = write!(stream, "{stop}");
                return !stop.use_stderr();
            }
        };
        let result = if arguments.flag("mlir-disable-threading") {
            let pool = rayon::ThreadPoolBuilder::new()
                .num_threads(1)
                .build()
                .map_err(failure);
            pool.and_then(|pool| pool.install(|| self.work(&arguments, &mut streams, exits)))
        } else {
            self.work(&arguments, &mut streams, exits)
        };
        result.unwrap_or_else(|error| {
            _ = streams
                .errors
                .write_all(error.render(&Context::builder().build()).as_bytes());
            false
        })
    }

    /// An `Err` is about the command line or a file. Faults in the IR are reported on the way.
    fn work(
        &mut self,
        arguments: &Arguments,
        streams: &mut Streams<'_>,
        exits: bool,
    ) -> Result<bool> {
        let pipeline = arguments.pipeline(&self.passes)?;
        for dialect in pipeline.dialects() {
            self.context.dialect(dialect);
        }
        ods::load(&arguments.matches, &mut self.context, streams.errors)?;
        let context = self
            .context
            .allow_unregistered(arguments.flag("allow-unregistered-dialect"))
            .build();
        let mut output = Output::new(arguments.output(), streams.output);
        let written = match listings::requested(arguments, &context)? {
            Some(text) => output.write_all(text.as_bytes()).map(|()| true),
            None => {
                let source = input::read(&context, arguments.input(), streams.input)?;
                let mut job = job::Job::new(arguments, &context, pipeline, streams.errors, exits);
                job.run(source, &mut output)
            }
        };
        output.finish(written)
    }
}

/// An error that no place in the input is the cause of.
fn failure(message: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(Loc::UNKNOWN, message)
}
