//! Arithmetic on constants, shared by the dialects that fold numbers.

mod elementwise;
mod integer;

pub(crate) use elementwise::{Constants, Number, filled, map, uniform, zip};
pub(crate) use integer::{Integer, resize};

use implir_ir::prelude::*;

/// The op that defines `value`, if it is an `O`.
pub(crate) fn defined_by<'a, O: TypedOp<'a>>(value: Value<'a>) -> Option<O> {
    value.defining_op()?.cast::<O>()
}

/// Builds an op that has one result and default attributes.
pub(crate) fn create(
    b: &mut Builder<'_>,
    def: &'static OpDef,
    operands: &[ValueId],
    ty: Type,
) -> ValueId {
    let mut state = b.state(def);
    state.operands.extend_from_slice(operands);
    state.results.push(ty);
    let op = b.create(state);
    b.op(op).result(0).id()
}

/// Replaces `op` with a new op of the same type, and returns that.
pub(crate) fn replace(
    b: &mut Builder<'_>,
    op: OpId,
    def: &'static OpDef,
    operands: &[ValueId],
) -> ValueId {
    let ty = b.op(op).result(0).ty();
    let value = create(b, def, operands, ty);
    b.replace_op(op, &[value]);
    value
}

/// `(x, c0, c1)` if `op` is `(x ∘ c0) ∘ c1` for its own operator and two scalar constants.
pub(crate) fn constant_chain(op: Op<'_>) -> Option<(ValueId, &'static ApInt, &'static ApInt)> {
    let outer = op.operand(1).constant()?.as_int()?;
    let inner = op
        .operand(0)
        .defining_op()
        .filter(|inner| inner.kind().id() == op.kind().id())?;
    Some((
        inner.operand(0).id(),
        inner.operand(1).constant()?.as_int()?,
        outer,
    ))
}

/// `number`, but a quiet NaN for a signalling one, as any arithmetic on it gives.
pub(crate) fn quiet(number: ApFloat) -> ApFloat {
    if number.is_nan() {
        number + number
    } else {
        number
    }
}
