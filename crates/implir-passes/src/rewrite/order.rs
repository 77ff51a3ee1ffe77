//! The order in which the driver first visits ops.

use implir_ir::prelude::*;
use implir_ir::{Cfg, HashSet, grow_stack};

/// The blocks of a region, each after some block that leads to it. That is the order of the text if
/// it can be. Rewriting against the flow would move or rename the same ops again and again.
pub(super) fn flow_order(region: Region<'_>) -> Vec<BlockId> {
    let mut reached = HashSet::new();
    let follows_flow = region.blocks().all(|block| {
        let is_reached = block.is_entry() || reached.contains(&block.id());
        reached.extend(block.successors().map(Block::id));
        is_reached
    });
    let blocks = region.blocks().map(Block::id);
    if follows_flow {
        return blocks.collect();
    }
    let cfg = Cfg::new(region);
    cfg.reverse_postorder()
        .chain(blocks.filter(|block| !cfg.is_reachable(*block)))
        .collect()
}

/// Appends the ops in `op`, but for those inside other functions, outer ones first and blocks in
/// [`flow_order`]. Says whether some region has several blocks.
pub(super) fn list_ops(op: Op<'_>, list: &mut Vec<OpId>) -> bool {
    let mut has_blocks = false;
    let mut list_block = |block: Block<'_>| {
        has_blocks |= !block.is_entry();
        for op in block.ops() {
            list.push(op.id());
            if op.has_regions() && !op.owns_body() {
                has_blocks |= grow_stack(|| list_ops(op, list));
            }
        }
    };
    for region in op.regions().iter() {
        match region.len() {
            0 | 1 => region.blocks().for_each(&mut list_block),
            _ => flow_order(region)
                .into_iter()
                .for_each(|block| list_block(op.ir().block(block))),
        }
    }
    has_blocks
}
