//! Streaming a large region out, while threads write its parts side by side.

use std::io;

use rayon::prelude::*;

use super::region::{Joins, Line, Lines};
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

/// Some lines in a row.
type Run<'a> = std::iter::Take<Lines<'a>>;

/// About how many ops `op` stands for, or any number past [`STREAMED_OPS`].
#[inline]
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
    pub(super) fn stream(&mut self, mut lines: Lines<'_>, joins: &Joins<'_>) {
        let mut runs = Vec::new();
        loop {
            let (start, mut count, mut filled, mut large) = (lines.clone(), 0, 0, None);
            while filled < RUN_OPS
                && large.is_none()
                && let Some(line) = lines.next()
            {
                filled += line.op().map_or(0, weight);
                match line
                    .op()
                    .filter(|op| filled > STREAMED_OPS && weight(*op) > STREAMED_OPS)
                {
                    Some(op) => large = Some(op),
                    None => count += 1,
                }
            }
            runs.extend((count > 0).then_some(start.take(count)));
            if let Some(op) = large {
                self.batch_before(&std::mem::take(&mut runs), op, joins);
                self.streamed_line(Line::Op(op), joins);
            } else if filled < RUN_OPS {
                return self.batch(&runs, joins);
            }
        }
    }

    /// Naming the values of a large function is serial, so it goes on beside what comes before.
    fn batch_before(&mut self, runs: &[Run<'_>], large: Op<'_>, joins: &Joins<'_>) {
        if !large.owns_body() || runs.len() < 4 {
            return self.batch(runs, joins);
        }
        let (mut names, root) = (std::mem::take(&mut self.local), self.shared.root);
        rayon::join(
            || names.enter_function(large, root),
            || self.batch(runs, joins),
        );
        self.local = names;
    }

    /// Writes runs side by side if there are enough to share. Text goes out while more is made.
    fn batch(&mut self, runs: &[Run<'_>], joins: &Joins<'_>) {
        if runs.len() < 4 {
            // What is inside these lines is small too, and need not be weighed again.
            let sink = self.sink.take();
            runs.iter()
                .cloned()
                .flatten()
                .for_each(|line| self.line(line, joins));
            self.sink = sink;
            return self.flush();
        }
        self.flush();
        let is_in_function = runs[0]
            .clone()
            .next()
            .is_some_and(|line| line.body() != crate::ir::ROOT);
        let function = is_in_function.then_some(&self.local);
        let shared = Shared {
            function,
            ..*self.shared
        };
        let (indent, default_dialect) = (self.indent, self.default_dialect);
        let print = |run: &Run<'_>| {
            let mut p = OpPrinter::new(Printer::new(shared.aliases), &shared);
            (p.indent, p.default_dialect) = (indent, default_dialect);
            p.buffer().reserve(FLUSH_BYTES + FLUSH_BYTES / 4);
            run.clone().for_each(|line| p.line(line, joins));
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
