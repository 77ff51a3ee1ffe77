//! Folders and rewrites that hold whether an `index` has 32 or 64 bits.

use std::cmp::Ordering;

use implir_ir::prelude::*;

use super::{CmpOp, CmpPredicate, ConstantOp, MaxSOp, MaxUOp, MinSOp, MinUOp, SubOp};
use crate::arith::CmpIPredicate;
use crate::numbers::{Constants, Integer, constant_chain, defined_by, resize};

const WIDTHS: [u32; 2] = [64, 32];

/// The answer for a 64-bit `index`, if that for a 32-bit one is its low half.
fn portable(at_width: impl Fn(u32) -> Option<ApInt>) -> Option<Attr> {
    let [wide, narrow] = WIDTHS.map(at_width);
    let (wide, narrow) = wide.zip(narrow)?;
    (wide.resize_signed(narrow.width()) == narrow).then(|| Attr::from_int(Type::INDEX, wide))
}

/// The answer, if it is the same at both widths.
fn agreed<T: PartialEq>(at_width: impl Fn(u32) -> Option<T>) -> Option<T> {
    let [wide, narrow] = WIDTHS.map(at_width);
    wide.filter(|wide| Some(wide) == narrow.as_ref())
}

fn number(constant: Option<Attr>, width: u32) -> Option<ApInt> {
    Some(constant?.as_int()?.resize_signed(width))
}

pub(super) fn binary(op: Op<'_>, constants: &Constants, operator: Integer) -> Option<Folded> {
    let (lhs, rhs) = (
        |width| number(constants[0], width),
        |width| number(constants[1], width),
    );
    let same = op.operand(0) == op.operand(1);
    if same && operator.is_idempotent()
        || agreed(|width| Some(operator.is_neutral(&rhs(width)?))) == Some(true)
    {
        return Some(op.operand(0).into());
    } else if same && operator.cancels_itself() {
        return Some(Attr::int(Type::INDEX, 0).into());
    }
    let computed = portable(|width| operator.apply(&lhs(width)?, &rhs(width)?));
    computed
        .or_else(|| portable(|width| operator.decided_by(&rhs(width)?)))
        .map(Folded::from)
}

pub(super) fn cast(op: Op<'_>, constants: &Constants, signed: bool) -> Option<Folded> {
    let (input, ty) = (constants[0]?.as_int()?, op.result(0).ty());
    let result = match ty.bit_width() {
        None => resize(input, WIDTHS[0], signed),
        Some(to) => agreed(|width| Some(resize(&input.resize_signed(width), to, signed)))?,
    };
    Some(Attr::from_int(ty, result).into())
}

impl From<CmpPredicate> for CmpIPredicate {
    fn from(predicate: CmpPredicate) -> Self {
        Self::from_value(predicate as u64).expect("both list the same predicates")
    }
}

pub(super) fn compare(op: CmpOp<'_>, constants: &Constants) -> Option<Folded> {
    let predicate = CmpIPredicate::from(op.pred());
    if op.lhs() == op.rhs() {
        return Some(Attr::bool(predicate.admits(Ordering::Equal)).into());
    }
    let holds = agreed(|width| {
        let rhs = number(constants[1], width)?;
        match number(constants[0], width) {
            Some(lhs) => Some(predicate.holds(&lhs, &rhs)),
            None => compare_clamped(predicate, op.lhs().defining_op()?, &rhs),
        }
    });
    Some(Attr::bool(holds?).into())
}

/// Compares `rhs` with the minimum or maximum of anything and a constant.
fn compare_clamped(predicate: CmpIPredicate, clamp: Op<'_>, rhs: &ApInt) -> Option<bool> {
    let (signed, is_minimum) = match () {
        () if clamp.is::<MinSOp>() => (true, true),
        () if clamp.is::<MinUOp>() => (false, true),
        () if clamp.is::<MaxSOp>() => (true, false),
        () if clamp.is::<MaxUOp>() => (false, false),
        () => return None,
    };
    if predicate.mirror() != predicate && predicate.is_signed() != signed {
        return None;
    }
    let limit = number(clamp.operand(1).constant(), rhs.width())?;
    let nearest = if signed {
        limit.cmp_signed(rhs)
    } else {
        limit.cmp_unsigned(rhs)
    };
    let farthest = if is_minimum {
        Ordering::Less
    } else {
        Ordering::Greater
    };
    let holds = predicate.admits(farthest);
    (nearest != farthest.reverse() && predicate.admits(nearest) == holds).then_some(holds)
}

/// `(x ∘ c0) ∘ c1` becomes `x ∘ (c0 ∘ c1)`, if the constants fold.
pub(super) fn merge_constants(b: &mut Builder<'_>, op: OpId) -> bool {
    let merged = || {
        let (variable, first, second) = constant_chain(b.op(op))?;
        let constants = [first, second].map(|c| Some(Attr::from_int(Type::INDEX, c.clone())));
        let folded = b.op(op).kind().def()?.hooks.fold?(b.op(op), &constants)?;
        match folded[0] {
            FoldResult::Constant(merged) => Some((variable, merged.as_i64()?)),
            FoldResult::Value(_) => None,
        }
    };
    let Some((variable, merged)) = merged() else {
        return false;
    };
    let merged = ConstantOp::build(b, merged);
    b.set_operands(op, &[variable, merged]);
    true
}

/// `x - y == 0` becomes `x == y`. An order is left alone, since the difference may wrap.
pub(super) fn compare_directly(b: &mut Builder<'_>, op: OpId) -> bool {
    let tests_equality = |op: &CmpOp<'_>| matches!(op.pred(), CmpPredicate::Eq | CmpPredicate::Ne);
    let Some(compare) = b.op(op).cast::<CmpOp>().filter(tests_equality) else {
        return false;
    };
    let sides = [
        (compare.lhs(), compare.rhs()),
        (compare.rhs(), compare.lhs()),
    ];
    let difference = sides.into_iter().find_map(|(difference, zero)| {
        defined_by::<SubOp>(difference).filter(|_| zero.constant_i64() == Some(0))
    });
    let Some(operands) = difference.map(|sub| sub.operands().id_list()) else {
        return false;
    };
    b.set_operands(op, &operands);
    true
}
