//! Creating, changing, moving and erasing blocks and regions.

use std::sync::atomic::AtomicBool;

use super::body::{ARGUMENT, ArgumentData, BlockData, Body, NONE, RegionData, Span, next_index};
use super::edit::assert_same_body;
use super::{BlockId, Ir, Mapping, OpId, Position, RegionId, ValueId};
use crate::{Loc, Type};

impl Ir {
    /// A region that no op holds yet.
    pub(crate) fn new_region_in(&mut self, body_id: u32) -> RegionId {
        let regions = &mut self.body_mut(body_id).regions;
        let index = next_index(regions);
        // Many functions have no other region.
        regions.reserve_exact(usize::from(index == 0));
        let owner = OpId::new(body_id, NONE);
        regions.push(RegionData {
            owner,
            number: 0,
            first: NONE,
            last: NONE,
            len: 0,
        });
        RegionId::new(body_id, index)
    }

    /// A block that no region holds yet.
    pub(crate) fn new_block_in(&mut self, body_id: u32) -> BlockId {
        let blocks = &mut self.body_mut(body_id).blocks;
        let index = next_index(blocks);
        blocks.push(BlockData {
            region: NONE,
            prev: NONE,
            next: NONE,
            first: NONE,
            last: NONE,
            arguments: Span::default(),
            edges_in: 0,
            branches_in: 0,
            ordered: AtomicBool::new(false),
            live: true,
        });
        BlockId::new(body_id, index)
    }

    pub(crate) fn place_block(
        &mut self,
        block: BlockId,
        region: RegionId,
        before: Option<BlockId>,
    ) {
        assert_same_body(block.body, region.body);
        let next = before.map_or(NONE, |next| {
            assert!(
                self.block(next).region().id() == region,
                "the block is in another region"
            );
            next.index
        });
        self.body_mut(block.body)
            .link_block(block.index, region.index, next);
    }

    /// Appends a block with arguments of these types to a region.
    pub fn add_block(&mut self, region: RegionId, arguments: &[Type]) -> BlockId {
        self.insert_block(region, None, arguments)
    }

    /// Adds a block with arguments of these types, ahead of `before` or at the region's end.
    ///
    /// # Panics
    /// If `before` is not in `region`.
    pub fn insert_block(
        &mut self,
        region: RegionId,
        before: Option<BlockId>,
        arguments: &[Type],
    ) -> BlockId {
        let loc = self
            .region(region)
            .owner()
            .map_or(Loc::UNKNOWN, |op| op.loc());
        let block = self.new_block_in(region.body);
        self.place_block(block, region, before);
        for ty in arguments {
            self.add_argument(block, *ty, loc);
        }
        block
    }

    /// Appends an argument to a block. Branches to the block are the caller's to update.
    pub fn add_argument(&mut self, block: BlockId, ty: Type, loc: Loc) -> ValueId {
        let body = self.body_mut(block.body);
        let mut span = body.block(block.index).arguments;
        let end = next_index(&body.arguments);
        if span.range().end != end {
            body.arguments
                .extend_from_within(span.start as usize..span.range().end as usize);
            span.start = end;
            renumber_arguments(body, span);
        }
        let value = body.new_value(ty, ARGUMENT | span.range().end);
        body.arguments.push(ArgumentData {
            value,
            block: block.index,
            loc,
        });
        body.block_mut(block.index).arguments = Span {
            len: span.len + 1,
            ..span
        };
        ValueId::new(block.body, value)
    }

    /// Adds an argument to a block at `index`.
    ///
    /// # Panics
    /// If `index` is greater than the number of arguments.
    pub fn insert_argument(&mut self, block: BlockId, index: usize, ty: Type, loc: Loc) -> ValueId {
        let value = self.add_argument(block, ty, loc);
        let body = self.body_mut(block.body);
        let span = body.block(block.index).arguments;
        body.arguments[span.start as usize..span.range().end as usize][index..].rotate_right(1);
        renumber_arguments(body, span);
        value
    }

    /// Erases the arguments of a block whose positions `erase` picks.
    ///
    /// # Panics
    /// If one of them is in use.
    pub fn erase_arguments(&mut self, block: BlockId, mut erase: impl FnMut(usize) -> bool) {
        let body = self.body_mut(block.body);
        let old = body.block(block.index).arguments;
        let mut kept = Span { len: 0, ..old };
        for (position, slot) in old.range().enumerate() {
            let argument = body.arguments[slot as usize];
            if erase(position) {
                let value = body.value_mut(argument.value);
                assert!(
                    value.first_use == NONE,
                    "a block argument is erased while in use"
                );
                value.ty = None;
            } else {
                body.arguments[kept.range().end as usize] = argument;
                kept.len += 1;
            }
        }
        body.block_mut(block.index).arguments = kept;
        renumber_arguments(body, kept);
    }

