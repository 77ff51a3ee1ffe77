//! One run over an input: parse, verify, transform and print each of its parts.

use std::io::{self, Write};
use std::ops::Range;
use std::sync::mpsc;
use std::time::{Duration, Instant};

use implir_ir::traits::CallOpInterface;
use implir_ir::{Context, Diagnostic, Ir, Result, SourceFile};
use implir_passes::inline::{ExplainInline, InlineOptions, Legality, explain};
use implir_passes::{PassManager, Pipeline};

use crate::arguments::Arguments;
use crate::expectations;
use crate::output::Output;

pub(crate) struct Job<'a> {
    arguments: &'a Arguments,
    context: &'a Context,
    passes: PassManager,
    errors: &'a mut (dyn Write + Send),
    /// The text of `--mlir-print-ir-after-all`.
    dumps: mpsc::Receiver<Vec<u8>>,
    /// Whether the process ends with the job, so that the last module need not be freed.
    exits: bool,
    parsing: Duration,
    printing: Duration,
}

/// Hands text from the pass manager, which keeps its writer, to the job's error stream.
struct Relay(mpsc::Sender<Vec<u8>>);

impl Write for Relay {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0
            .send(bytes.to_vec())
            .map(|()| bytes.len())
            .map_err(io::Error::other)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl<'a> Job<'a> {
    pub fn new(
        arguments: &'a Arguments,
        context: &'a Context,
        pipeline: Pipeline,
        errors: &'a mut (dyn Write + Send),
        exits: bool,
    ) -> Self {
        let (relay, dumps) = mpsc::channel();
        let mut passes = PassManager::new(pipeline);
        passes.verify_each(arguments.flag("verify-each"));
        if arguments.flag("mlir-timing") {
            passes.enable_timing();
        }
        if arguments.flag("mlir-print-ir-after-all") {
            passes.print_after_all(arguments.print_options(), Relay(relay));
        }
        if let Some(width) = arguments.index_width() {
            passes.set(width);
        }
        if arguments.flag("explain-inline") {
            passes.set(ExplainInline);
        }
        Job {
            arguments,
            context,
            passes,
            errors,
            dumps,
            exits,
            parsing: Duration::ZERO,
            printing: Duration::ZERO,
        }
    }

    /// Says whether every part succeeded.
    pub fn run(&mut self, source: SourceFile<'_>, output: &mut Output<'_>) -> io::Result<bool> {
        let start = Instant::now();
        let mut succeeded = true;
        for part in parts(source.text(), self.arguments.text("split-input-file")) {
            if part.start > 0 {
                output.write_all(b"// -----\n")?;
            }
            let mut diagnostics = Vec::new();
            let ir = self.transform(source, part.clone(), &mut diagnostics);
            let mut failed = ir.is_err();
            let ir = ir.map_err(|error| diagnostics.push(error)).ok();
            if let Some(mode) = self.arguments.text("verify-diagnostics") {
                diagnostics = expectations::mismatches(
                    self.context,
                    source,
                    part.clone(),
                    &diagnostics,
                    mode == "all",
                );
                failed = !diagnostics.is_empty();
            }
            self.report(&diagnostics);
            succeeded &= !failed;
            if let Some(ir) = ir {
                self.print(&ir, output)?;
                if self.exits && part.end == source.text().len() {
                    std::mem::forget(ir);
                }
            }
        }
        if self.arguments.flag("mlir-timing") {
            _ = self.report_timing(start.elapsed());
        }
        Ok(succeeded)
    }

    fn transform(
        &mut self,
        source: SourceFile<'_>,
        part: Range<usize>,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Result<Ir> {
        let start = Instant::now();
        let mut ir = source.parse(part)?;
        self.parsing += start.elapsed();
        let result = self.passes.run(&mut ir);
        diagnostics.extend(self.passes.take_diagnostics());
        result?;
        // Only IR that verifies can be written in custom form.
        if !self.arguments.flag("verify-each") {
            ir.verify()?;
        }
        if self.arguments.flag("explain-inline") && !self.arguments.inlines() {
            let legality = Legality::new(&ir, InlineOptions::default());
            let calls = ir
                .module()
                .walk()
                .filter(|op| op.has_trait::<CallOpInterface>());
            diagnostics
                .extend(calls.filter_map(|call| Some(explain(call, &legality.of(call).err()?))));
        }
        Ok(ir)
    }

    fn print(&mut self, ir: &Ir, output: &mut Output<'_>) -> io::Result<()> {
        if self.arguments.flag("print-call-graph") {
            return output.write_all(
                Legality::new(ir, InlineOptions::default())
                    .to_dot()
                    .as_bytes(),
            );
        }
        let start = Instant::now();
        ir.module().print(self.arguments.print_options(), output)?;
        self.printing += start.elapsed();
        output.write_all(b"\n")
    }

    /// A closed error stream is no reason to stop.
    fn report(&mut self, diagnostics: &[Diagnostic]) {
        let mut errors = io::BufWriter::new(&mut self.errors);
        let rendered = diagnostics
            .iter()
            .map(|diagnostic| diagnostic.render(self.context).into_bytes());
        _ = self
            .dumps
            .try_iter()
            .chain(rendered)
            .try_for_each(|text| errors.write_all(&text));
    }

    fn report_timing(&mut self, total: Duration) -> io::Result<()> {
        let rule = format!("==={}===", "-".repeat(73));
        writeln!(
            self.errors,
            "{rule}\n{:25}... Execution time report ...\n{rule}",
            ""
        )?;
        writeln!(
            self.errors,
            "  Total Execution Time: {:.4} seconds\n",
            total.as_secs_f64()
        )?;
        writeln!(self.errors, "  ----Wall Time----  ----Name----")?;
        let last = [("Output", self.printing), ("Total", total)];
        for (name, time) in [("Parser", self.parsing)]
            .into_iter()
            .chain(self.passes.timings())
            .chain(last)
        {
            let share = 100.0 * time.div_duration_f64(total);
            writeln!(
                self.errors,
                "  {:8.4} ({share:5.1}%)  {name}",
                time.as_secs_f64()
            )?;
        }
        Ok(())
    }
}

/// The parts of `text` between markers. A marker that a longer rule of dashes begins with is none.
fn parts(text: &str, marker: Option<&str>) -> Vec<Range<usize>> {
    let marker = marker.filter(|marker| !marker.is_empty());
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, marker) in marker
        .into_iter()
        .flat_map(|marker| text.match_indices(marker))
    {
        if !text[at + marker.len()..].starts_with('-') {
            parts.push(start..at);
            start = at + marker.len();
        }
    }
    parts.push(start..text.len());
    parts
}
