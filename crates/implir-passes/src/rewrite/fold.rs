//! Folding one op, by its own folder and by its traits.

use implir_ir::prelude::*;
use smallvec::SmallVec;

use super::constants::ConstantPool;
use crate::behaviour::may_converge;

/// Replaces `op` if it folds, or puts its operands in canonical order. Says whether it did either.
#[inline]
pub(super) fn fold(ir: &mut Ir, op: OpId, pool: &mut ConstantPool) -> bool {
    let view = ir.op(op);
    let hook = view.kind().def().and_then(|def| def.hooks.fold);
    let mut folded = None;
    if hook.is_some() || view.has_trait::<Commutative>() {
        let mut constants = SmallVec::<[Option<Attr>; 4]>::new();
        for operand in view.operands().iter() {
            constants.push(operand.constant());
        }
        if view.has_trait::<Commutative>() && !constants.is_sorted_by_key(Option::is_some) {
            let mut operands: SmallVec<[_; 4]> = view.operands().ids().zip(constants).collect();
            operands.sort_by_key(|(_, constant)| constant.is_some());
            ir.set_operands(
                op,
                &operands
                    .iter()
                    .map(|(value, _)| *value)
                    .collect::<ValueList>(),
            );
            return true;
        }
        folded = hook.and_then(|hook| hook(view, &constants));
    }
    folded
        .or_else(|| by_traits(view).map(Folded::from))
        .is_some_and(|folded| replace(ir, op, &folded, pool))
}

#[inline]
fn by_traits(op: Op<'_>) -> Option<Value<'_>> {
    let inner = || {
        let inner = op.operand(0).defining_op()?;
        // In different blocks, two convergent ops may be run by different threads.
        if inner.parent_block() != op.parent_block() && may_converge(op) {
            return None;
        }
        (inner.kind().id() == op.kind().id() && inner.properties() == op.properties())
            .then_some(inner)
    };
    if op.has_trait::<Involution>() {
        inner().map(|inner| inner.operand(0))
    } else if !op.has_trait::<Idempotent>() {
        None
    } else if op.operands().len() == 1 {
        inner().map(|inner| inner.result(0))
    } else {
        (op.operand(0) == op.operand(1)).then(|| op.operand(0))
    }
}

fn replace(ir: &mut Ir, op: OpId, folded: &[FoldResult], pool: &mut ConstantPool) -> bool {
    let view = ir.op(op);
    let fits = |(result, new): (Value<'_>, &FoldResult)| match new {
        FoldResult::Constant(_) => true,
        FoldResult::Value(new) => {
            let new = ir.value(*new);
            // In a graph or in unreachable code, an op may be computed from itself.
            new.ty() == result.ty()
                && new.defining_op() != Some(view)
                && (!(view.has_regions() || result.feeds_affine_op())
                    || result.may_be_replaced_by(new))
        }
    };
    if folded.is_empty()
        || folded.len() != view.results().len()
        || !view.results().iter().zip(folded).all(fits)
    {
        return false;
    }
    let types = view.results().type_list();
    // If a later constant cannot be made, the driver erases the earlier ones as dead.
    let values = folded.iter().zip(types).map(|(new, ty)| match *new {
        FoldResult::Value(value) => Some(value),
        FoldResult::Constant(value) => pool.get(ir, op, value, ty),
    });
    let Some(values) = values.collect::<Option<ValueList>>() else {
        return false;
    };
    ir.replace_op(op, &values);
    true
}
