//! Canonicalization patterns of the integer ops.

use implir_ir::prelude::*;

use super::integer::repeated;
use super::{AddIOp, AddUIExtendedOp, ConstantOp, MulIOp, Overflow, SubIOp, cast};
use crate::numbers::{Integer, constant_chain, create, defined_by, replace, uniform};

/// A scalar op that computes `constant + variable` or `constant - variable`.
struct Offset<'a> {
    variable: Value<'a>,
    negated: bool,
    constant: ApInt,
    /// Whether it is written `variable - c`.
    subtracts: bool,
}

impl<'a> Offset<'a> {
    fn of(op: Op<'a>) -> Option<Self> {
        let subtracts = op.is::<SubIOp>();
        if !subtracts && !op.is::<AddIOp>() {
            return None;
        }
        let constant = |at| op.operand(at).constant()?.as_int();
        if let Some(constant) = constant(1) {
            let constant = if subtracts {
                constant.neg()
            } else {
                constant.clone()
            };
            return Some(Offset {
                variable: op.operand(0),
                negated: false,
                constant,
                subtracts,
            });
        }
        let constant = constant(0)?.clone();
        Some(Offset {
            variable: op.operand(1),
            negated: subtracts,
            constant,
            subtracts: false,
        })
    }
}

/// Makes one op of two that each add or subtract a constant.
pub(super) fn merge_offsets(b: &mut Builder<'_>, op: OpId) -> bool {
    if b.op(op).is::<AddIOp>() && merge_constants(b, op, Integer::Add) {
        return true;
    }
    let Some(outer) = Offset::of(b.op(op)) else {
        return false;
    };
    let Some(inner) = outer.variable.defining_op().and_then(Offset::of) else {
        return false;
    };
    let carried = if outer.negated {
        inner.constant.neg()
    } else {
        inner.constant
    };
    let (sum, variable) = (outer.constant.add(&carried), inner.variable.id());
    let (negated, subtracts) = (
        outer.negated != inner.negated,
        outer.subtracts && inner.subtracts,
    );
    let constant = Attr::from_int(b.ty(variable), if subtracts { sum.neg() } else { sum });
    let constant = ConstantOp::build(b, constant);
    let def = if negated || subtracts {
        SubIOp::DEF
    } else {
        AddIOp::DEF
    };
    replace(
        b,
        op,
        def,
        &if negated {
            [constant, variable]
        } else {
            [variable, constant]
        },
    );
    true
}

/// `(x * c0) * c1` becomes `x * c2`.
pub(super) fn merge_factors(b: &mut Builder<'_>, op: OpId) -> bool {
    merge_constants(b, op, Integer::Mul)
}

/// `(x ∘ c0) ∘ c1` becomes `x ∘ c2`. Shared flags stay, but `nsw` only if `c2` did not wrap.
fn merge_constants(b: &mut Builder<'_>, op: OpId, operator: Integer) -> bool {
    let Some((variable, first, second)) = constant_chain(b.op(op)) else {
        return false;
    };
    let at_width =
        |width| operator.apply(&first.resize_signed(width), &second.resize_signed(width));
    let Some(merged) = at_width(first.width()) else {
        return false;
    };
    let flags = |op: Option<Op<'_>>| op?.property(0).and_then(Overflow::decode);
    let both = [
        flags(Some(b.op(op))),
        flags(b.op(op).operand(0).defining_op()),
    ];
    let shared = |flag| {
        both.iter()
            .all(|flags| flags.is_some_and(|flags| flags.contains(flag)))
    };
    let mut kept = if shared(Overflow::NUW) {
        Overflow::NUW
    } else {
        Overflow::NONE
    };
    let wide = 2 * first.width();
    if shared(Overflow::NSW) && at_width(wide) == Some(merged.resize_signed(wide)) {
        kept = kept | Overflow::NSW;
    }
    let merged = Attr::from_int(b.ty(variable), merged);
    let merged = ConstantOp::build(b, merged);
    b.set_operands(op, &[variable, merged]);
    b.set_property(op, 0, Some(kept.into()));
    true
}

/// `x + y * -1` becomes `x - y`.
pub(super) fn subtract_negated(b: &mut Builder<'_>, op: OpId) -> bool {
    let difference = [(0, 1), (1, 0)].into_iter().find_map(|(kept, negated)| {
        let product = defined_by::<MulIOp>(b.op(op).operand(negated))?;
        let negates = uniform::<ApInt>(product.rhs().constant())?.is_all_ones();
        negates.then(|| [b.op(op).operand(kept).id(), product.lhs().id()])
    });
    difference
        .map(|operands| replace(b, op, SubIOp::DEF, &operands))
        .is_some()
}

/// `(x - y) - x` becomes `0 - y`.
pub(super) fn cancel_minuend(b: &mut Builder<'_>, op: OpId) -> bool {
    let outer = b.op(op);
    let inner = defined_by::<SubIOp>(outer.operand(0)).filter(|sub| sub.lhs() == outer.operand(1));
    let Some(negated) = inner.map(|inner| inner.rhs().id()) else {
        return false;
    };
    let Some(zero) = repeated(b.ty(negated), 0) else {
        return false;
    };
    let zero = ConstantOp::build(b, zero);
    replace(b, op, SubIOp::DEF, &[zero, negated]);
    true
}

/// `ext(x) ∘ ext(y)` becomes `ext(x ∘ y)` for a bitwise operator.
pub(super) fn narrow_bitwise(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some((extension, operands)) = cast::extended_operands(b.op(op)) else {
        return false;
    };
    let Some(operator) = b.op(op).kind().def() else {
        return false;
    };
    let (ty, wide) = (b.ty(operands[0]), b.op(op).result(0).ty());
    if ty.shape() != wide.shape() {
        return false;
    }
    let narrow = create(b, operator, &operands, ty);
    replace(b, op, extension, &[narrow]);
    true
}

/// An extended sum or product whose second result is unused becomes a plain one.
pub(super) fn drop_unused_half(b: &mut Builder<'_>, op: OpId) -> bool {
    let extended = b.op(op);
    if !extended.result(1).is_unused() {
        return false;
    }
    let def = if extended.is::<AddUIExtendedOp>() {
        AddIOp::DEF
    } else {
        MulIOp::DEF
    };
    let (operands, low) = (extended.operands().id_list(), extended.result(0).id());
    let ty = b.ty(low);
    let plain = create(b, def, &operands, ty);
    b.replace_uses(low, plain);
    b.erase_op(op);
    true
}
