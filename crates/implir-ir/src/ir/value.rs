//! Reading a value and its uses.

use super::body::{Body, NONE, ValueData};
use super::{Block, BlockId, Ir, Op, OpId, Region, ValueId, stale};
use crate::{Loc, Type};

/// A view of an op's result or a block's argument.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    ir: &'a Ir,
    body: &'a Body,
    id: ValueId,
}

/// One operand of one op.
#[derive(Clone, Copy, Debug)]
pub struct Use<'a> {
    /// The op that uses the value.
    pub op: Op<'a>,
    /// Which of its operands the value is.
    pub index: usize,
}

impl Ir {
    /// Reads a value.
    ///
    /// # Panics
    /// If it was erased.
    #[inline]
    #[track_caller]
    pub fn value(&self, id: ValueId) -> Value<'_> {
        let body = self.body(id.body);
        match body.values.get(id.index as usize) {
            Some(ValueData { ty: Some(_), .. }) => Value::new(self, body, id),
            _ => stale("value"),
        }
    }

    /// The type of a value.
    #[inline]
    #[track_caller]
    pub fn ty(&self, value: ValueId) -> Type {
        self.value(value).ty()
    }
}

impl<'a> Value<'a> {
    #[inline]
    pub(super) fn new(ir: &'a Ir, body: &'a Body, id: ValueId) -> Self {
        Value { ir, body, id }
    }

    #[inline]
    fn data(self) -> &'a ValueData {
        &self.body.values[self.id.index as usize]
    }

    /// The id, which outlives the view and is what edits take.
    #[inline]
    pub fn id(self) -> ValueId {
        self.id
    }

    /// The IR that holds it.
    #[inline]
    pub fn ir(self) -> &'a Ir {
        self.ir
    }

    /// Its type.
    #[inline]
    pub fn ty(self) -> Type {
        self.data().ty.unwrap_or_else(|| stale("value"))
    }

    /// Whether it is a block argument rather than a result.
    #[inline]
    pub fn is_argument(self) -> bool {
        self.data().argument_slot().is_some()
    }

    /// Its position among its op's results or its block's arguments.
    #[inline]
    pub fn number(self) -> usize {
        (match self.data().argument_slot() {
            Some(slot) => {
                slot - self
                    .body
                    .block(self.body.arguments[slot as usize].block)
                    .arguments
                    .start
            }
            None => {
                self.id.index
                    - self
                        .body
                        .layout(self.body.op(self.data().owner))
                        .results
                        .start
            }
        }) as usize
    }

    /// The op that it is a result of.
    #[inline]
    pub fn defining_op(self) -> Option<Op<'a>> {
        let owner = self.data().defining_op()?;
        Some(Op::new(self.ir, self.body, OpId::new(self.id.body, owner)))
    }

    /// The block that it is an argument of, or that holds its op.
    #[inline]
    pub fn parent_block(self) -> Block<'a> {
        let block = match self.data().argument_slot() {
            Some(slot) => self.body.arguments[slot as usize].block,
            None => self.body.op(self.data().owner).block,
        };
        Block::new(self.ir, self.body, BlockId::new(self.id.body, block))
    }

    /// The region of that block.
    #[inline]
    pub fn parent_region(self) -> Region<'a> {
        self.parent_block().region()
    }

    /// Where it came from.
    pub fn loc(self) -> Loc {
        match self.data().argument_slot() {
            Some(slot) => self.body.arguments[slot as usize].loc,
            None => self.body.op(self.data().owner).loc,
        }
    }

    /// Whether nothing uses it.
    #[inline]
    pub fn is_unused(self) -> bool {
        self.data().first_use == NONE
    }

    /// Whether exactly one operand uses it.
    #[inline]
    pub fn has_one_use(self) -> bool {
        self.body
            .uses
            .get(self.data().first_use as usize)
            .is_some_and(|data| data.next == NONE)
    }

    /// The operands that use it, most recently made first.
    pub fn uses(self) -> impl Iterator<Item = Use<'a>> + Clone {
        let present = |slot: u32| (slot != NONE).then_some(slot);
        let uses = &self.body.uses;
        std::iter::successors(present(self.data().first_use), move |slot| {
            present(uses[*slot as usize].next)
        })
        .map(move |slot| {
            let op = Op::new(
                self.ir,
                self.body,
                OpId::new(self.id.body, uses[slot as usize].op),
            );
            Use {
                op,
                index: (slot - op.layout().operands.start) as usize,
            }
        })
    }

    /// The op of each use.
    pub fn users(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.uses().map(|operand| operand.op)
    }
}

view_identity!(Value, ValueId);
