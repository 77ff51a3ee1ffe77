//! Canonicalization patterns. Decided branches and needless blocks follow from the interfaces.

use implir_ir::HashSet;
use implir_ir::prelude::*;

use super::{AssertOp, BranchOp, CondBranchOp, SwitchOp};
use crate::arith::SelectOp;
use crate::structured::assume_condition;

pub(super) fn erase_true_assertion(b: &mut Builder<'_>, op: OpId) -> bool {
    let holds = b
        .op(op)
        .cast::<AssertOp>()
        .is_some_and(|op| op.arg().constant() == Some(Attr::TRUE));
    if holds {
        b.erase_op(op);
    }
    holds
}

/// In a block that only one edge leads to, the condition is known.
pub(super) fn propagate_condition(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(branch) = b.op(op).cast::<CondBranchOp>() else {
        return false;
    };
    let is_entered_once =
        |block: &Block<'_>| block.predecessor_count() == 1 && Some(*block) != branch.parent_block();
    let blocks = [0, 1].map(|edge| {
        Some(branch.successor(edge))
            .filter(is_entered_once)
            .map(Block::id)
    });
    let condition = branch.condition().id();
    assume_condition(b, condition, blocks)
}

/// Two edges to a block that has no others become a jump that selects its arguments.
pub(super) fn select_arguments(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(branch) = b.op(op).cast::<CondBranchOp>() else {
        return false;
    };
    let to = branch.true_dest();
    if to != branch.false_dest()
        || to.predecessor_count() != 2
        || b.context().try_kind_of(SelectOp::DEF).is_none()
    {
        return false;
    }
    let (condition, to) = (branch.condition().id(), to.id());
    let pairs = branch
        .true_dest_operands()
        .id_list()
        .into_iter()
        .zip(branch.false_dest_operands().id_list());
    let select = |(yes, no)| {
        if yes == no {
            yes
        } else {
            SelectOp::build(b, condition, yes, no)
        }
    };
    let arguments: ValueList = pairs.map(select).collect();
    BranchOp::build(b, &arguments, to);
    b.erase_op(op);
    true
}

/// A case that does what the default does is not needed.
pub(super) fn drop_default_cases(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(switch) = b.op(op).cast::<SwitchOp>() else {
        return false;
    };
    let (default, passed) = (
        switch.default_destination().id(),
        switch.default_operands().id_list(),
    );
    let (mut seen, mut cases) = (HashSet::new(), Vec::new());
    let edges = switch
        .successors()
        .ids()
        .zip(switch.all_successor_operands())
        .skip(1);
    for (number, (block, arguments)) in switch.case_numbers().zip(edges) {
        let Some(number) = number.to_i64() else {
            return false;
        };
        let arguments = arguments.id_list();
        // Of two cases with one number, the first is taken.
        if seen.insert(number) && (block, &arguments) != (default, &passed) {
            cases.push((number, block, arguments));
        }
    }
    if cases.len() == switch.case_destinations().len() {
        return false;
    }
    let cases: Vec<_> = cases
        .iter()
        .map(|(number, block, arguments)| (*number, *block, &arguments[..]))
        .collect();
    let flag = switch.flag().id();
    SwitchOp::with_cases(b, flag, (default, &passed), &cases);
    b.erase_op(op);
    true
}
