//! The arenas of one body, and the linked lists threaded through them.

use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use super::op_data::OpData;
use super::{OpId, stale};
use crate::{Attr, Loc, Type};

/// The absent link.
pub(crate) const NONE: u32 = u32::MAX;
/// In [`ValueData::owner`], marks a block argument.
pub(super) const ARGUMENT: u32 = 1 << 31;
/// Small, so that a run of insertions at one spot finds room for long.
const ORDER_STEP: u32 = 16;

#[derive(Clone, Copy, Default)]
pub(super) struct Span {
    pub start: u32,
    pub len: u32,
}

impl Span {
    #[inline]
    pub fn range(self) -> Range<u32> {
        self.start..self.start + self.len
    }
}

#[derive(Clone, Copy)]
pub(super) struct UseData {
    pub value: u32,
    pub op: u32,
    pub prev: u32,
    pub next: u32,
}

#[derive(Clone, Copy)]
pub(super) struct ValueData {
    /// `None` once erased.
    pub ty: Option<Type>,
    /// An op; a slot of [`Body::arguments`]; or [`NONE`] if the parser has seen it used but not defined.
    pub owner: u32,
    pub first_use: u32,
}

impl ValueData {
    #[inline]
    pub fn defining_op(&self) -> Option<u32> {
        (self.owner < ARGUMENT).then_some(self.owner)
    }

    #[inline]
    pub fn argument_slot(&self) -> Option<u32> {
        (self.owner >= ARGUMENT && self.owner != NONE).then_some(self.owner & !ARGUMENT)
    }
}

#[derive(Clone, Copy)]
pub(super) struct ArgumentData {
    pub value: u32,
    pub block: u32,
    pub loc: Loc,
}

pub(super) struct BlockData {
    pub region: u32,
    pub prev: u32,
    pub next: u32,
    pub first: u32,
    pub last: u32,
    pub arguments: Span,
    pub edges_in: u32,
    /// The XOR of the ops that branch here, which is that op when there is one edge.
    pub branches_in: u32,
    pub ordered: AtomicBool,
    pub live: bool,
}

impl Clone for BlockData {
    fn clone(&self) -> Self {
        BlockData {
            ordered: AtomicBool::new(false),
            ..*self
        }
    }
}

#[derive(Clone)]
pub(super) struct RegionData {
    /// Its index is [`NONE`] until an op takes the region, and after that op is erased.
    pub owner: OpId,
    pub number: u32,
    pub first: u32,
    pub last: u32,
    pub len: u32,
}

#[derive(Clone, Default)]
pub(super) struct Body {
    pub ops: Vec<OpData>,
    pub uses: Vec<UseData>,
    pub values: Vec<ValueData>,
    pub arguments: Vec<ArgumentData>,
    pub blocks: Vec<BlockData>,
    pub regions: Vec<RegionData>,
    pub properties: Vec<Option<Attr>>,
    /// What does not fit in an [`OpData`].
    pub links: Vec<u32>,
    pub revision: u64,
}

/// The index that the next entry of `arena` gets.
#[inline]
pub(super) fn next_index<T>(arena: &[T]) -> u32 {
    assert!(
        arena.len() < ARGUMENT as usize,
        "a function holds fewer than 2^31 of anything"
    );
    arena.len() as u32
}

impl Body {
    pub const EMPTY: Body = Body {
        ops: Vec::new(),
        uses: Vec::new(),
        values: Vec::new(),
        arguments: Vec::new(),
        blocks: Vec::new(),
        regions: Vec::new(),
        properties: Vec::new(),
        links: Vec::new(),
        revision: 0,
    };

    #[inline]
    #[track_caller]
    pub fn op(&self, index: u32) -> &OpData {
        match self.ops.get(index as usize) {
            Some(data) if data.is_live() => data,
            _ => stale("op"),
        }
    }

    #[inline]
    #[track_caller]
    pub fn op_mut(&mut self, index: u32) -> &mut OpData {
        match self.ops.get_mut(index as usize) {
            Some(data) if data.is_live() => data,
            _ => stale("op"),
        }
    }

    #[inline]
    #[track_caller]
    pub fn block(&self, index: u32) -> &BlockData {
        match self.blocks.get(index as usize) {
            Some(data) if data.live => data,
            _ => stale("block"),
        }
    }

    #[inline]
    #[track_caller]
    pub fn block_mut(&mut self, index: u32) -> &mut BlockData {
        match self.blocks.get_mut(index as usize) {
            Some(data) if data.live => data,
            _ => stale("block"),
        }
    }

    #[inline]
    #[track_caller]
    pub fn value_mut(&mut self, index: u32) -> &mut ValueData {
        match self.values.get_mut(index as usize) {
            Some(data) if data.ty.is_some() => data,
            _ => stale("value"),
        }
    }

    #[inline]
    pub fn new_value(&mut self, ty: Type, owner: u32) -> u32 {
        let index = next_index(&self.values);
        self.values.push(ValueData {
            ty: Some(ty),
            owner,
            first_use: NONE,
        });
        index
    }

    /// Appends an operand slot for `op`, not yet given a value.
    #[inline]
    pub fn new_use(&mut self, op: u32) -> u32 {
        let index = next_index(&self.uses);
        self.uses.push(UseData {
            value: NONE,
            op,
            prev: NONE,
            next: NONE,
        });
        index
    }

