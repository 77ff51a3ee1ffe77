//! Which casts are valid, and how they fold.

use std::cmp::Ordering;

use implir_ir::Rounding;
use implir_ir::prelude::*;

use super::{
    BitcastOp, ExtFOp, ExtSIOp, ExtUIOp, FPToSIOp, FPToUIOp, FastMath, IndexCastOp, IndexCastUIOp,
    SIToFPOp, ScalingExtFOp, ScalingTruncFOp, TruncFOp, TruncIOp, UIToFPOp,
};
use crate::numbers::{Constants, defined_by, map, replace, resize};

macro_rules! conversions {
    ($($($op:ident),*: $allowed:expr;)*) => {$($(
        impl<'a> CastOpInterfaceImpl<'a> for $op<'a> {
            fn can_convert(inputs: &[Type], outputs: &[Type]) -> bool {
                let allowed: fn(Type, Type) -> bool = $allowed;
                let ([from, ..], [to]) = (inputs, outputs) else { return false };
                have_compatible_shapes([*from, *to].into_iter())
                    && encoding(*from) == encoding(*to)
                    && allowed(from.element_or_self(), to.element_or_self())
            }
        }
    )*)*};
}

conversions! {
    ExtUIOp, ExtSIOp, ExtFOp, ScalingExtFOp: |from, to| from.bit_width() < to.bit_width();
    TruncIOp, TruncFOp, ScalingTruncFOp: |from, to| from.bit_width() > to.bit_width();
    BitcastOp: |from, to| from.bit_width() == to.bit_width();
    IndexCastOp, IndexCastUIOp: |from, to| from.is_index() != to.is_index();
    UIToFPOp, SIToFPOp: |from, to| from.is_integer() && to.is_float();
    FPToUIOp, FPToSIOp: |from, to| from.is_float() && to.is_integer();
}

fn encoding(ty: Type) -> Option<Attr> {
    ty.as_tensor()?.encoding
}

pub(super) fn verify(op: Op<'_>) -> Result {
    let dimensions = |value: Value<'_>| value.ty().as_tensor().map(|tensor| &tensor.shape[..]);
    if dimensions(op.operand(0)).unwrap_or(&[]) == dimensions(op.result(0)).unwrap_or(&[]) {
        return Ok(());
    }
    Err(op.error("failed to verify that input and output have the same tensor dimensions"))
}

/// The width of the elements of a value. An `index` has 64 bits.
fn width(value: Value<'_>) -> u32 {
    value.ty().element_or_self().constant_width().unwrap_or(0)
}

pub(super) fn fold_resize(op: Op<'_>, constants: &Constants, signed: bool) -> Option<Folded> {
    let (input, output) = (op.operand(0), op.result(0));
    // A round trip through a type that is at least as wide loses nothing.
    if let Some(first) = input.defining_op()
        && (is_extension(first) || first.is::<IndexCastOp>() || first.is::<IndexCastUIOp>())
        && first.operand(0).ty() == output.ty()
        && width(input) >= width(output)
    {
        return Some(first.operand(0).into());
    }
    Some(
        map(output.ty(), constants[0], |a| {
            Some(resize(&a, width(output), signed))
        })?
        .into(),
    )
}

