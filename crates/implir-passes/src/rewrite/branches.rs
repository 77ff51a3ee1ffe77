//! Patterns that follow from `BranchOpInterface` and `Jump`.

use implir_ir::HashSet;
use implir_ir::prelude::*;

use super::dead_blocks::may_lose_blocks;
use crate::behaviour::may_converge;

/// A branch whose edge is decided, or whose edges are all the same, becomes a jump.
pub(super) fn take_decided_branch(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(branch) = b.op(op).interface::<BranchOpInterface>() else {
        return false;
    };
    if branch.has_trait::<Jump>() || !branch.is_unused() || !is_plain(*branch) {
        return false;
    }
    let constants: smallvec::SmallVec<[_; 4]> =
        branch.operands().iter().map(Value::constant).collect();
    let only = || {
        let passed = branch.all_successor_operands();
        let is_as_first = |edge: usize| {
            branch.successor(edge) == branch.successor(0) && passed[edge].ids().eq(passed[0].ids())
        };
        (passed.len() > 1 && (1..passed.len()).all(is_as_first)).then_some(0)
    };
    let Some(edge) = branch.decided_successor(&constants).or_else(only) else {
        return false;
    };
    let parent = branch.parent_op().map_or("", Op::name);
    let jumps = branch
        .context()
        .implementors::<Jump>()
        .filter(|(kind, _)| kind.admits_parent(parent));
    let Some((_, jump)) =
        jumps.min_by_key(|(kind, _)| kind.dialect_name() != branch.kind().dialect_name())
    else {
        return false;
    };
    let (to, arguments) = (
        branch.successor(edge).id(),
        branch.successor_operands(edge).id_list(),
    );
    (jump.build_jump)(b, to, &arguments);
    b.erase_op(op);
    true
}

/// Whether all that a branch does is to choose an edge.
fn is_plain(branch: Op<'_>) -> bool {
    branch.is_memory_effect_free() && !may_converge(branch) && !branch.has_regions()
}

/// A block that only one jump leads to joins the block of that jump.
pub(super) fn merge_successor(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(jump) = b.op(op).interface::<BranchOpInterface>() else {
        return false;
    };
    let (Some(from), to) = (jump.parent_block(), jump.successor(0)) else {
        return false;
    };
    // A chain is merged from its head, so that each op moves once.
    let is_head = from
        .only_branch_in()
        .is_none_or(|branch| !branch.has_trait::<Jump>());
    if to == from || to.predecessor_count() != 1 || !is_head || !may_lose_blocks(to.region(), 1) {
        return false;
    }
    let arguments = jump.successor_operands(0);
    // In unreachable code, a block may be passed its own arguments.
    if arguments.iter().any(|value| value.parent_block() == to) {
        return false;
    }
    let (from, to, arguments) = (from.id(), to.id(), arguments.id_list());
    b.erase_op(op);
    b.inline_block(to, Position::End(from), &arguments);
    true
}

/// An edge to a block that only jumps on leads straight to where that does.
pub(super) fn skip_empty_blocks(b: &mut Builder<'_>, op: OpId) -> bool {
    let mut changed = false;
    for edge in 0..b.op(op).successors().len() {
        let Some(first) = lone_jump(b.op(op).successor(edge)) else {
            continue;
        };
        // The whole chain is shortened from its end, so that no later edge walks it again.
        let mut seen = HashSet::new();
        let chain = std::iter::successors(Some(first), |jump| lone_jump(jump.successor(0)));
        let chain: Vec<OpId> = chain
            .map(Op::id)
            .take_while(|jump| seen.insert(*jump))
            .collect();
        // If the chain ends in a cycle, this leaves its last block jumping to itself.
        while chain.last().is_some_and(|last| skip_one_block(b, *last)) {}
        for jump in chain.iter().rev() {
            skip_one_block(b, *jump);
        }
        changed |= chain.len() > 1;
    }
    skip_one_block(b, op) || changed
}

/// The jump that is all there is in `block`, if nothing else uses the block's arguments.
fn lone_jump(block: Block<'_>) -> Option<Op<'_>> {
    let jump = block
        .first()
        .filter(|op| op.has_trait::<Jump>() && op.has_trait::<BranchOpInterface>())?;
    let is_local = |argument: Value<'_>| argument.users().all(|user| user == jump);
    (jump.successor(0) != block && block.arguments().iter().all(is_local)).then_some(jump)
}

/// Takes each edge that leads to a lone jump one step further.
fn skip_one_block(ir: &mut Ir, op: OpId) -> bool {
    let Some(branch) = ir.op(op).interface::<BranchOpInterface>() else {
        return false;
    };
    if branch
        .successors()
        .iter()
        .all(|block| lone_jump(block).is_none())
    {
        return false;
    }
    let edges = branch
        .successors()
        .iter()
        .zip(branch.all_successor_operands())
        .map(|(block, passed)| {
            let Some(jump) = lone_jump(block).and_then(Op::interface::<BranchOpInterface>) else {
                return (block.id(), passed.id_list());
            };
            let arguments = jump.successor_operands(0).iter().map(|value| {
                let is_parameter = value.is_argument() && value.parent_block() == block;
                passed
                    .get(value.number())
                    .filter(|_| is_parameter)
                    .unwrap_or(value)
                    .id()
            });
            (jump.successor(0).id(), arguments.collect())
        });
    let (blocks, arguments): (Vec<BlockId>, Vec<ValueList>) = edges.unzip();
    (branch.methods().set_all_successor_operands)(ir, op, &arguments);
    for (edge, block) in blocks.into_iter().enumerate() {
        ir.set_successor(op, edge, block);
    }
    true
}
