//! Regions and blocks.

use super::OpPrinter;
use crate::traits::{SingleBlockImplicitTerminator, Terminator};
use crate::{Block, Op, OpId, Region, grow_stack};

/// Which parts of a region are written.
#[derive(Clone, Copy, Debug)]
pub struct RegionStyle {
    /// Whether the entry block's arguments are, which an op's own syntax may have named already.
    pub arguments: bool,
    /// Whether terminators are. One that carries anything is written regardless.
    pub terminators: bool,
    /// Whether an empty entry block gets its label, to tell it from an empty region.
    pub empty_block: bool,
}

impl RegionStyle {
    /// Everything.
    pub const GENERIC: Self = RegionStyle {
        arguments: true,
        terminators: true,
        empty_block: true,
    };
    /// The entry block's arguments and the terminators.
    pub const WHOLE: Self = RegionStyle {
        empty_block: false,
        ..Self::GENERIC
    };
    /// The terminators, but not the entry block's arguments.
    pub const WITHOUT_ARGUMENTS: Self = RegionStyle {
        arguments: false,
        ..Self::WHOLE
    };
    /// Neither the entry block's arguments nor a bare terminator.
    pub const BARE: Self = RegionStyle {
        terminators: false,
        ..Self::WITHOUT_ARGUMENTS
    };
}

/// One item of a region.
#[derive(Clone, Copy)]
pub(super) enum Line<'a> {
    Label(Block<'a>),
    Op(Op<'a>),
}

impl<'a> Line<'a> {
    pub fn op(self) -> Option<Op<'a>> {
        match self {
            Line::Label(_) => None,
            Line::Op(op) => Some(op),
        }
    }
}

/// The lines of a region from some point on.
#[derive(Clone)]
pub(super) struct Lines<'a> {
    next: Option<Line<'a>>,
    elided: Option<OpId>,
}

impl<'a> Lines<'a> {
    fn new(region: Region<'a>, style: RegionStyle) -> Self {
        let entry = region.entry();
        let last = entry.and_then(Block::last).filter(|_| !style.terminators);
        let mut lines = Lines {
            next: entry.map(Line::Label),
            elided: last.filter(|last| is_bare_terminator(*last)).map(Op::id),
        };
        let is_labelled = |entry: Block<'_>| {
            (style.arguments && !entry.arguments().is_empty())
                || (style.empty_block && entry.is_empty())
        };
        if !entry.is_some_and(is_labelled) {
            lines.next();
        }
        lines
    }
}

impl<'a> Iterator for Lines<'a> {
    type Item = Line<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Line<'a>> {
        let line = self.next?;
        let op = match line {
            Line::Label(block) => block.first(),
            Line::Op(op) => op.next(),
        };
        self.next = match (op.filter(|op| Some(op.id()) != self.elided), line) {
            (Some(op), _) => Some(Line::Op(op)),
            (None, Line::Label(block)) => block.next().map(Line::Label),
            (None, Line::Op(op)) => op.parent_block().and_then(Block::next).map(Line::Label),
        };
        Some(line)
    }
}

/// Whether leaving a terminator out loses nothing.
fn is_bare_terminator(op: Op<'_>) -> bool {
    op.has_trait::<Terminator>()
        && op.operands().is_empty()
        && op.results().is_empty()
        && op.successors().is_empty()
        && op.attributes().is_empty()
        && op.properties() == op.kind().default_properties()
        && op
            .regions()
            .iter()
            .all(|region| region.ops().next().is_none())
}

impl OpPrinter<'_> {
    /// Writes a region with its entry arguments, but not its op's implicit terminator.
    pub fn region(&mut self, region: Region<'_>) {
        let terminators = !region
            .parent_op()
            .has_trait::<SingleBlockImplicitTerminator>();
        self.region_as(
            region,
            RegionStyle {
                terminators,
                ..RegionStyle::WHOLE
            },
        );
    }

    /// Writes `{ ... }`.
    pub fn region_as(&mut self, region: Region<'_>, style: RegionStyle) {
        let op = region.parent_op();
        if self.collecting && op.owns_body() && !self.body_may_need_aliases(op) {
            return;
        }
        let inner = op
            .kind()
            .def()
            .and_then(|def| def.hooks.default_dialect)
            .unwrap_or("");
        let outer = std::mem::replace(&mut self.default_dialect, inner);
        self.text("{\n");
        grow_stack(|| self.blocks(region, style));
        self.write_indent();
        self.text("}");
        self.default_dialect = outer;
    }

    fn blocks(&mut self, region: Region<'_>, style: RegionStyle) {
        let lines = Lines::new(region, style);
        if self.streams {
            self.stream(lines, region.id().body);
        } else {
            lines.for_each(|line| self.line(line));
        }
    }

    fn block_header(&mut self, block: Block<'_>) {
        self.write_indent();
        self.successor(block);
        if !block.arguments().is_empty() {
            self.text("(");
            self.comma_separated(block.arguments().iter(), |p, argument| {
                p.argument(argument, None)
            });
            self.text(")");
        }
        self.text(":");
        let names = self.shared.names(block.id().body, &self.local);
        let sources = names.predecessors(block.id());
        match sources.len() {
            0 if block.is_entry() => {}
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => {
                self.text("  // ");
                self.integer(count as i64);
                self.text(" preds: ");
            }
        }
        self.comma_separated(sources, Self::block_name);
        self.text("\n");
    }

    #[inline]
    pub(super) fn line(&mut self, line: Line<'_>) {
        match line {
            Line::Label(block) => self.block_header(block),
            Line::Op(op) => {
                self.indent += 2;
                self.write_indent();
                self.op(op);
                self.text("\n");
                self.indent -= 2;
            }
        }
        self.flush_if_full();
    }
}
