//! Affine expressions as `arith` ops.

use implir_ir::prelude::*;
use implir_ir::{AffineKind, AffineOp};

use crate::arith::{
    AddIOp, CmpIOp, CmpIPredicate, ConstantOp, DivSIOp, MulIOp, Overflow, RemSIOp, SelectOp, SubIOp,
};

/// Computes `expr` of `inputs`, which are `dims` dimensions and then the symbols.
pub(super) fn expression(
    b: &mut Builder<'_>,
    expr: AffineExpr,
    dims: u32,
    inputs: &[ValueId],
) -> ValueId {
    expr.reduce(|part, operands| match (part.kind(), operands) {
        (AffineKind::Dim(position), _) => inputs[position as usize],
        (AffineKind::Symbol(position), _) => inputs[(dims + position) as usize],
        (AffineKind::Constant(number), _) => ConstantOp::index(b, number),
        (AffineKind::Binary(op, ..), operands) => {
            let (lhs, rhs) = operands.expect("an operator has operands");
            binary(b, op, lhs, rhs)
        }
    })
}

/// Computes each result of `map`.
pub(super) fn map(b: &mut Builder<'_>, map: &AffineMap, inputs: &[ValueId]) -> ValueList {
    let results = map.results.iter();
    results
        .map(|expr| expression(b, *expr, map.dims, inputs))
        .collect()
}

/// Exact for any dividend, since no step that counts can overflow. A divisor is positive.
pub(super) fn binary(b: &mut Builder<'_>, op: AffineOp, lhs: ValueId, rhs: ValueId) -> ValueId {
    match op {
        AffineOp::Add => AddIOp::build(b, lhs, rhs),
        AffineOp::Mul => {
            let mut state = MulIOp::state(b, lhs, rhs);
            state.set_attr("overflowFlags", Overflow::NSW.into());
            let product = b.create(state);
            b.op(product).result(0).id()
        }
        AffineOp::Mod => {
            let remainder = RemSIOp::build(b, lhs, rhs);
            let zero = ConstantOp::index(b, 0);
            let is_negative = CmpIOp::build(b, remainder, zero, CmpIPredicate::Slt);
            let raised = AddIOp::build(b, remainder, rhs);
            SelectOp::build(b, is_negative, raised, remainder)
        }
        // `-1 - x` mirrors a negative number to where division rounds the right way.
        AffineOp::FloorDiv => {
            let (zero, minus_one) = (ConstantOp::index(b, 0), ConstantOp::index(b, -1));
            let is_negative = CmpIOp::build(b, lhs, zero, CmpIPredicate::Slt);
            let mirror = |b: &mut Builder<'_>, value| {
                let mirrored = SubIOp::build(b, minus_one, value);
                SelectOp::build(b, is_negative, mirrored, value)
            };
            let dividend = mirror(b, lhs);
            let quotient = DivSIOp::build(b, dividend, rhs);
            mirror(b, quotient)
        }
        // Division already rounds up where the dividend is not positive.
        AffineOp::CeilDiv => {
            let (zero, one) = (ConstantOp::index(b, 0), ConstantOp::index(b, 1));
            let is_positive = CmpIOp::build(b, lhs, zero, CmpIPredicate::Sgt);
            let shift = SelectOp::build(b, is_positive, one, zero);
            let dividend = SubIOp::build(b, lhs, shift);
            let quotient = DivSIOp::build(b, dividend, rhs);
            AddIOp::build(b, quotient, shift)
        }
    }
}

/// Computes the items of a list in which [`DYNAMIC`] stands for the next of `values`.
pub(super) fn index_list(
    b: &mut Builder<'_>,
    numbers: &[i64],
    values: &mut &[ValueId],
) -> ValueList {
    let item = |&number| match number {
        DYNAMIC => *values
            .split_off_first()
            .expect("each dynamic item has a value"),
        _ => ConstantOp::index(b, number),
    };
    numbers.iter().map(item).collect()
}
