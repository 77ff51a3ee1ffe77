//! Toy's folders and canonicalization patterns.

use implir::prelude::*;

use super::dialect::{CastOp, ConstantOp, ReshapeOp, StructConstantOp, TransposeOp};

/// Turns what a folder has computed into an op.
pub fn build_constant(b: &mut Builder, value: Attr, ty: Type) -> Option<ValueId> {
    match value.as_array() {
        Some(members) => Some(StructConstantOp::build(b, ty, members)),
        None => ty.is_tensor().then(|| ConstantOp::build(b, ty, value)),
    }
}

/// A cast or a reshape to the type that its input already has.
pub fn unchanged(op: Op) -> Option<Folded> {
    (op.operand(0).ty() == op.result(0).ty()).then(|| op.operand(0).into())
}

pub fn fold_reshape(op: ReshapeOp, constants: &[Option<Attr>]) -> Option<Folded> {
    unchanged(*op).or_else(|| Some(constants[0]?.as_dense()?.reshape(op.output().ty())?.into()))
}

/// `x`, if `op` is `f(f(x))`.
fn inner_input<'a, O: TypedOp<'a>>(op: Op<'a>) -> Option<ValueId> {
    let inner = op
        .operand(0)
        .defining_op()
        .filter(|inner| inner.is::<O>())?;
    Some(inner.operand(0).id())
}

/// `reshape(reshape(x))` is `reshape(x)`.
pub fn skip_inner_reshape(b: &mut Builder, op: OpId) -> bool {
    let input = inner_input::<ReshapeOp>(b.op(op));
    input.map(|input| b.set_operand(op, 0, input)).is_some()
}

/// `transpose(transpose(x))` is `x`. The cast folds away if it has the same type.
pub fn cancel_transposes(b: &mut Builder, op: OpId) -> bool {
    let Some(input) = inner_input::<TransposeOp>(b.op(op)) else {
        return false;
    };
    let cast = CastOp::build(b, b.op(op).result(0).ty(), input);
    b.replace_op(op, &[cast]);
    true
}
