//! Streaming a large region out, while threads write its parts side by side.

use std::io;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::names::Names;
use super::region::{Line, Lines};
use super::{OpPrinter, Shared};
use crate::ir::ROOT;
use crate::{HashMap, Op, Printer};

/// Text is handed on once this much has gathered.
const FLUSH_BYTES: usize = 64 << 10;
/// A thread takes lines in runs of about this many ops.
const RUN_OPS: usize = 1024;
/// Fewer runs than this are not worth sharing out.
const SHARED_RUNS: usize = 4;
/// An op that holds more than this is streamed rather than held.
const STREAMED_OPS: usize = 16 * RUN_OPS;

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

/// Writes numbered texts in order, whatever order they come in.
struct InOrder<'s, 'p> {
    sink: &'s mut Sink<'p>,
    next: usize,
    early: HashMap<usize, Vec<u8>>,
}

impl InOrder<'_, '_> {
    /// Leaves `text` empty.
    fn write(&mut self, number: usize, text: &mut Vec<u8>) {
        if number == self.next {
            self.sink.write(text);
            self.next += 1;
        } else {
            self.early.insert(number, text.clone());
        }
        text.clear();
        while let Some(text) = self.early.remove(&self.next) {
            self.sink.write(&text);
            self.next += 1;
        }
    }
}

/// Some lines in a row.
type Run<'a> = std::iter::Take<Lines<'a>>;

/// Cuts lines into runs. It pauses at an op that is too large for one.
struct Runs<'a> {
    lines: Lines<'a>,
    large: Option<Op<'a>>,
}

impl<'a> Iterator for Runs<'a> {
    type Item = Run<'a>;

    fn next(&mut self) -> Option<Run<'a>> {
        let (start, mut count, mut filled) = (self.lines.clone(), 0, 0);
        while filled < RUN_OPS
            && self.large.is_none()
            && let Some(line) = self.lines.next()
        {
            match line.op().map_or(0, weight) {
                ops @ ..=STREAMED_OPS => (count, filled) = (count + 1, filled + ops),
                _ => self.large = line.op(),
            }
        }
        (count > 0).then_some(start.take(count))
    }
}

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
    pub(super) fn streamed_line(&mut self, line: Line<'_>) {
        self.line(line);
        if self.printer.buffer().len() >= FLUSH_BYTES {
            self.flush();
        }
    }

    /// Writes the lines of a region in `body`, for a printer that has a sink.
    pub(super) fn stream(&mut self, lines: Lines<'_>, body: u32) {
        let mut runs = Runs { lines, large: None };
        if body == ROOT {
            return self.stream_functions(runs);
        }
        self.batch(&mut runs, body);
        while let Some(large) = runs.large.take() {
            self.streamed_line(Line::Op(large));
            self.batch(&mut runs, body);
        }
    }

    /// Naming the values of a large function is serial, so it goes on beside what comes before.
    fn stream_functions(&mut self, mut runs: Runs<'_>) {
        let (mut large, root) = (None, self.shared.root);
        loop {
            let after: Vec<Run<'_>> = runs.by_ref().collect();
            let write = || {
                if let Some(op) = large {
                    self.streamed_line(Line::Op(op));
                }
                self.batch(after.into_iter(), ROOT);
            };
            match runs.large.filter(|next| next.owns_body()) {
                Some(next) => {
                    let mut names = Names::default();
                    rayon::join(|| names.enter_function(next, root), write);
                    self.local = names;
                }
                None => write(),
            }
            large = runs.large.take();
            if large.is_none() {
                return;
            }
        }
    }

    /// Writes runs side by side if there are enough to share.
    fn batch<'a>(&mut self, mut runs: impl Iterator<Item = Run<'a>> + Send, body: u32) {
        let first = Vec::from_iter(runs.by_ref().take(SHARED_RUNS));
        if first.len() < SHARED_RUNS {
            // What is inside these lines is small too, and need not be weighed again.
            let sink = self.sink.take();
            first.into_iter().flatten().for_each(|line| self.line(line));
            self.sink = sink;
            return self.flush();
        }
        self.flush();
        let shared = Shared {
            function: (body != ROOT).then_some(&self.local),
            ..*self.shared
        };
        let (indent, default_dialect) = (self.indent, self.default_dialect);
        let start = || {
            let mut p = OpPrinter::new(Printer::new(shared.aliases), &shared);
            (p.indent, p.default_dialect) = (indent, default_dialect);
            p
        };
        let out = Mutex::new(InOrder {
            sink: (self.sink.as_mut()).expect("only a streaming printer makes batches"),
            next: 0,
            early: HashMap::new(),
        });
        let numbered = first.into_iter().chain(runs).enumerate();
        numbered
            .par_bridge()
            .for_each_init(start, |p, (number, run)| {
                run.for_each(|line| p.line(line));
                let mut out = out.lock().unwrap_or_else(PoisonError::into_inner);
                out.write(number, p.buffer());
            });
    }
}
