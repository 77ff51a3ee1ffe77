//! Folders and rewrites of the float ops. Only flags permit a change of NaNs or signed zeros.

use std::ops::{Add, Div, Mul, Rem, Sub};

use implir_ir::prelude::*;

use super::{FastMath, MulFOp, NegFOp};
use crate::numbers::{Constants, defined_by, map, quiet, uniform, zip};

/// Folds constants with `apply`, and `x ∘ c` to `x` where `c` is neutral.
fn fold(
    op: Op<'_>,
    constants: &Constants,
    apply: impl Fn(ApFloat, ApFloat) -> ApFloat,
    is_neutral: fn(ApFloat) -> bool,
) -> Option<Folded> {
    if uniform(constants[1]).is_some_and(is_neutral) {
        return stand_in(op, op.operand(0));
    }
    Some(
        zip(op.result(0).ty(), constants[0], constants[1], |a, b| {
            Some(apply(a, b))
        })?
        .into(),
    )
}

/// As [`fold`], for an op that gives one of its operands. A signalling NaN is never passed over.
fn fold_choice(
    op: Op<'_>,
    constants: &Constants,
    choose: fn(ApFloat, ApFloat) -> ApFloat,
    is_neutral: fn(ApFloat) -> bool,
) -> Option<Folded> {
    if op.operand(0) == op.operand(1) {
        return stand_in(op, op.operand(0));
    }
    let apply = |a, b| {
        let signalling = [a, b].into_iter().find(|&number| quiet(number) != number);
        let chosen = choose(a, b);
        quiet(signalling.filter(|_| !chosen.is_nan()).unwrap_or(chosen))
    };
    fold(op, constants, apply, is_neutral)
}

/// `value` as the result of `op`, unless one has a dynamic size where the other has a static one.
fn stand_in(op: Op<'_>, value: Value<'_>) -> Option<Folded> {
    (value.ty() == op.result(0).ty()).then(|| value.into())
}

fn is_one(number: ApFloat) -> bool {
    number == ApFloat::from_f64(number.format(), 1.0)
}

pub(super) fn fold_negate(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    match defined_by::<NegFOp>(op.operand(0)) {
        Some(inner) => stand_in(op, inner.operand()),
        None => Some(map(op.result(0).ty(), constants[0], |a: ApFloat| Some(-a))?.into()),
    }
}

pub(super) fn fold_add(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    fold(op, constants, ApFloat::add, |rhs| {
        rhs.is_zero() && rhs.is_negative()
    })
}

pub(super) fn fold_subtract(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    fold(op, constants, ApFloat::sub, |rhs| {
        rhs.is_zero() && !rhs.is_negative()
    })
}

pub(super) fn fold_multiply(op: MulFOp<'_>, constants: &Constants) -> Option<Folded> {
    if uniform(constants[1]).is_some_and(ApFloat::is_zero)
        && op.fastmath().contains(FastMath::NNAN | FastMath::NSZ)
    {
        return stand_in(*op, op.rhs());
    }
    fold(*op, constants, ApFloat::mul, is_one)
}

pub(super) fn fold_divide(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    fold(op, constants, ApFloat::div, is_one)
}

pub(super) fn fold_remainder(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    fold(op, constants, ApFloat::rem, |_| false)
}

pub(super) fn fold_maximum(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    fold_choice(op, constants, ApFloat::maximum, |rhs| {
        rhs.is_infinite() && rhs.is_negative()
    })
}

pub(super) fn fold_minimum(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    fold_choice(op, constants, ApFloat::minimum, |rhs| {
        rhs.is_infinite() && !rhs.is_negative()
    })
}

pub(super) fn fold_max_num(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    fold_choice(op, constants, ApFloat::max_num, ApFloat::is_nan)
}

pub(super) fn fold_min_num(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    fold_choice(op, constants, ApFloat::min_num, ApFloat::is_nan)
}

/// `-x ∘ -y` is `x ∘ y` for a product or a quotient.
pub(super) fn cancel_signs(b: &mut Builder<'_>, op: OpId) -> bool {
    let negated = |index| {
        Some(
            defined_by::<NegFOp>(b.op(op).operand(index))?
                .operand()
                .id(),
        )
    };
    let Some((lhs, rhs)) = negated(0).zip(negated(1)) else {
        return false;
    };
    b.set_operands(op, &[lhs, rhs]);
    true
}
