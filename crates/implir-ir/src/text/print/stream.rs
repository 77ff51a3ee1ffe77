//! Streaming a large region out, while threads write its parts side by side.

use std::io;

use rayon::prelude::*;

use super::region::{Joins, Line};
use super::{OpPrinter, Shared};
use crate::{Op, Printer};

/// Text is handed on once this much has gathered.
const FLUSH_BYTES: usize = 64 << 10;
/// A thread takes lines in runs of about this many ops.
const RUN_OPS: usize = 1024;
/// This many runs are written at a time, which bounds the text that is held.
const RUNS_AT_ONCE: usize = 16;
/// An op that holds more than this is streamed rather than held.
const STREAMED_OPS: usize = RUN_OPS * RUNS_AT_ONCE;

/// Where finished text goes, so that a large module is never held whole.
pub(super) struct Sink<'p> {
    pub out: &'p mut (dyn io::Write + Send),
    pub result: io::Result<()>,
}

impl Sink<'_> {
    fn write(&mut self, text: &[u8]) {
        if self.result.is_ok() {
            self.result = self.out.write_all(text);
        }
    }
}

/// Lines that wait to be written, cut into runs.
#[derive(Default)]
struct Batch<'a> {
    runs: Vec<Vec<Line<'a>>>,
    /// The ops in the last run.
    filled: usize,
}

/// About how many ops `op` stands for, or any number past [`STREAMED_OPS`].
fn weight(op: Op<'_>) -> usize {
    if !op.has_regions() || op.owns_body() {
        return op.body_size() + 1;
    }
    let mut total = 0;
    op.walk_outside_functions().find(|inner| {
        total += inner.body_size() + 1;
        total > STREAMED_OPS
    });
    total
}

impl OpPrinter<'_> {
    pub(super) fn flush(&mut self) {
        if let Some(sink) = &mut self.sink {
            sink.write(self.printer.buffer());
        }
        if self.sink.is_some() || self.collecting {
            self.printer.buffer().clear();
        }
    }

    #[inline]
    pub(super) fn streamed_line(&mut self, line: Line<'_>, joins: &Joins<'_>) {
        self.line(line, joins);
        if self.printer.buffer().len() >= FLUSH_BYTES {
            self.flush();
        }
    }

    /// Writes the lines of a region, for a printer that has a sink.
    pub(super) fn stream<'a>(&mut self, lines: impl Iterator<Item = Line<'a>>, joins: &Joins<'_>) {
        let mut batch = Batch::default();
        for line in lines {
            let op = line.op();
            let weight = op.map_or(0, weight);
            if let Some(op) = op.filter(|_| weight > STREAMED_OPS) {
                self.batch_before(std::mem::take(&mut batch), op, joins);
                self.streamed_line(line, joins);
                continue;
            }
            if batch.runs.is_empty() || batch.filled >= RUN_OPS {
                if batch.runs.len() == 16 * RUNS_AT_ONCE {
                    self.batch(std::mem::take(&mut batch), joins);
                }
                batch.runs.push(Vec::new());
                batch.filled = 0;
            }
            batch.filled += weight;
            batch.runs.last_mut().expect("a run is open").push(line);
        }
        self.batch(batch, joins);
    }

    /// Naming the values of a large function is serial, so it goes on beside what comes before.
    fn batch_before(&mut self, batch: Batch<'_>, large: Op<'_>, joins: &Joins<'_>) {
        if !large.owns_body() || batch.runs.len() < 4 {
            return self.batch(batch, joins);
        }
        let (mut names, root) = (std::mem::take(&mut self.local), self.shared.root);
        rayon::join(
            || names.enter_function(large, root),
            || self.batch(batch, joins),
        );
        self.local = names;
    }

    /// Writes runs side by side if there are enough to share. Text goes out while more is made.
    fn batch(&mut self, batch: Batch<'_>, joins: &Joins<'_>) {
        let runs = batch.runs;
        if runs.len() < 4 {
            // What is inside these lines is small too, and need not be weighed again.
            let sink = self.sink.take();
            runs.into_iter()
                .flatten()
                .for_each(|line| self.line(line, joins));
            self.sink = sink;
            return self.flush();
        }
        self.flush();
        let is_in_function = runs[0][0].body() != crate::ir::ROOT;
        let function = is_in_function.then_some(&self.local);
        let shared = Shared {
            function,
            ..*self.shared
        };
        let (indent, default_dialect) = (self.indent, self.default_dialect);
        let print = |run: &Vec<Line<'_>>| {
            let mut p = OpPrinter::new(Printer::new(shared.aliases), &shared);
            (p.indent, p.default_dialect) = (indent, default_dialect);
            p.buffer().reserve(FLUSH_BYTES + FLUSH_BYTES / 4);
            run.iter().for_each(|line| p.line(*line, joins));
            std::mem::take(p.buffer())
        };
        let sink = self
            .sink
            .as_mut()
            .expect("only a streaming printer makes batches");
        rayon::scope(|_| {
            let mut ready: Vec<Vec<u8>> = Vec::new();
            for runs in runs.chunks(RUNS_AT_ONCE).chain([&[][..]]) {
                let write = || ready.drain(..).for_each(|text| sink.write(&text));
                ready = rayon::join(write, || {
                    runs.par_iter().with_max_len(1).map(print).collect()
                })
                .1;
            }
        });
    }
}