pub(super) fn fold_bitcast(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    let (input, ty) = (op.operand(0), op.result(0).ty());
    let earlier = defined_by::<BitcastOp>(input).map(|first| first.r#in());
    if let Some(same) = std::iter::once(input)
        .chain(earlier)
        .find(|value| value.ty() == ty)
    {
        return Some(same.into());
    }
    let bits = if input.ty().element_or_self().is_float() {
        let integers = ty.with_element(Type::integer(width(input)));
        constants[0].and_then(|constant| {
            let bits = |a: ApFloat| Some(ApInt::from_big(width(input), a.bits().into()));
            map(integers, Some(constant), bits)
        })
    } else {
        constants[0]
    };
    let folded = match ty.element_or_self().as_float() {
        Some(format) => map(ty, bits, |a: ApInt| {
            Some(ApFloat::from_bits(format, a.unsigned().try_into().ok()?))
        }),
        None => map(ty, bits, |a: ApInt| Some(a)),
    };
    folded.map(Folded::from)
}

/// Converts a constant only if nothing is lost, so the rounding mode does not matter.
fn convert_exactly(op: Op<'_>, constants: &Constants) -> Option<Folded> {
    let ty = op.result(0).ty();
    let format = ty.element_or_self().as_float()?;
    let convert = |number: ApFloat| {
        let (converted, exact) = number.convert_rounding(format, Rounding::NearestEven);
        exact.then_some(converted)
    };
    map(ty, constants[0], convert).map(Folded::from)
}

pub(super) fn fold_widen_float(op: ExtFOp<'_>, constants: &Constants) -> Option<Folded> {
    let contracts = |flags: Option<FastMath>| flags.is_some_and(|f| f.contains(FastMath::CONTRACT));
    match defined_by::<TruncFOp>(op.r#in()) {
        Some(first) if contracts(first.fastmath()) && contracts(op.fastmath()) => {
            (first.r#in().ty() == op.out().ty()).then(|| first.r#in().into())
        }
        _ => convert_exactly(*op, constants),
    }
}

/// The float that `value` is an exact widening of.
fn widened_float(value: Value<'_>) -> Option<Value<'_>> {
    let source = defined_by::<ExtFOp>(value)?.r#in();
    let format = |value: Value<'_>| value.ty().element_or_self().as_float();
    let (narrow, wide) = (format(source)?, format(value)?);
    let holds_all =
        narrow.precision() <= wide.precision() && narrow.exponent_width() <= wide.exponent_width();
    holds_all.then_some(source)
}

pub(super) fn fold_narrow_float(op: TruncFOp<'_>, constants: &Constants) -> Option<Folded> {
    match widened_float(op.r#in()) {
        Some(source) => (source.ty() == op.out().ty()).then(|| source.into()),
        None => convert_exactly(*op, constants),
    }
}

/// Rounds a float that was widened first straight from its own type.
pub(super) fn skip_widening(b: &mut Builder<'_>, op: OpId) -> bool {
    let (input, output) = (b.op(op).operand(0), b.op(op).result(0));
    let source = widened_float(input).filter(|&source| width(source) > width(output));
    let Some(source) = source.map(Value::id) else {
        return false;
    };
    b.set_operand(op, 0, source);
    true
}

pub(super) fn fold_to_float(op: Op<'_>, constants: &Constants, signed: bool) -> Option<Folded> {
    let ty = op.result(0).ty();
    let format = ty.element_or_self().as_float()?;
    Some(
        map(ty, constants[0], |a| {
            Some(ApFloat::from_int(format, &a, signed))
        })?
        .into(),
    )
}

pub(super) fn fold_to_integer(op: Op<'_>, constants: &Constants, signed: bool) -> Option<Folded> {
    let output = op.result(0);
    Some(
        map(output.ty(), constants[0], |a: ApFloat| {
            a.to_int(width(output), signed)
        })?
        .into(),
    )
}

fn is_extension(op: Op<'_>) -> bool {
    op.is::<ExtSIOp>() || op.is::<ExtUIOp>()
}

/// The op that extends both operands of `op` from one type, and what it extends.
pub(super) fn extended_operands(op: Op<'_>) -> Option<(&'static OpDef, [ValueId; 2])> {
    let lhs = op
        .operand(0)
        .defining_op()
        .filter(|&lhs| is_extension(lhs))?;
    let rhs = op
        .operand(1)
        .defining_op()
        .filter(|rhs| rhs.kind().id() == lhs.kind().id())?;
    let (def, lhs, rhs) = (lhs.kind().def()?, lhs.operand(0), rhs.operand(0));
    (lhs.ty() == rhs.ty()).then_some((def, [lhs.id(), rhs.id()]))
}

/// Makes one cast of two in a row.
pub(super) fn skip_step(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some((def, source)) = merged(b.op(op)) else {
        return false;
    };
    replace(b, op, def, &[source]);
    true
}

fn merged(second: Op<'_>) -> Option<(&'static OpDef, ValueId)> {
    let first = second.operand(0).defining_op()?;
    let source = first.operands().get(0)?;
    let like = if second.is::<IndexCastOp>() {
        first.is::<ExtSIOp>().then_some(second)?
    } else if second.is::<IndexCastUIOp>() {
        first.is::<ExtUIOp>().then_some(second)?
    } else if first.kind().id() == second.kind().id() {
        second
    } else if second.is::<ExtSIOp>() {
        first.is::<ExtUIOp>().then_some(first)?
    } else if second.is::<TruncIOp>() && is_extension(first) {
        match width(source).cmp(&width(second.result(0))) {
            Ordering::Less => first,
            Ordering::Equal => return None,
            Ordering::Greater => second,
        }
    } else {
        return None;
    };
    Some((like.kind().def()?, source.id()))
}