    /// Moves `op` and everything after it to a new block, which follows the old one.
    /// The time taken is that of the ops moved.
    ///
    /// # Panics
    /// If `op` is the outermost module.
    pub fn split_block(&mut self, op: OpId) -> BlockId {
        let block = self.op(op).parent_block().expect("the op is in a block");
        let (region, next) = (block.region().id(), block.next().map(|next| next.id()));
        let tail = self.insert_block(region, next, &[]);
        let mut moving = Some(op);
        while let Some(op) = moving {
            moving = self.op(op).next().map(|next| next.id());
            self.move_op(op, Position::End(tail));
        }
        tail
    }

    /// Moves the ops of `block` to `to`, replaces its arguments with `arguments`, and erases it.
    /// Nothing may branch to it any more.
    ///
    /// # Panics
    /// If something branches to it, `to` is in another function, or the number of arguments differs.
    pub fn inline_block(&mut self, block: BlockId, mut to: Position, arguments: &[ValueId]) {
        assert_same_body(block.body, to.body());
        let parameters = self.block(block).arguments().id_list();
        assert!(
            parameters.len() == arguments.len(),
            "each argument needs one replacement"
        );
        for (parameter, argument) in parameters.into_iter().zip(arguments) {
            self.replace_uses(parameter, *argument);
        }
        while let Some(op) = self.block(block).first().map(|op| op.id()) {
            to = Position::After(self.move_op(op, to));
        }
        self.erase_blocks(&[block]);
    }

    /// Moves a block within its function, ahead of `before` or to the end of `region`.
    ///
    /// # Panics
    /// If `region` is in another function, or `before` is not in it.
    pub fn move_block(&mut self, block: BlockId, region: RegionId, before: Option<BlockId>) {
        if before != Some(block) {
            self.body_mut(block.body).unlink_block(block.index);
            self.place_block(block, region, before);
        }
    }

    /// Moves all blocks of `from` into `to`, ahead of `before` or at its end. Into another function
    /// they are copied and erased, so they get new ids and must not use values from outside.
    pub fn move_blocks(&mut self, from: RegionId, to: RegionId, before: Option<BlockId>) {
        let blocks: Vec<BlockId> = self.region(from).blocks().map(|block| block.id()).collect();
        if from.body == to.body {
            for block in blocks {
                self.move_block(block, to, before);
            }
        } else {
            self.clone_blocks(from, to, before, &mut Mapping::default());
            self.erase_blocks(&blocks);
        }
    }

    /// Erases blocks, which may use each other's values and branch to each other.
    ///
    /// # Panics
    /// If something outside them still uses one of them or a value in them.
    pub fn erase_blocks(&mut self, blocks: &[BlockId]) {
        let mut doomed = blocks.to_vec();
        let (mut ops, mut functions) = (Vec::new(), Vec::new());
        let mut visited = 0;
        while let Some(&block) = doomed.get(visited) {
            visited += 1;
            for op in self.block(block).ops() {
                ops.push(op.id());
                if op.owns_body() {
                    functions.push(op.region(0).id().body);
                } else {
                    doomed.extend(op.regions().iter().flat_map(|r| r.blocks()).map(|b| b.id()));
                }
            }
        }
        for op in &ops {
            self.release_op(*op);
        }
        for block in blocks {
            self.body_mut(block.body).unlink_block(block.index);
        }
        for op in ops {
            assert!(
                self.op(op).is_unused(),
                "'{}' is erased while in use",
                self.op(op).name()
            );
            self.bury(op);
        }
        for block in doomed {
            assert!(
                self.block(block).predecessor_count() == 0,
                "a block is erased while in use"
            );
            self.erase_arguments(block, |_| true);
            self.body_mut(block.body).block_mut(block.index).live = false;
        }
        for function in functions {
            self.free_body(function);
        }
    }

    pub(super) fn free_body(&mut self, id: u32) {
        let body = self.body_mut(id);
        *body = Body {
            revision: body.revision,
            ..Body::default()
        };
    }
}

fn renumber_arguments(body: &mut Body, span: Span) {
    for slot in span.range() {
        let value = body.arguments[slot as usize].value;
        body.values[value as usize].owner = ARGUMENT | slot;
    }
}