    /// Appends an operand slot for `op` that holds `value`.
    #[inline]
    pub fn push_use(&mut self, op: u32, value: u32) {
        let slot = next_index(&self.uses);
        let next = std::mem::replace(&mut self.value_mut(value).first_use, slot);
        if let Some(next) = self.uses.get_mut(next as usize) {
            next.prev = slot;
        }
        self.uses.push(UseData {
            value,
            op,
            prev: NONE,
            next,
        });
    }

    #[inline]
    pub fn link_use(&mut self, slot: u32, value: u32) {
        let next = std::mem::replace(&mut self.value_mut(value).first_use, slot);
        let data = &mut self.uses[slot as usize];
        (data.value, data.prev, data.next) = (value, NONE, next);
        if next != NONE {
            self.uses[next as usize].prev = slot;
        }
    }

    /// Empties an operand slot, and returns the value that it held.
    #[inline]
    pub fn unlink_use(&mut self, slot: u32) -> u32 {
        let UseData {
            value, prev, next, ..
        } = self.uses[slot as usize];
        if value == NONE {
            return NONE;
        }
        match prev {
            NONE => self.values[value as usize].first_use = next,
            _ => self.uses[prev as usize].next = next,
        }
        if next != NONE {
            self.uses[next as usize].prev = prev;
        }
        self.uses[slot as usize].value = NONE;
        value
    }

    pub fn add_edge(&mut self, op: u32, block: u32) {
        let data = self.block_mut(block);
        data.edges_in += 1;
        data.branches_in ^= op;
    }

    pub fn remove_edge(&mut self, op: u32, block: u32) {
        let data = &mut self.blocks[block as usize];
        data.edges_in -= 1;
        data.branches_in ^= op;
    }

    /// Puts `op` into `block`, ahead of `next` or at the end.
    #[inline(always)]
    pub fn link_op(&mut self, op: u32, block: u32, next: u32) {
        let prev = match next {
            NONE => std::mem::replace(&mut self.block_mut(block).last, op),
            _ => std::mem::replace(&mut self.ops[next as usize].prev, op),
        };
        match prev {
            NONE => self.blocks[block as usize].first = op,
            _ => self.ops[prev as usize].next = op,
        }
        let data = &mut self.ops[op as usize];
        (data.block, data.prev, data.next) = (block, prev, next);
        if *self.blocks[block as usize].ordered.get_mut() {
            self.keep_order(op, block, prev, next);
        }
    }

    fn keep_order(&mut self, op: u32, block: u32, prev: u32, next: u32) {
        let mut order_of = |op: u32, absent: u32| {
            self.ops
                .get_mut(op as usize)
                .map_or(absent, |data| *data.order.get_mut())
        };
        let (low, high) = (order_of(prev, 0), order_of(next, u32::MAX));
        match ((high - low) / 2).min(ORDER_STEP) {
            0 => *self.blocks[block as usize].ordered.get_mut() = false,
            step => *self.ops[op as usize].order.get_mut() = low + step,
        }
    }

    #[inline]
    pub fn unlink_op(&mut self, op: u32) {
        let data = self.op_mut(op);
        let (block, prev, next) = (
            std::mem::replace(&mut data.block, NONE),
            data.prev,
            data.next,
        );
        (data.prev, data.next) = (NONE, NONE);
        assert!(
            block != NONE,
            "the outermost module cannot be moved or erased"
        );
        match prev {
            NONE => self.blocks[block as usize].first = next,
            _ => self.ops[prev as usize].next = next,
        }
        match next {
            NONE => self.blocks[block as usize].last = prev,
            _ => self.ops[next as usize].prev = prev,
        }
    }

    /// A number that increases along the op's block.
    #[inline]
    pub fn order(&self, op: &OpData) -> u32 {
        let block = &self.blocks[op.block as usize];
        if !block.ordered.load(Ordering::Acquire) {
            self.renumber(block);
        }
        op.order.load(Ordering::Relaxed)
    }

    /// Readers that race here write the same numbers.
    fn renumber(&self, block: &BlockData) {
        let first = self.ops.get(block.first as usize);
        let ops = std::iter::successors(first, |data| self.ops.get(data.next as usize));
        let stride = u32::MAX / (ops.clone().count() as u32 + 1);
        for (position, data) in (1..).zip(ops) {
            data.order.store(position * stride, Ordering::Relaxed);
        }
        block.ordered.store(true, Ordering::Release);
    }

    /// Puts `block` into `region`, ahead of `next` or at the end.
    pub fn link_block(&mut self, block: u32, region: u32, next: u32) {
        self.regions[region as usize].len += 1;
        let prev = match next {
            NONE => std::mem::replace(&mut self.regions[region as usize].last, block),
            _ => std::mem::replace(&mut self.block_mut(next).prev, block),
        };
        match prev {
            NONE => self.regions[region as usize].first = block,
            _ => self.blocks[prev as usize].next = block,
        }
        let data = self.block_mut(block);
        (data.region, data.prev, data.next) = (region, prev, next);
    }

    pub fn unlink_block(&mut self, block: u32) {
        let &BlockData {
            region, prev, next, ..
        } = self.block(block);
        self.regions[region as usize].len -= 1;
        match prev {
            NONE => self.regions[region as usize].first = next,
            _ => self.blocks[prev as usize].next = next,
        }
        match next {
            NONE => self.regions[region as usize].last = prev,
            _ => self.blocks[next as usize].prev = prev,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_binary_op_with_its_uses_and_result_fits_the_memory_goal() {
        let bytes = size_of::<OpData>() + 2 * size_of::<UseData>() + size_of::<ValueData>();
        assert!(bytes <= 84, "{bytes}");
    }
}
