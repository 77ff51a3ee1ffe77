//! Building expressions. The rewrites here decide how a map prints, so they are MLIR's and no more.

use std::ops::{Add, Mul, Neg, Rem, Sub};

use crate::{AffineExpr, AffineKind, AffineOp, grow_stack};

impl AffineExpr {
    /// `lhs op rhs`, simplified. Arithmetic that would overflow is left undone.
    pub fn binary(op: AffineOp, lhs: Self, rhs: Self) -> Self {
        let simplified = match (lhs.as_constant(), rhs.as_constant()) {
            (Some(lhs), Some(rhs)) => op.apply(lhs, rhs).map(Self::constant),
            (_, constant) => grow_stack(|| match op {
                AffineOp::Add => sum(lhs, rhs),
                AffineOp::Mul => product(lhs, rhs),
                AffineOp::Mod => remainder(lhs, constant.filter(|&modulus| modulus > 0)?),
                _ => quotient(op, lhs, constant.filter(|&divisor| divisor != 0)?),
            }),
        };
        simplified.unwrap_or_else(|| {
            let commutes = matches!(op, AffineOp::Add | AffineOp::Mul);
            let (lhs, rhs) = if commutes && precedes(rhs, lhs) {
                (rhs, lhs)
            } else {
                (lhs, rhs)
            };
            Self::new(AffineKind::Binary(op, lhs, rhs))
        })
    }

    /// `self floordiv divisor`.
    pub fn floor_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::FloorDiv, self, divisor.into())
    }

    /// `self ceildiv divisor`.
    pub fn ceil_div(self, divisor: impl Into<Self>) -> Self {
        Self::binary(AffineOp::CeilDiv, self, divisor.into())
    }

    fn is_multiple_of(self, factor: i64) -> bool {
        self.largest_known_divisor()
            .is_multiple_of(factor.unsigned_abs())
    }
}

/// Whether `a` and `b` are both bare identifiers, and `a` is declared first.
fn precedes(a: AffineExpr, b: AffineExpr) -> bool {
    use AffineKind::{Dim, Symbol};
    match (a.kind(), b.kind()) {
        (Dim(a), Dim(b)) | (Symbol(a), Symbol(b)) => a < b,
        (Dim(_), Symbol(_)) => true,
        _ => false,
    }
}

/// Whether the operands should swap, to bring numbers and then symbols to the right.
fn belongs_right(lhs: AffineExpr, rhs: AffineExpr) -> bool {
    lhs.as_constant().is_some() || lhs.is_symbolic() && !rhs.is_symbolic()
}

fn sum(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if belongs_right(lhs, rhs) {
        return Some(rhs + lhs);
    }
    let offset = lhs.by_constant(AffineOp::Add);
    match (offset, rhs.as_constant()) {
        (_, Some(0)) => return Some(lhs),
        (Some((base, first)), Some(second)) => return Some(base + first.checked_add(second)?),
        _ => {}
    }
    let scaled = |expr: AffineExpr| expr.by_constant(AffineOp::Mul).unwrap_or((expr, 1));
    let ((left, left_scale), (right, right_scale)) = (scaled(lhs), scaled(rhs));
    if left == right {
        return Some(left * left_scale.checked_add(right_scale)?);
    }
    match offset {
        // A sum of two numbers that overflowed stays whole, or moving its parts would never end.
        Some((base, offset)) if base.as_constant().is_none() => Some(base + rhs + offset),
        _ => difference_as_remainder(lhs, rhs),
    }
}

/// `x - (x floordiv q) * q` is `x mod q`, also when `x` is the last term of a sum.
fn difference_as_remainder(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    let (term, factor) = rhs.operands_of(AffineOp::Mul)?;
    if let Some((quotient, modulus)) = term.operands_of(AffineOp::Mul) {
        let matches = quotient.operands_of(AffineOp::FloorDiv)? == (lhs, modulus);
        return (matches && factor.as_constant() == Some(-1)).then(|| lhs % modulus);
    }
    let (dividend, modulus) = term.operands_of(AffineOp::FloorDiv)?;
    let is_positive = modulus.as_constant().is_none_or(|modulus| modulus > 0);
    if dividend == lhs && is_positive && modulus == -factor {
        return Some(lhs % modulus);
    }
    let (first, last) = lhs.operands_of(AffineOp::Add)?;
    Some(first + grow_stack(|| sum(last, rhs))?)
}

fn product(lhs: AffineExpr, rhs: AffineExpr) -> Option<AffineExpr> {
    if belongs_right(lhs, rhs) {
        return Some(rhs * lhs);
    }
    match (lhs.by_constant(AffineOp::Mul), rhs.as_constant()) {
        (_, Some(1)) => Some(lhs),
        (_, Some(0)) => Some(rhs),
        (Some((base, first)), Some(second)) => Some(base * first.checked_mul(second)?),
        (Some((base, scale)), None) if rhs.is_symbolic() && base.as_constant().is_none() => {
            Some(base * rhs * scale)
        }
        _ => None,
    }
}

fn quotient(op: AffineOp, lhs: AffineExpr, divisor: i64) -> Option<AffineExpr> {
    if divisor == 1 {
        return Some(lhs);
    }
    if let Some((base, scale)) = lhs.by_constant(AffineOp::Mul) {
        return (scale.checked_rem(divisor)? == 0).then(|| base * (scale / divisor));
    }
    let (a, b) = lhs
        .operands_of(AffineOp::Add)
        .filter(|_| op == AffineOp::FloorDiv)?;
    (a.is_multiple_of(divisor) || b.is_multiple_of(divisor))
        .then(|| a.floor_div(divisor) + b.floor_div(divisor))
}

fn remainder(lhs: AffineExpr, modulus: i64) -> Option<AffineExpr> {
    if lhs.is_multiple_of(modulus) {
        return Some(AffineExpr::constant(0));
    }
    match lhs.kind() {
        AffineKind::Binary(AffineOp::Add, a, b) if a.is_multiple_of(modulus) => Some(b % modulus),
        AffineKind::Binary(AffineOp::Add, a, b) if b.is_multiple_of(modulus) => Some(a % modulus),
        AffineKind::Binary(AffineOp::Mod, base, inner) => {
            let inner = inner.as_constant()?;
            (inner > 0 && inner % modulus == 0).then(|| base % modulus)
        }
        _ => None,
    }
}

impl From<i64> for AffineExpr {
    fn from(value: i64) -> Self {
        Self::constant(value)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $op:ident;)*) => {$(
        impl<T: Into<AffineExpr>> $trait<T> for AffineExpr {
            type Output = AffineExpr;

            fn $method(self, rhs: T) -> AffineExpr {
                Self::binary(AffineOp::$op, self, rhs.into())
            }
        }
    )*};
}

operators! {
    Add add Add;
    Mul mul Mul;
    Rem rem Mod;
}

impl<T: Into<AffineExpr>> Sub<T> for AffineExpr {
    type Output = AffineExpr;

    fn sub(self, rhs: T) -> AffineExpr {
        self.add(-rhs.into())
    }
}

impl Neg for AffineExpr {
    type Output = AffineExpr;

    fn neg(self) -> AffineExpr {
        self * -1
    }
}
