//! What comparisons mean, and how they fold.

use std::cmp::Ordering;

use implir_ir::prelude::*;

use super::integer::{complemented, repeated};
use super::{CmpFOp, CmpFPredicate, CmpIOp, CmpIPredicate, ExtSIOp, ExtUIOp, cast};
use crate::numbers::{Constants, defined_by, uniform, zip};

impl CmpIPredicate {
    /// Whether it holds between two integers of one width.
    pub fn holds(self, lhs: &ApInt, rhs: &ApInt) -> bool {
        self.admits(if self.is_signed() {
            lhs.cmp_signed(rhs)
        } else {
            lhs.cmp_unsigned(rhs)
        })
    }

    /// Whether it reads its operands as signed numbers.
    pub fn is_signed(self) -> bool {
        matches!(self, Self::Slt | Self::Sle | Self::Sgt | Self::Sge)
    }

    /// The predicate that holds exactly when this one does not.
    pub fn inverse(self) -> Self {
        use CmpIPredicate::*;
        [Ne, Eq, Sge, Sgt, Sle, Slt, Uge, Ugt, Ule, Ult][self as usize]
    }

    /// The predicate that says the same of the operands in the other order.
    pub fn mirror(self) -> Self {
        use CmpIPredicate::*;
        [Eq, Ne, Sgt, Sge, Slt, Sle, Ugt, Uge, Ult, Ule][self as usize]
    }

    /// Whether it holds between operands that are ordered so.
    pub(crate) fn admits(self, order: Ordering) -> bool {
        match self {
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Slt | Self::Ult => order.is_lt(),
            Self::Sle | Self::Ule => order.is_le(),
            Self::Sgt | Self::Ugt => order.is_gt(),
            Self::Sge | Self::Uge => order.is_ge(),
        }
    }
}

impl CmpFPredicate {
    /// Whether it holds between two floats.
    pub fn holds(self, lhs: ApFloat, rhs: ApFloat) -> bool {
        use CmpFPredicate::*;
        let Some(order) = lhs.compare(rhs) else {
            return matches!(self, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | AlwaysTrue);
        };
        match self {
            AlwaysFalse | Uno => false,
            AlwaysTrue | Ord => true,
            Oeq | Ueq => order.is_eq(),
            One | Une => order.is_ne(),
            Olt | Ult => order.is_lt(),
            Ole | Ule => order.is_le(),
            Ogt | Ugt => order.is_gt(),
            Oge | Uge => order.is_ge(),
        }
    }
}

fn bit(holds: bool) -> Option<ApInt> {
    Some(ApInt::new(1, holds.into()))
}

pub(super) fn fold_integers(op: CmpIOp<'_>, constants: &Constants) -> Option<Folded> {
    let (predicate, lhs, ty) = (op.predicate(), op.lhs(), op.result().ty());
    if lhs == op.rhs() {
        return Some(repeated(ty, predicate.admits(Ordering::Equal).into())?.into());
    }
    let computed = zip(ty, constants[0], constants[1], |a, b| {
        bit(predicate.holds(&a, &b))
    });
    if let Some(result) = computed {
        return Some(result.into());
    }
    // Asking whether a boolean is true gives that boolean.
    let rhs = uniform::<ApInt>(constants[1])?;
    let tested = match predicate {
        CmpIPredicate::Eq if rhs.is_one() => lhs,
        CmpIPredicate::Ne if rhs.is_zero() => {
            let extension = lhs
                .defining_op()
                .filter(|op| op.is::<ExtSIOp>() || op.is::<ExtUIOp>());
            extension.map_or(lhs, |extension| extension.operand(0))
        }
        _ => return None,
    };
    (tested.ty() == ty).then(|| tested.into())
}

pub(super) fn fold_floats(op: CmpFOp<'_>, constants: &Constants) -> Option<Folded> {
    // One NaN decides the comparison, whatever the other operand is.
    let nan = constants
        .iter()
        .find(|&&operand| uniform(operand).is_some_and(ApFloat::is_nan));
    let (lhs, rhs) = nan.map_or((constants[0], constants[1]), |&nan| (nan, nan));
    Some(
        zip(op.result().ty(), lhs, rhs, |a, b| {
            bit(op.predicate().holds(a, b))
        })?
        .into(),
    )
}

/// `c < x` becomes `x > c`.
pub(super) fn constant_last(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(compare) = b.op(op).cast::<CmpIOp>() else {
        return false;
    };
    if compare.lhs().constant().is_none() || compare.rhs().constant().is_some() {
        return false;
    }
    let (operands, mirror) = (
        [compare.rhs().id(), compare.lhs().id()],
        compare.predicate().mirror(),
    );
    b.set_operands(op, &operands);
    b.set_attr(op, "predicate", mirror.into());
    true
}

/// Two integers are equal if and only if their extensions are.
pub(super) fn narrow(b: &mut Builder<'_>, op: OpId) -> bool {
    let tests_equality = |op: &CmpIOp<'_>| op.predicate().mirror() == op.predicate();
    let compare = b.op(op).cast::<CmpIOp>().filter(tests_equality);
    let Some((_, operands)) = compare.and_then(|op| cast::extended_operands(*op)) else {
        return false;
    };
    b.set_operands(op, &operands);
    true
}

/// `!(x < y)` becomes `x >= y`.
pub(super) fn invert(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(compare) = complemented(b.op(op).result(0)).and_then(defined_by::<CmpIOp>) else {
        return false;
    };
    if compare.result().ty() != b.op(op).result(0).ty() {
        return false;
    }
    let (lhs, rhs, inverse) = (
        compare.lhs().id(),
        compare.rhs().id(),
        compare.predicate().inverse(),
    );
    let inverted = CmpIOp::build(b, lhs, rhs, inverse);
    b.replace_op(op, &[inverted]);
    true
}
