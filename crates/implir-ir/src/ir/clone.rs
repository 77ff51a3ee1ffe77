//! Copying ops and regions.

use smallvec::SmallVec;

use super::{BlockId, Ir, OpId, Position, RegionId, Shells, ValueId};
use crate::{HashMap, ValueList};

/// Says what stands for a value or block in a copy. Anything not in it stands for itself.
#[derive(Clone, Default, Debug)]
pub struct Mapping {
    values: HashMap<ValueId, ValueId>,
    blocks: HashMap<BlockId, BlockId>,
    /// Scratch space, which lasts as long as a run of copies does.
    shells: Shells,
}

impl Mapping {
    /// Makes copies use `to` in place of `from`.
    pub fn map(&mut self, from: ValueId, to: ValueId) {
        self.values.insert(from, to);
    }

    /// Makes copies branch to `to` in place of `from`.
    pub fn map_block(&mut self, from: BlockId, to: BlockId) {
        self.blocks.insert(from, to);
    }

    /// What stands for `value`.
    pub fn value(&self, value: ValueId) -> ValueId {
        self.values.get(&value).copied().unwrap_or(value)
    }

    /// What stands for `block`.
    pub fn block(&self, block: BlockId) -> BlockId {
        self.blocks.get(&block).copied().unwrap_or(block)
    }
}

/// A copy in progress. Operands are filled in last, since a use may come before its definition.
struct Cloner<'m> {
    mapping: &'m mut Mapping,
    ops: SmallVec<[(OpId, OpId); 2]>,
    regions: Vec<(RegionId, RegionId)>,
}

impl Ir {
    /// Copies an op and everything in it, and adds its results to `mapping`.
    pub fn clone_op(&mut self, op: OpId, to: Position, mapping: &mut Mapping) -> OpId {
        let mut cloner = Cloner {
            mapping,
            ops: SmallVec::new(),
            regions: Vec::new(),
        };
        let copy = cloner.op(self, op, to);
        cloner.finish(self);
        copy
    }

    /// Copies the blocks of `from` into `to`, ahead of `before` or at its end. An argument that
    /// `mapping` already holds is left out of the copy.
    pub fn clone_blocks(
        &mut self,
        from: RegionId,
        to: RegionId,
        before: Option<BlockId>,
        mapping: &mut Mapping,
    ) {
        let mut cloner = Cloner {
            mapping,
            ops: SmallVec::new(),
            regions: Vec::new(),
        };
        cloner.blocks(self, from, to, before, true);
        cloner.finish(self);
    }
}

impl Cloner<'_> {
    fn op(&mut self, ir: &mut Ir, op: OpId, to: Position) -> OpId {
        let view = ir.op(op);
        let successors: SmallVec<[BlockId; 2]> = view
            .successors()
            .ids()
            .map(|block| self.mapping.block(block))
            .collect();
        let shells = &mut self.mapping.shells;
        shells.clear();
        let (shell, loc) = (shells.add(view), view.loc());
        let copy = shells.create(ir, &shell, (to, loc), &[], &successors);
        let (old, new) = (ir.op(op), ir.op(copy));
        self.mapping
            .values
            .extend(old.results().ids().zip(new.results().ids()));
        self.regions
            .extend(old.regions().ids().zip(new.regions().ids()));
        self.ops.push((op, copy));
        copy
    }

    fn blocks(
        &mut self,
        ir: &mut Ir,
        from: RegionId,
        to: RegionId,
        before: Option<BlockId>,
        outermost: bool,
    ) {
        let blocks: SmallVec<[BlockId; 2]> = ir.region(from).blocks().map(|b| b.id()).collect();
        for &block in &blocks {
            let copy = ir.insert_block(to, before, &[]);
            self.mapping.map_block(block, copy);
            for argument in ir.block(block).arguments().id_list() {
                if !(outermost && self.mapping.values.contains_key(&argument)) {
                    let view = ir.value(argument);
                    self.mapping
                        .map(argument, ir.add_argument(copy, view.ty(), view.loc()));
                }
            }
        }
        for block in blocks {
            let end = Position::End(self.mapping.block(block));
            let mut next = ir.block(block).first().map(|op| op.id());
            while let Some(op) = next {
                next = ir.op(op).next().map(|op| op.id());
                self.op(ir, op, end);
            }
        }
    }

    fn finish(mut self, ir: &mut Ir) {
        while let Some((from, to)) = self.regions.pop() {
            self.blocks(ir, from, to, None, false);
        }
        for (op, copy) in self.ops {
            let operands = ir
                .op(op)
                .operands()
                .ids()
                .map(|value| self.mapping.value(value));
            ir.fill_operands(copy, &operands.collect::<ValueList>());
        }
    }
}
