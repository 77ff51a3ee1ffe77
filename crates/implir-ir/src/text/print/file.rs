//! A whole module: aliases first, functions in parallel, and the text streamed out.

use std::{fmt, io};

use rayon::prelude::*;

use super::names::Names;
use super::{OpPrinter, PrintOptions, Shared, Sink};
use crate::ir::ROOT;
use crate::{Aliases, Block, Ir, Op, Printer};

/// Text is handed on once this much has gathered.
const FLUSH_BYTES: usize = 64 << 10;
/// A thread takes functions in runs of about this many ops.
const RUN_OPS: usize = 1024;
/// This many runs are written at a time, which bounds the text that is held.
const RUNS_AT_ONCE: usize = 16;
/// A function larger than this is streamed rather than held.
const STREAMED_OPS: usize = RUN_OPS * RUNS_AT_ONCE;

impl Op<'_> {
    /// Writes an op that verifies, with the aliases that it needs and a final line ending.
    pub fn print(self, options: PrintOptions, out: &mut (dyn io::Write + Send)) -> io::Result<()> {
        let root = Names::of_root(self.ir().module(), options.generic);
        let mut aliases = self.aliases(options, &root);
        if self == self.ir().module() {
            aliases = aliases.with_external_resources(self.ir().external_resources());
        }
        let shared = Shared {
            options,
            aliases: &aliases,
            root: &root,
        };
        let mut p = OpPrinter::new(Printer::new(&aliases), &shared);
        p.sink = Some(Sink {
            out,
            result: Ok(()),
        });
        if let Some(function) = self.ancestors().find(|op| op.owns_body()) {
            p.local.enter_function(function, &root);
        }
        aliases.print_definitions(&mut p);
        p.line(self);
        aliases.print_trailer(&mut p);
        p.flush();
        p.sink.map_or(Ok(()), |sink| sink.result)
    }

    fn aliases(self, options: PrintOptions, root: &Names) -> Aliases {
        let none = Aliases::default();
        if !options.locations && !self.ir().may_need_aliases() {
            return none;
        }
        let shared = Shared {
            options,
            aliases: &none,
            root,
        };
        let mut p = OpPrinter::new(Printer::collecting(), &shared);
        p.collecting = true;
        p.op(self);
        Aliases::new([p.printer.into_uses()])
    }
}

impl<'p> OpPrinter<'p> {
    fn new(printer: Printer<'p>, shared: &'p Shared<'p>) -> Self {
        OpPrinter {
            printer,
            shared,
            local: Names::default(),
            indent: 0,
            default_dialect: "builtin",
            collecting: false,
            sink: None,
        }
    }

    pub(super) fn body_may_need_aliases(&self, function: Op<'_>) -> bool {
        self.shared.options.locations || function.ir().body_may_need_aliases(function)
    }

    fn flush(&mut self) {
        if let Some(sink) = &mut self.sink {
            sink.write(self.printer.buffer());
        }
        if self.sink.is_some() || self.collecting {
            self.printer.buffer().clear();
        }
    }

    /// Writes the ops of a block, but for `elided`.
    pub(super) fn ops(&mut self, block: Block<'_>, elided: Option<Op<'_>>) {
        let ops = block.ops().filter(|op| Some(op.id()) != elided.map(Op::id));
        if self.sink.is_none() || block.id().body != ROOT {
            return ops.for_each(|op| self.streamed_line(op));
        }
        let (mut batch, mut size) = (Vec::new(), 0);
        for op in ops {
            if op.body_size() > STREAMED_OPS || (op.has_regions() && !op.owns_body()) {
                self.batch(&std::mem::take(&mut batch), std::mem::take(&mut size));
                self.streamed_line(op);
            } else {
                size += op.body_size() + 1;
                batch.push(op);
            }
        }
        self.batch(&batch, size);
    }

    #[inline]
    fn streamed_line(&mut self, op: Op<'_>) {
        self.line(op);
        if self.printer.buffer().len() >= FLUSH_BYTES {
            self.flush();
        }
    }

    /// Writes ops side by side if there is enough to share. Text goes out while more is made.
    fn batch(&mut self, ops: &[Op<'_>], size: usize) {
        if size < 4 * RUN_OPS {
            return ops.iter().for_each(|op| self.streamed_line(*op));
        }
        let mut filled = 0;
        let runs: Vec<&[Op<'_>]> = ops
            .split_inclusive(|op| {
                filled = if filled >= RUN_OPS { 0 } else { filled } + op.body_size() + 1;
                filled >= RUN_OPS
            })
            .collect();
        self.flush();
        let (shared, indent, default_dialect) = (self.shared, self.indent, self.default_dialect);
        let print = |run: &&[Op<'_>]| {
            let mut p = OpPrinter::new(Printer::new(shared.aliases), shared);
            (p.indent, p.default_dialect) = (indent, default_dialect);
            p.buffer().reserve(FLUSH_BYTES);
            run.iter().for_each(|op| p.line(*op));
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
                ready = rayon::join(write, || runs.par_iter().map(print).collect()).1;
            }
        });
    }
}

impl Sink<'_> {
    fn write(&mut self, text: &[u8]) {
        if self.result.is_ok() {
            self.result = self.out.write_all(text);
        }
    }
}

/// The custom form, or the generic form if the op does not verify.
impl fmt::Display for Op<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let options = PrintOptions {
            generic: self.verify().is_err(),
            ..PrintOptions::default()
        };
        let mut text = Vec::new();
        self.print(options, &mut text).map_err(|_| fmt::Error)?;
        f.write_str(String::from_utf8_lossy(&text).trim_end())
    }
}

impl fmt::Display for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.module(), f)
    }
}

impl fmt::Debug for Ir {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
