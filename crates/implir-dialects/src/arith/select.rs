//! `arith.select`.

use implir_ir::prelude::*;

use super::integer::complemented;
use super::{CmpIOp, CmpIPredicate, ConstantOp, ExtUIOp, SelectOp, XOrIOp, bool_like};
use crate::numbers::{Constants, defined_by, replace, uniform};
use crate::ub::is_poison;

pub(super) fn parse(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let start = p.offset();
    let operands = p.operands()?;
    if operands.len() != 3 {
        return Err(p.error_at(start, "expected 3 operands"));
    }
    p.attr_dict(state)?;
    let first = p.colon_type()?;
    let (condition, ty) = if p.eat(",") {
        (first, p.ty()?)
    } else {
        (Type::I1, first)
    };
    state.results.push(ty);
    p.add_operands(state, &operands, &[condition, ty, ty])
}

pub(super) fn print(p: &mut OpPrinter<'_>, op: SelectOp<'_>) {
    p.text(" ");
    p.values(op.operands());
    p.attr_dict(op, &[]);
    p.text(" : ");
    let condition = Some(op.condition().ty()).filter(|ty| ty.is_shaped());
    p.types(condition.into_iter().chain([op.result().ty()]));
}

pub(super) fn verify(op: SelectOp<'_>) -> Result {
    let (condition, ty) = (op.condition().ty(), op.result().ty());
    if condition == Type::I1 || condition == bool_like(ty) {
        Ok(())
    } else if condition.shape() != ty.shape() {
        Err(op.error("failed to verify that condition is signless i1 or has matching shape"))
    } else {
        Err(op.error(format_args!(
            "expected condition type to have the same shape as the result type, expected '{}', \
             but got '{condition}'",
            bool_like(ty)
        )))
    }
}

pub(super) fn fold(op: SelectOp<'_>, constants: &Constants) -> Option<Folded> {
    let (condition, if_true, if_false) = (op.condition(), op.true_value(), op.false_value());
    let [decided, true_number, false_number] = [0, 1, 2].map(|at| uniform::<ApInt>(constants[at]));
    if let Some(decided) = decided {
        return Some(if decided.is_zero() { if_false } else { if_true }.into());
    } else if if_true == if_false || is_poison(constants[1]) {
        return Some(if_false.into());
    } else if is_poison(constants[2]) {
        return Some(if_true.into());
    } else if condition.ty() == op.result().ty()
        && true_number
            .zip(false_number)
            .is_some_and(|(a, b)| a.is_one() && b.is_zero())
    {
        return Some(condition.into());
    }
    if let Some(compare) = defined_by::<CmpIOp>(condition)
        && [[if_true, if_false], [if_false, if_true]].contains(&[compare.lhs(), compare.rhs()])
    {
        return match compare.predicate() {
            CmpIPredicate::Eq => Some(if_false.into()),
            CmpIPredicate::Ne => Some(if_true.into()),
            _ => None,
        };
    }
    let [mask, if_true, if_false] = [0, 1, 2].map(|at| constants[at].and_then(Attr::as_dense));
    let pairs = if_true?.iter().zip(if_false?.iter());
    let picked = mask?
        .ints()?
        .zip(pairs)
        .map(|(bit, (a, b))| if bit.is_zero() { b } else { a });
    Some(Attr::dense(op.result().ty(), picked).into())
}

/// Looks through a negated condition, and through a choice that the same condition has made.
pub(super) fn simplify_operands(b: &mut Builder<'_>, op: OpId) -> bool {
    let [condition, if_true, if_false] = [0, 1, 2].map(|at| b.op(op).operand(at));
    let same_choice =
        |value| defined_by::<SelectOp>(value).filter(|op| op.condition() == condition);
    let operands =
        if let Some(positive) = complemented(condition).filter(|c| c.ty() == condition.ty()) {
            [positive, if_false, if_true]
        } else if let Some(inner) = same_choice(if_true) {
            [condition, inner.true_value(), if_false]
        } else if let Some(inner) = same_choice(if_false) {
            [condition, if_true, inner.false_value()]
        } else {
            return false;
        };
    let operands = operands.map(Value::id);
    b.set_operands(op, &operands);
    true
}

/// A choice between 1 and 0 is the condition or its negation, extended.
pub(super) fn to_arithmetic(b: &mut Builder<'_>, op: OpId) -> bool {
    let (select, number) = (b.op(op), |at| {
        b.op(op).operand(at).constant()?.as_int()?.to_u64()
    });
    let (mut condition, ty) = (select.operand(0).id(), select.result(0).ty());
    let negate = match (number(1), number(2)) {
        (Some(1), Some(0)) if ty.is_signless_integer() => false,
        (Some(0), Some(1)) if ty.is_signless_integer() => true,
        _ => return false,
    };
    if negate {
        let all_ones = ConstantOp::bool(b, true);
        condition = XOrIOp::build(b, condition, all_ones);
    }
    if ty == Type::I1 {
        b.replace_op(op, &[condition]);
    } else {
        replace(b, op, ExtUIOp::DEF, &[condition]);
    }
    true
}
