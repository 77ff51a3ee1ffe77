//! Walks. They follow parent links, so they need no stack however deep the IR is.

use super::{Block, Op, OpId, Region};

/// Visits ops before what they hold.
///
/// ```
/// use implir_ir::{Context, Ir};
///
/// let text = "module @top { module @skipped { module @inner {} } module @last {} }";
/// let ir = Ir::parse(&Context::default(), "in.mlir", text)?;
/// let (mut walk, mut names) = (ir.module().walk(), Vec::new());
/// while let Some(op) = walk.next() {
///     let name = op.symbol_name().unwrap().as_str();
///     if name == "skipped" {
///         walk.skip_regions();
///     }
///     names.push(name);
/// }
/// assert_eq!(names, ["top", "skipped", "last"]);
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
#[derive(Clone, Debug)]
pub struct Walk<'a> {
    first: Option<Op<'a>>,
    current: Option<Op<'a>>,
    /// The last op of the outermost level.
    last: Option<OpId>,
    descend: bool,
}

/// Visits ops after what they hold.
#[derive(Clone, Debug)]
pub struct PostOrder<'a> {
    next: Option<Op<'a>>,
    last: OpId,
}

impl<'a> Op<'a> {
    /// This op and everything in it, in the order of the text.
    pub fn walk(self) -> Walk<'a> {
        Walk::over(Some(self), Some(self))
    }

    /// As [`Op::walk`], but not into the ops that [own their body](Op::owns_body), such as
    /// functions. Those are returned, to be worked on side by side.
    pub fn walk_outside_functions(self) -> impl Iterator<Item = Op<'a>> + Clone {
        let mut walk = self.walk();
        std::iter::from_fn(move || walk.next().inspect(|op| walk.descend = !op.owns_body()))
    }

    /// This op and everything in it, each op after what it holds.
    pub fn walk_post_order(self) -> PostOrder<'a> {
        PostOrder {
            next: Some(innermost_first(self)),
            last: self.id(),
        }
    }
}

impl<'a> Block<'a> {
    /// Every op in it at any depth, in the order of the text.
    pub fn walk(self) -> Walk<'a> {
        Walk::over(self.first(), self.last())
    }
}

impl<'a> Region<'a> {
    /// Every op in it at any depth, in the order of the text.
    pub fn walk(self) -> Walk<'a> {
        let last =
            std::iter::successors(self.last(), |block| block.previous()).find_map(Block::last);
        Walk::over(self.ops().next(), last)
    }
}

impl<'a> Walk<'a> {
    fn over(first: Option<Op<'a>>, last: Option<Op<'a>>) -> Self {
        Walk {
            first,
            current: None,
            last: last.map(Op::id),
            descend: true,
        }
    }

    /// Passes over what is inside the op that was just returned.
    pub fn skip_regions(&mut self) {
        self.descend = false;
    }

    #[inline(never)]
    fn after(&self, mut op: Op<'a>) -> Option<Op<'a>> {
        if self.descend
            && let Some(child) = first_child(op, 0)
        {
            return Some(child);
        }
        while Some(op.id()) != self.last {
            match next_under_parent(op) {
                Some(next) => return Some(next),
                None => op = op.parent_op()?,
            }
        }
        None
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Op<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Op<'a>> {
        self.current = match self.current {
            Some(op)
                if op.is_plain()
                    && Some(op.id()) != self.last
                    && let Some(next) = op.next() =>
            {
                Some(next)
            }
            Some(op) => self.after(op),
            None => self.first.take(),
        };
        self.descend = true;
        self.current
    }
}

impl<'a> Iterator for PostOrder<'a> {
    type Item = Op<'a>;

    #[inline]
    fn next(&mut self) -> Option<Op<'a>> {
        let op = self.next.take()?;
        if op.id() != self.last {
            self.next = next_under_parent(op)
                .map(innermost_first)
                .or_else(|| op.parent_op());
        }
        Some(op)
    }
}

#[inline]
fn first_child(op: Op<'_>, first_region: usize) -> Option<Op<'_>> {
    let regions = op.regions().slice(first_region..);
    if regions.is_empty() {
        None
    } else {
        regions.iter().find_map(|region| region.ops().next())
    }
}

#[inline]
fn innermost_first(mut op: Op<'_>) -> Op<'_> {
    while !op.is_plain()
        && let Some(child) = first_child(op, 0)
    {
        op = child;
    }
    op
}

/// The next op with the same parent op, in whichever block or region.
#[inline]
fn next_under_parent(op: Op<'_>) -> Option<Op<'_>> {
    op.next().or_else(|| {
        let block = op.parent_block()?;
        std::iter::successors(block.next(), |block| block.next())
            .find_map(Block::first)
            .or_else(|| first_child(block.region().owner()?, block.region().number() + 1))
    })
}
