//! Canonicalization patterns. Loops that run at most once follow from `LoopLikeOpInterface`.

use implir_ir::prelude::*;

use super::{
    ConditionOp, ExecuteRegionOp, ForOp, IfOp, IndexSwitchOp, ParallelOp, WhileOp, YieldOp,
};
use crate::arith::SelectOp;
use crate::cf::BranchOp;
use crate::structured::assume_condition;

/// Replaces an op with the one region of it that runs.
fn keep_only(b: &mut Builder<'_>, op: OpId, region: RegionId, arguments: &[ValueId]) -> bool {
    match b.region(region).entry() {
        Some(block) if block.may_replace_parent() => {
            let block = block.id();
            b.replace_parent(block, arguments);
        }
        Some(_) => return false,
        None => b.erase_op(op),
    }
    true
}

pub(super) fn take_decided_arm(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(choice) = b.op(op).cast::<IfOp>() else {
        return false;
    };
    let Some(truth) = choice.condition().constant().and_then(Attr::as_bool) else {
        return false;
    };
    let region = choice.region(usize::from(!truth)).id();
    keep_only(b, op, region, &[])
}

pub(super) fn propagate_condition(b: &mut Builder<'_>, op: OpId) -> bool {
    let choice = b.op(op);
    let (condition, arms) = (
        choice.operand(0).id(),
        [0, 1].map(|arm| choice.region(arm).entry().map(Block::id)),
    );
    assume_condition(b, condition, arms)
}

pub(super) fn take_decided_case(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(switch) = b.op(op).cast::<IndexSwitchOp>() else {
        return false;
    };
    let Some(number) = switch.arg().constant_i64() else {
        return false;
    };
    let region = switch.region(switch.region_for(number)).id();
    keep_only(b, op, region, &[])
}

/// A loop whose condition is false runs only its first region, once.
pub(super) fn run_once(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(looping) = b.op(op).cast::<WhileOp>() else {
        return false;
    };
    let end = looping
        .before()
        .entry()
        .and_then(Block::last)
        .and_then(Op::cast::<ConditionOp>);
    let (region, inits) = (looping.before().id(), looping.inits().id_list());
    end.is_some_and(|end| end.condition().constant() == Some(Attr::FALSE))
        && keep_only(b, op, region, &inits)
}

pub(super) fn erase_empty_grid(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(grid) = b.op(op).cast::<ParallelOp>() else {
        return false;
    };
    let is_empty = grid
        .lower_bound()
        .iter()
        .zip(grid.upper_bound().iter())
        .any(|(lower, upper)| {
            lower == upper
                || lower
                    .constant_i64()
                    .zip(upper.constant_i64())
                    .is_some_and(|(lower, upper)| lower >= upper)
        });
    if is_empty {
        let initial = grid.init_vals().id_list();
        b.replace_op(op, &initial);
    }
    is_empty
}

/// A grid of one point runs its body, and combines each initial value with what that gives.
pub(super) fn inline_single_point(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(grid) = b.op(op).cast::<ParallelOp>() else {
        return false;
    };
    let runs_once = |dimension: usize| {
        let bound = |bounds: Values<'_>| bounds.get(dimension)?.constant_i64();
        let span = bound(grid.upper_bound())?.checked_sub(bound(grid.lower_bound())?)?;
        Some((1..=bound(grid.step())?).contains(&span))
    };
    let Some(reduce) = grid.body().last() else {
        return false;
    };
    if !(0..grid.step().len()).all(|dimension| runs_once(dimension) == Some(true))
        || !grid.body().may_move_out()
        || grid.results().iter().any(Value::is_pinned)
        || reduce
            .regions()
            .iter()
            .flat_map(Region::ops)
            .any(|op| op.has_trait::<HasParent>() && op.next().is_some())
    {
        return false;
    }
    let (body, counts, reduce) = (grid.body().id(), grid.lower_bound().id_list(), reduce.id());
    let mut results = grid.init_vals().id_list();
    b.inline_block(body, Position::Before(op), &counts);
    for (index, result) in results.iter_mut().enumerate() {
        let combine = b
            .op(reduce)
            .region(index)
            .entry()
            .expect("a reduction has a block");
        let (end, combine) = (
            combine.last().expect("it has a terminator").id(),
            combine.id(),
        );
        let given = b.op(reduce).operand(index).id();
        b.inline_block(combine, Position::Before(op), &[*result, given]);
        *result = b.op(end).operand(0).id();
        b.erase_op(end);
    }
    b.erase_op(reduce);
    b.replace_op(op, &results);
    true
}

