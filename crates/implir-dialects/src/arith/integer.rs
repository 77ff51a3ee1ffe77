//! Folders, speculation and result names of the integer ops.

use implir_ir::prelude::*;

use super::{
    AddIOp, AddUIExtendedOp, AndIOp, CeilDivSIOp, CeilDivUIOp, DivSIOp, DivUIOp, MulIOp, Overflow,
    SubIOp, XOrIOp,
};
use crate::numbers::{Constants, Integer, defined_by, filled, resize, uniform, zip};

macro_rules! speculate_divisions {
    ($($op:ident if $is_safe:expr;)*) => {$(
        impl<'a> ConditionallySpeculatableImpl<'a> for $op<'a> {
            fn may_speculate(self) -> bool {
                all_elements(self.rhs(), $is_safe)
            }
        }
    )*};
}

speculate_divisions! {
    DivUIOp if |divisor| !divisor.is_zero();
    CeilDivUIOp if |divisor| !divisor.is_zero();
    DivSIOp if |divisor| !divisor.is_zero() && !divisor.is_all_ones();
    CeilDivSIOp if |divisor| !divisor.is_zero() && !divisor.is_all_ones();
}

fn all_elements(value: Value<'_>, test: fn(ApInt) -> bool) -> bool {
    let constant = value.constant();
    let each = || Some(constant?.as_dense()?.ints()?.all(test));
    uniform(constant).map(test).or_else(each).unwrap_or(false)
}

/// The constant of type `ty` whose every element is `value`.
pub(super) fn repeated(ty: Type, value: i64) -> Option<Attr> {
    filled(ty, ApInt::new(64, value))
}

