//! Folders of the functions whose results are exactly specified.

use implir_ir::Rounding;
use implir_ir::prelude::*;

use crate::numbers::{Constants, Number, map, quiet, zip};

pub(super) fn unary<A: Number, R: Number>(
    op: Op<'_>,
    constants: &Constants,
    f: impl Fn(A) -> R,
) -> Option<Folded> {
    map(op.result(0).ty(), constants[0], |a| Some(f(a))).map(Folded::from)
}

pub(super) fn count(op: Op<'_>, constants: &Constants, f: fn(&ApInt) -> u32) -> Option<Folded> {
    unary(op, constants, |a: ApInt| {
        ApInt::new(a.width(), f(&a).into())
    })
}

pub(super) fn test(op: Op<'_>, constants: &Constants, f: fn(ApFloat) -> bool) -> Option<Folded> {
    unary(op, constants, |a| ApInt::new(1, f(a).into()))
}

pub(super) fn round(op: Op<'_>, constants: &Constants, rounding: Rounding) -> Option<Folded> {
    unary(op, constants, |a: ApFloat| {
        quiet(a).round_to_integral(rounding)
    })
}

pub(super) fn copy_sign(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    let copy = |a: ApFloat, b: ApFloat| Some(a.with_sign(b.is_negative()));
    zip(op.result(0).ty(), constants[0], constants[1], copy).map(Folded::from)
}

/// IEEE 754 fixes the root in `f64`, and rounding that again to `f32` gives the right one too.
pub(super) fn square_root(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    let root = |a: ApFloat| {
        if a.is_negative() || !matches!(a.format(), FloatFormat::F32 | FloatFormat::F64) {
            return None;
        }
        // The payload of a NaN is not left to the machine.
        Some(if a.is_nan() {
            quiet(a)
        } else {
            ApFloat::from_f64(a.format(), a.to_f64().sqrt())
        })
    };
    map(op.result(0).ty(), constants[0], root).map(Folded::from)
}

pub(super) fn power(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    zip(
        op.result(0).ty(),
        constants[0],
        constants[1],
        wrapping_power,
    )
    .map(Folded::from)
}

/// A negative power is rounded toward zero. An exponent beyond 64 bits is not worth the time.
fn wrapping_power(base: ApInt, exponent: ApInt) -> Option<ApInt> {
    let (exponent, one) = (exponent.to_i64()?, ApInt::new(base.width(), 1));
    let base = if exponent < 0 {
        one.div_signed(&base)?
    } else {
        base
    };
    let magnitude = exponent.unsigned_abs();
    Some(
        (0..u64::BITS - magnitude.leading_zeros())
            .rev()
            .fold(one, |power, bit| {
                let square = power.mul(&power);
                if magnitude >> bit & 1 == 1 {
                    square.mul(&base)
                } else {
                    square
                }
            }),
    )
}
