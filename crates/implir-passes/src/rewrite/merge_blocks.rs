//! Merging blocks that do the same.

use std::hash::{BuildHasher, Hash, Hasher};

use implir_ir::HashMap;
use implir_ir::prelude::*;

use crate::behaviour::may_converge;
use crate::equivalence::{Matcher, hash_header, hasher};

/// Leads the edges of each block that repeats an earlier one to that one, which leaves it unreachable.
pub(super) fn merge_identical_blocks(ir: &mut Ir, region: RegionId) -> bool {
    let view = ir.region(region);
    let mut by_hash: HashMap<u64, Vec<BlockId>> = HashMap::new();
    let mut twins: HashMap<BlockId, BlockId> = HashMap::new();
    for block in view
        .blocks()
        .skip(1)
        .filter(|block| block.predecessor_count() > 0 && may_merge(*block))
    {
        let earlier = by_hash.entry(hash(block)).or_default();
        match earlier
            .iter()
            .find(|other| Matcher::default().blocks(ir.block(**other), block))
        {
            Some(twin) => drop(twins.insert(block.id(), *twin)),
            None => earlier.push(block.id()),
        }
    }
    let branches = view
        .blocks()
        .filter_map(Block::last)
        .filter(|op| op.has_trait::<BranchOpInterface>());
    let edges = branches.flat_map(|op| {
        op.successors()
            .ids()
            .enumerate()
            .map(move |(edge, to)| (op.id(), edge, to))
    });
    let edges: Vec<_> = edges
        .filter_map(|(op, edge, to)| Some((op, edge, *twins.get(&to)?)))
        .collect();
    for &(op, edge, twin) in &edges {
        ir.set_successor(op, edge, twin);
    }
    !edges.is_empty()
}

/// Threads that took different paths must not meet at a convergent op.
fn may_merge(block: Block<'_>) -> bool {
    let is_local = |value: Value<'_>| value.users().all(|user| user.parent_block() == Some(block));
    block.arguments().iter().all(is_local)
        && block
            .ops()
            .all(|op| !op.has_regions() && !may_converge(op) && op.results().iter().all(is_local))
}

fn hash(block: Block<'_>) -> u64 {
    let mut state = hasher().build_hasher();
    for op in block.ops() {
        hash_header(op, &mut state);
        op.operands()
            .iter()
            .filter(|value| value.parent_block() != block)
            .for_each(|value| value.hash(&mut state));
        op.successors().ids().for_each(|next| next.hash(&mut state));
    }
    state.finish()
}
