//! Erasing blocks that nothing reaches.

use implir_ir::prelude::*;
use implir_ir::{HashMap, HashSet};

/// Erases the blocks of `region` that no path from its entry reaches.
pub(super) fn erase_unreachable(ir: &mut Ir, region: RegionId) -> bool {
    let region = ir.region(region);
    let mut pending: Vec<Block<'_>> = region.entry().into_iter().collect();
    let mut reached: HashSet<BlockId> = pending.iter().map(|block| block.id()).collect();
    while let Some(block) = pending.pop() {
        pending.extend(block.successors().filter(|next| reached.insert(next.id())));
    }
    let dead: Vec<BlockId> = region
        .blocks()
        .map(Block::id)
        .filter(|block| !reached.contains(block))
        .collect();
    !dead.is_empty() && erase_if_unused(ir, &dead)
}

/// Erases those of `blocks` that have lost their last edge, and the blocks that only they lead to.
///
/// A decided branch thus frees the next at once, and a chain of them needs no pass over the region
/// for each link.
pub(super) fn erase_orphans(ir: &mut Ir, blocks: &[BlockId]) {
    let mut dead = blocks.to_vec();
    dead.retain(|block| ir.contains_block(*block) && ir.block(*block).predecessor_count() == 0);
    dead.sort();
    dead.dedup();
    let mut dead_edges: HashMap<BlockId, usize> = HashMap::new();
    let mut visited = 0;
    while let Some(&block) = dead.get(visited) {
        visited += 1;
        for next in ir.block(block).successors() {
            let edges = dead_edges.entry(next.id()).or_default();
            *edges += 1;
            if *edges == next.predecessor_count() {
                dead.push(next.id());
            }
        }
    }
    if !dead.is_empty() {
        erase_if_unused(ir, &dead);
    }
}

/// A value of the blocks may still be used by other unreachable code, such as a cycle.
fn erase_if_unused(ir: &mut Ir, blocks: &[BlockId]) -> bool {
    let outermost = blocks.iter().map(|block| ir.block(*block));
    if !may_lose_blocks(ir.block(blocks[0]).region(), blocks.len()) {
        return false;
    }
    let nested = outermost
        .clone()
        .flat_map(Block::walk)
        .flat_map(|op| op.regions().iter().flat_map(Region::blocks));
    let inside: HashSet<BlockId> = outermost.clone().chain(nested).map(Block::id).collect();
    let values = outermost.flat_map(|block| {
        block
            .arguments()
            .iter()
            .chain(block.ops().flat_map(|op| op.results().iter()))
    });
    let is_inside = |user: Op<'_>| {
        user.parent_block()
            .is_some_and(|block| inside.contains(&block.id()))
    };
    let unused = values.flat_map(Value::users).all(is_inside);
    if unused {
        ir.erase_blocks(blocks);
    }
    unused
}

/// An op may ask for a least number of blocks.
pub(super) fn may_lose_blocks(region: Region<'_>, count: usize) -> bool {
    region.len() - count >= region.block_limits().min
}