pub(super) fn inline_one_block(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(scope) = b.op(op).cast::<ExecuteRegionOp>() else {
        return false;
    };
    let region = scope.body_region().id();
    !scope.no_inline() && scope.body_region().len() == 1 && keep_only(b, op, region, &[])
}

/// Where the region around it may hold several blocks, an `scf.execute_region` gives it its own.
pub(super) fn inline_blocks(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(scope) = b.op(op).cast::<ExecuteRegionOp>() else {
        return false;
    };
    let (Some(head), Some(next), Some(entry)) = (
        scope.parent_block(),
        scope.next(),
        scope.body_region().entry(),
    ) else {
        return false;
    };
    let (parent, outer, inner) = (head.parent_op(), head.region(), scope.body_region());
    let may_move = |op: Op<'_>| {
        let may_leave =
            op.next().is_none() && op.successors().is_empty() && !op.has_trait::<NeverReturns>();
        op.is::<YieldOp>() || (!may_leave && op.admits_parent(parent.name()))
    };
    if scope.no_inline()
        || !(parent.has_trait::<FunctionOpInterface>() || parent.is::<ExecuteRegionOp>())
        || outer.block_limits().max.is_some()
        || b.context().try_kind_of(BranchOp::DEF).is_none()
        || !inner.ops().all(may_move)
    {
        return false;
    }
    let exits: Vec<OpId> = inner
        .blocks()
        .filter_map(Block::last)
        .filter(|op| op.is::<YieldOp>())
        .map(Op::id)
        .collect();
    let (outer, inner, entry, next) = (outer.id(), inner.id(), entry.id(), next.id());
    let (results, loc) = (scope.results().id_list(), scope.loc());
    let tail = b.split_block(next);
    for result in results {
        let ty = b.ty(result);
        let argument = b.add_argument(tail, ty, loc);
        b.replace_uses(result, argument);
    }
    for exit in exits {
        let values = b.op(exit).operands().id_list();
        BranchOp::build(&mut Builder::before(b, exit), &values, tail);
        b.erase_op(exit);
    }
    b.move_blocks(inner, outer, Some(tail));
    BranchOp::build(b, &[], entry);
    b.erase_op(op);
    true
}

pub(super) fn erase_empty_else(b: &mut Builder<'_>, op: OpId) -> bool {
    let choice = b.op(op);
    let is_empty = |block: &Block<'_>| choice.results().is_empty() && block.first() == block.last();
    let Some(block) = choice.region(1).entry().filter(is_empty).map(Block::id) else {
        return false;
    };
    b.erase_blocks(&[block]);
    true
}

/// A result that both arms take from outside is that value, or a selection between the two.
pub(super) fn select_outer_values(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(choice) = b
        .op(op)
        .cast::<IfOp>()
        .filter(|op| !op.results().is_empty())
    else {
        return false;
    };
    let (Some(then), Some(otherwise)) = (yields(choice.region(0)), yields(choice.region(1))) else {
        return false;
    };
    let can_select = b.context().try_kind_of(SelectOp::DEF).is_some();
    let mut picks = smallvec::SmallVec::<[_; 2]>::new();
    for (result, (yes, no)) in choice
        .results()
        .iter()
        .zip(then.iter().zip(otherwise.iter()))
    {
        let is_outer =
            yes.parent_region() != choice.region(0) && no.parent_region() != choice.region(1);
        if is_outer
            && (yes == no || can_select)
            && !result.is_unused()
            && yes != result
            && !result.is_pinned()
        {
            picks.push((result.id(), yes.id(), no.id()));
        }
    }
    let condition = choice.condition().id();
    for &(result, yes, no) in &picks {
        let value = if yes == no {
            yes
        } else {
            SelectOp::build(b, condition, yes, no)
        };
        b.replace_uses(result, value);
    }
    !picks.is_empty()
}