/// `x`, if `value` is `x` with every bit flipped.
pub(super) fn complemented(value: Value<'_>) -> Option<Value<'_>> {
    let flip = defined_by::<XOrIOp>(value)?;
    uniform::<ApInt>(flip.rhs().constant())?
        .is_all_ones()
        .then(|| flip.lhs())
}

pub(super) fn fold(op: Op<'_>, constants: &Constants, operator: Integer) -> Option<Folded> {
    let (lhs, rhs, ty) = (op.operand(0), op.operand(1), op.result(0).ty());
    // Operands of static and dynamic shapes may be mixed, and cannot stand in for each other.
    if rhs.ty() != ty {
        return None;
    }
    // A caller that only supposes the constants cannot move one to the right first.
    let (other, constant) = match constants[1] {
        None if op.has_trait::<Commutative>() => (rhs, constants[0]),
        constant => (lhs, constant),
    };
    if let Some(constant) = uniform::<ApInt>(constant) {
        if operator.is_neutral(&constant) {
            return Some(other.into());
        } else if let Some(result) = operator.decided_by(&constant) {
            return Some(filled(ty, result)?.into());
        }
    }
    if lhs == rhs && operator.is_idempotent() {
        return Some(lhs.into());
    } else if lhs == rhs && operator.cancels_itself() {
        return Some(repeated(ty, 0)?.into());
    }
    let computed = zip(ty, constants[0], constants[1], |a, b| {
        operator.apply(&a, &b)
    });
    if let Some(result) = computed {
        return Some(result.into());
    }
    let either_way = |rule: fn(Value<'_>, Value<'_>, Integer) -> Option<FoldResult>| {
        let mirrored = || {
            op.has_trait::<Commutative>()
                .then(|| rule(rhs, lhs, operator))?
        };
        rule(lhs, rhs, operator).or_else(mirrored)
    };
    either_way(undo).map(Folded::from)
}

/// What `lhs ∘ rhs` is, judging by how the two were computed.
fn undo(lhs: Value<'_>, rhs: Value<'_>, operator: Integer) -> Option<FoldResult> {
    // The operand of a commutative op that is not `rhs`, if `rhs` is one.
    fn other<'a>(op: Op<'a>, rhs: Value<'_>) -> Option<Value<'a>> {
        let at = op
            .operands()
            .ids()
            .position(|operand| operand == rhs.id())?;
        Some(op.operand(1 - at))
    }
    let factor = |flag| {
        let product = defined_by::<MulIOp>(lhs)?;
        other(*product, rhs).filter(|_| product.overflow_flags().contains(flag))
    };
    let value = match operator {
        Integer::Add => defined_by::<SubIOp>(lhs)
            .filter(|sub| sub.rhs().id() == rhs.id())?
            .lhs()
            .id(),
        Integer::Sub => match defined_by::<SubIOp>(rhs).filter(|sub| sub.lhs().id() == lhs.id()) {
            Some(sub) => sub.rhs().id(),
            None => other(*defined_by::<AddIOp>(lhs)?, rhs)?.id(),
        },
        Integer::Xor => other(*defined_by::<XOrIOp>(lhs)?, rhs)?.id(),
        Integer::DivS => factor(Overflow::NSW)?.id(),
        Integer::DivU => factor(Overflow::NUW)?.id(),
        Integer::And | Integer::Or if complemented(lhs).map(Value::id) == Some(rhs.id()) => {
            return Some(repeated(lhs.ty(), -i64::from(operator == Integer::Or))?.into());
        }
        Integer::And => other(*defined_by::<AndIOp>(lhs)?, rhs).map(|_| lhs.id())?,
        _ => return None,
    };
    (lhs.ir().ty(value) == lhs.ty()).then_some(FoldResult::Value(value))
}

pub(super) fn fold_sum_and_carry(op: AddUIExtendedOp<'_>, constants: &Constants) -> Option<Folded> {
    let (ty, carry_type) = (op.sum().ty(), op.overflow().ty());
    if uniform::<ApInt>(constants[1]).is_some_and(|rhs| rhs.is_zero()) {
        let results = [FoldResult::from(op.lhs()), repeated(carry_type, 0)?.into()];
        return Some(results.into_iter().collect());
    }
    let sum = zip(ty, constants[0], constants[1], |a, b| {
        Integer::Add.apply(&a, &b)
    })?;
    let carry = zip(carry_type, Some(sum), constants[0], |sum: ApInt, a| {
        Some(ApInt::new(1, sum.cmp_unsigned(&a).is_lt().into()))
    })?;
    Some([sum, carry].into_iter().collect())
}

pub(super) fn fold_wide_product(op: Op<'_>, constants: &Constants, signed: bool) -> Option<Folded> {
    let ty = op.result(0).ty();
    match uniform::<ApInt>(constants[1]) {
        Some(rhs) if rhs.is_zero() => return Some([constants[1]?; 2].into_iter().collect()),
        Some(rhs) if rhs.is_one() && !signed => {
            let results = [FoldResult::from(op.operand(0)), repeated(ty, 0)?.into()];
            return Some(results.into_iter().collect());
        }
        _ => {}
    }
    let low = zip(ty, constants[0], constants[1], |a, b| {
        Integer::Mul.apply(&a, &b)
    })?;
    let high = zip(ty, constants[0], constants[1], |a: ApInt, b: ApInt| {
        let widen = |number| resize(number, 2 * a.width(), signed);
        Some(
            widen(&a)
                .mul(&widen(&b))
                .shr_signed(a.width())
                .resize_signed(a.width()),
        )
    })?;
    Some([low, high].into_iter().collect())
}

/// Names each result after its field.
pub(crate) fn name_results(op: Op<'_>, namer: &mut Namer) {
    for (index, field) in op
        .kind()
        .def()
        .into_iter()
        .flat_map(|def| def.results)
        .enumerate()
    {
        namer.name(index, field.name);
    }
}

/// A constant multiple of the vector scale is called `c4_vscale`.
pub(super) fn name_scaled(op: MulIOp<'_>, namer: &mut Namer) {
    if !op.result().ty().is_index() {
        return;
    }
    for (factor, scale) in [(op.lhs(), op.rhs()), (op.rhs(), op.lhs())] {
        if scale
            .defining_op()
            .is_some_and(|scale| scale.name() == "vector.vscale")
            && let Some(factor) = factor.constant_i64()
        {
            return namer.name(0, &format!("c{factor}_vscale"));
        }
    }
}
