//! Streaming a large region out, while threads write its parts side by side.

use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;

use super::names::Names;
use super::region::{Line, Lines};
use super::{OpPrinter, Shared};
use crate::ir::ROOT;
use crate::syntax::Sink;
use crate::{HashMap, Op, Printer};

/// A thread takes lines in runs of about this many ops.
const RUN_OPS: usize = 1024;
/// This many bytes of a constant take about as much text as an op.
const BYTES_PER_OP: usize = 32;
/// Fewer runs than this are not worth sharing out.
const SHARED_RUNS: usize = 4;
/// An op that holds more than this is streamed rather than held.
const STREAMED_OPS: usize = 16 * RUN_OPS;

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
    let own = |op: Op<'_>| {
        let constants = op
            .properties()
            .iter()
            .flatten()
            .filter_map(|attr| attr.as_dense());
        1 + op.body_size()
            + constants.map(|dense| dense.bytes().len()).sum::<usize>() / BYTES_PER_OP
    };
    if !op.has_regions() || op.owns_body() {
        return own(op);
    }
    let mut total = 0;
    op.walk_outside_functions().find(|inner| {
        total += own(*inner);
        total > STREAMED_OPS
    });
    total
}

impl OpPrinter<'_> {
    /// Writes the lines of a region in `body`.
    pub(super) fn stream(&mut self, lines: Lines<'_>, body: u32) {
        let mut runs = Runs { lines, large: None };
        if body == ROOT {
            return self.stream_functions(runs);
        }
        self.batch(&mut runs, body);
        while let Some(large) = runs.large.take() {
            self.line(Line::Op(large));
            self.batch(&mut runs, body);
        }
    }

    /// Naming the values of a large function is serial, so it goes on beside what comes before.
    fn stream_functions(&mut self, mut runs: Runs<'_>) {
        let (mut large, root, collecting) = (None, self.shared.root, self.collecting);
        loop {
            let after: Vec<Run<'_>> = runs.by_ref().collect();
            let write = || {
                if let Some(op) = large {
                    self.line(Line::Op(op));
                }
                self.batch(after.into_iter(), ROOT);
            };
            match runs.large.filter(|next| next.owns_body() && !collecting) {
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
            self.streams = false;
            first.into_iter().flatten().for_each(|line| self.line(line));
            self.streams = true;
            return;
        }
        let shared = Shared {
            function: (body != ROOT).then_some(&self.local),
            ..*self.shared
        };
        let (indent, default_dialect) = (self.indent, self.default_dialect);
        let collecting = self.collecting;
        let start = || {
            let printer = match collecting {
                true => Printer::collecting(),
                false => Printer::new(shared.aliases),
            };
            let mut p = OpPrinter::new(printer, &shared);
            (p.indent, p.default_dialect, p.collecting) = (indent, default_dialect, collecting);
            p
        };
        let numbered = first.into_iter().chain(runs).enumerate().par_bridge();
        if let Some(sink) = self.printer.flush() {
            let out = Mutex::new(InOrder {
                sink,
                next: 0,
                early: HashMap::new(),
            });
            numbered.for_each_init(start, |p, (number, run)| {
                run.for_each(|line| p.line(line));
                let mut out = out.lock().unwrap_or_else(PoisonError::into_inner);
                out.write(number, p.buffer());
            });
        } else {
            let collect = |(number, run): (usize, Run<'_>)| {
                let mut p = start();
                run.for_each(|line| p.line(line));
                (number, p.printer.into_uses())
            };
            let mut all: Vec<_> = numbered.map(collect).collect();
            all.sort_unstable_by_key(|(number, _)| *number);
            all.into_iter()
                .for_each(|(_, uses)| self.printer.append_uses(uses));
        }
    }
}
