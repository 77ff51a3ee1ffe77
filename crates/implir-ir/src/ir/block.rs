//! Reading blocks and regions.

use super::body::{BlockData, Body, NONE, RegionData};
use super::lists::Source;
use super::{BlockId, Ir, Op, OpId, RegionId, Successors, Value, Values, stale};
use crate::traits::Terminator;

/// A view of a block: arguments, then a list of ops.
#[derive(Clone, Copy)]
pub struct Block<'a> {
    ir: &'a Ir,
    body: &'a Body,
    id: BlockId,
}

/// A view of a region: a list of blocks, entered at the first.
#[derive(Clone, Copy)]
pub struct Region<'a> {
    ir: &'a Ir,
    pub(super) body: &'a Body,
    id: RegionId,
}

impl Ir {
    /// Reads a block.
    ///
    /// # Panics
    /// If it was erased.
    #[inline]
    #[track_caller]
    pub fn block(&self, id: BlockId) -> Block<'_> {
        let body = self.body(id.body);
        body.block(id.index);
        Block::new(self, body, id)
    }

    /// Reads a region.
    ///
    /// # Panics
    /// If it was erased.
    #[inline]
    #[track_caller]
    pub fn region(&self, id: RegionId) -> Region<'_> {
        let body = self.body(id.body);
        match body.regions.get(id.index as usize) {
            Some(data) if data.number != NONE => Region { ir: self, body, id },
            _ => stale("region"),
        }
    }
}

impl<'a> Block<'a> {
    #[inline]
    pub(super) fn new(ir: &'a Ir, body: &'a Body, id: BlockId) -> Self {
        Block { ir, body, id }
    }

    #[inline]
    fn data(self) -> &'a BlockData {
        &self.body.blocks[self.id.index as usize]
    }

    #[inline]
    fn op_at(self, index: u32) -> Option<Op<'a>> {
        (index != NONE).then(|| Op::new(self.ir, self.body, OpId::new(self.id.body, index)))
    }

    #[inline]
    fn sibling(self, index: u32) -> Option<Block<'a>> {
        (index != NONE).then(|| Block {
            id: BlockId::new(self.id.body, index),
            ..self
        })
    }

    /// The id, which outlives the view and is what edits take.
    #[inline]
    pub fn id(self) -> BlockId {
        self.id
    }

    /// Its arguments.
    #[inline]
    pub fn arguments(self) -> Values<'a> {
        Values::new(
            self.ir,
            self.body,
            self.id.body,
            Source::Arguments,
            self.data().arguments,
        )
    }

    /// The argument at `index`, which must exist.
    #[inline]
    #[track_caller]
    pub fn argument(self, index: usize) -> Value<'a> {
        self.arguments()
            .get(index)
            .expect("the block has an argument at this index")
    }

    /// Whether it holds no op.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.data().first == NONE
    }

    /// Its first op.
    #[inline]
    pub fn first(self) -> Option<Op<'a>> {
        self.op_at(self.data().first)
    }

    /// Its last op.
    #[inline]
    pub fn last(self) -> Option<Op<'a>> {
        self.op_at(self.data().last)
    }

    /// Its last op, if that is or might be a terminator.
    #[inline]
    pub fn terminator(self) -> Option<Op<'a>> {
        self.last().filter(|op| op.might_have_trait::<Terminator>())
    }

    /// Its ops in order, not counting nested ones.
    #[inline]
    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        std::iter::successors(self.first(), |op| op.next())
    }

    /// The region that holds it.
    #[inline]
    pub fn region(self) -> Region<'a> {
        Region {
            ir: self.ir,
            body: self.body,
            id: RegionId::new(self.id.body, self.data().region),
        }
    }

    /// The op that holds its region.
    #[inline]
    pub fn parent_op(self) -> Op<'a> {
        self.region().parent_op()
    }

    /// Whether it is the first block of its region.
    #[inline]
    pub fn is_entry(self) -> bool {
        self.data().prev == NONE
    }

    /// The block after it in its region.
    #[inline]
    pub fn next(self) -> Option<Block<'a>> {
        self.sibling(self.data().next)
    }

    /// The block before it in its region.
    #[inline]
    pub fn previous(self) -> Option<Block<'a>> {
        self.sibling(self.data().prev)
    }

    /// The blocks that its last op may branch to.
    #[inline]
    pub fn successors(self) -> impl Iterator<Item = Block<'a>> + Clone {
        let none = Successors::new(self.ir, self.id.body, &[]);
        self.last().map_or(none, Op::successors).iter()
    }

    /// How many branch edges lead here. [`Cfg`](crate::Cfg) lists them.
    #[inline]
    pub fn predecessor_count(self) -> usize {
        self.data().edges_in as usize
    }

    /// The op that branches here, if there is exactly one edge.
    pub fn only_branch_in(self) -> Option<Op<'a>> {
        if self.data().edges_in == 1 {
            self.op_at(self.data().branches_in)
        } else {
            None
        }
    }
}

impl<'a> Region<'a> {
    #[inline]
    fn data(self) -> &'a RegionData {
        &self.body.regions[self.id.index as usize]
    }

    #[inline]
    fn block_at(self, index: u32) -> Option<Block<'a>> {
        (index != NONE).then(|| Block::new(self.ir, self.body, BlockId::new(self.id.body, index)))
    }

    /// The id, which outlives the view and is what edits take.
    #[inline]
    pub fn id(self) -> RegionId {
        self.id
    }

    /// The op that holds it, or `None` while that op is still being built.
    #[inline(always)]
    pub(crate) fn owner(self) -> Option<Op<'a>> {
        let owner = self.data().owner;
        (owner.index != NONE).then(|| self.ir.op(owner))
    }

    /// The op that holds it.
    #[inline]
    #[track_caller]
    pub fn parent_op(self) -> Op<'a> {
        self.owner().expect("the region's op has been created")
    }

    /// Its position among that op's regions.
    #[inline]
    pub fn number(self) -> usize {
        self.data().number as usize
    }

    /// How many blocks it holds.
    #[inline]
    pub fn len(self) -> usize {
        self.data().len as usize
    }

    /// Whether it holds no block.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.data().len == 0
    }

    /// Its first block.
    #[inline]
    pub fn entry(self) -> Option<Block<'a>> {
        self.block_at(self.data().first)
    }

    /// Its last block.
    #[inline]
    pub fn last(self) -> Option<Block<'a>> {
        self.block_at(self.data().last)
    }

    /// The arguments of its first block; none if it is empty.
    #[inline]
    pub fn arguments(self) -> Values<'a> {
        let span = self
            .entry()
            .map(|entry| entry.data().arguments)
            .unwrap_or_default();
        Values::new(self.ir, self.body, self.id.body, Source::Arguments, span)
    }

    /// Its blocks in order.
    #[inline]
    pub fn blocks(self) -> impl Iterator<Item = Block<'a>> + Clone {
        std::iter::successors(self.entry(), |block| block.next())
    }

    /// The ops of all its blocks, not counting nested ones.
    #[inline]
    pub fn ops(self) -> impl Iterator<Item = Op<'a>> + Clone {
        self.blocks().flat_map(Block::ops)
    }

    /// Whether `other` is this region or lies inside it.
    pub fn contains(self, other: Region<'_>) -> bool {
        std::iter::successors(Some(other), |region| region.owner()?.parent_region())
            .any(|region| region.id == self.id)
    }
}

view_identity!(Block, BlockId);
view_identity!(Region, RegionId);