fn yields(region: Region<'_>) -> Option<Values<'_>> {
    region.entry()?.yielded()
}

/// For an op whose regions each end by yielding its results.
pub(super) fn drop_unused_results(b: &mut Builder<'_>, op: OpId) -> bool {
    let view = b.op(op);
    if !view.results().iter().any(Value::is_unused) {
        return false;
    }
    let kept: Vec<bool> = view
        .results()
        .iter()
        .map(|result| !result.is_unused())
        .collect();
    rebuild(b, op, OpState::of(view), &kept);
    true
}

/// A carried value that never changes is its initial value, and one that nothing reads is not needed.
pub(super) fn drop_needless_carried(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(looping) = b.op(op).cast::<ForOp>() else {
        return false;
    };
    let (Some(next), Some(end)) = (looping.body().yielded(), looping.body().last()) else {
        return false;
    };
    let slot = |index: usize| {
        let [argument, initial, next] =
            [looping.carried(), looping.init_args(), next].map(|values| values.get(index));
        Some((argument?, initial?, next?, looping.result(index)))
    };
    let is_needless =
        |(argument, initial, next, result): (Value<'_>, Value<'_>, Value<'_>, Value<'_>)| {
            let is_constant = (next == argument || next == initial)
                && initial.defining_op() != Some(*looping)
                && !result.is_pinned();
            let is_unread = result.is_unused() && argument.is_unused() && end.is::<YieldOp>();
            is_constant || is_unread
        };
    let slots = (0..looping.results().len()).filter_map(slot);
    if !slots.clone().any(is_needless) {
        return false;
    }
    let kept: Vec<bool> = slots.clone().map(|slot| !is_needless(slot)).collect();
    let dropped = slots.filter(|slot| is_needless(*slot));
    let dropped: Vec<_> = dropped
        .map(|(argument, initial, _, result)| (argument.id(), result.id(), initial.id()))
        .collect();
    let (mut state, body) = (OpState::of(*looping), looping.body().id());
    let mut keeps = [true; 3].iter().chain(&kept);
    state.operands.retain(|_| keeps.next() == Some(&true));
    for (argument, result, initial) in dropped {
        b.replace_uses(argument, initial);
        b.replace_uses(result, initial);
    }
    b.erase_arguments(body, |index| index > 0 && !kept[index - 1]);
    rebuild(b, op, state, &kept);
    true
}

/// Replaces `op` with one that has its regions and only the `kept` results. The others are unused.
fn rebuild(b: &mut Builder<'_>, op: OpId, mut state: OpState, kept: &[bool]) {
    let only_kept = |values: Values<'_>| -> ValueList {
        values
            .ids()
            .zip(kept)
            .filter(|(_, kept)| **kept)
            .map(|(value, _)| value)
            .collect()
    };
    let results = only_kept(b.op(op).results());
    state.results = results.iter().map(|result| b.ty(*result)).collect();
    for region in b.op(op).regions().ids().collect::<Vec<_>>() {
        let exits = b
            .region(region)
            .blocks()
            .filter_map(Block::last)
            .filter(|op| op.is::<YieldOp>());
        for (exit, values) in exits
            .map(|exit| (exit.id(), only_kept(exit.operands())))
            .collect::<Vec<_>>()
        {
            b.set_operands(exit, &values);
        }
        let new = b.add_region(&mut state);
        b.move_blocks(region, new, None);
    }
    let new = b.create(state);
    for (old, new) in results.into_iter().zip(b.op(new).results().id_list()) {
        b.replace_uses(old, new);
    }
    b.erase_op(op);
}
