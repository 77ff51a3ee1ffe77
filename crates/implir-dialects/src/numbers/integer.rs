//! What the binary integer operators mean, at any width.

use std::cmp::{max_by, min_by};

use implir_ir::ApInt;

/// A binary operator on integers. `S` and `U` say how the bits are read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Integer {
    Add,
    Sub,
    Mul,
    DivS,
    DivU,
    CeilDivS,
    CeilDivU,
    FloorDivS,
    RemS,
    RemU,
    MaxS,
    MaxU,
    MinS,
    MinU,
    Shl,
    ShrS,
    ShrU,
    And,
    Or,
    Xor,
}

use Integer::*;

impl Integer {
    /// The wrapped result, or `None` for a division that is undefined or a shift that is too long.
    pub fn apply(self, a: &ApInt, b: &ApInt) -> Option<ApInt> {
        let shift = || {
            u32::try_from(b.to_u64()?)
                .ok()
                .filter(|&amount| amount < a.width())
        };
        Some(match self {
            Add => a.add(b),
            Sub => a.sub(b),
            Mul => a.mul(b),
            DivS => a.div_signed(b)?,
            DivU => a.div_unsigned(b)?,
            CeilDivS => a.ceil_div_signed(b)?,
            CeilDivU => a.ceil_div_unsigned(b)?,
            FloorDivS => a.floor_div_signed(b)?,
            RemS => a.rem_signed(b)?,
            RemU => a.rem_unsigned(b)?,
            MaxS => max_by(a, b, |a, b| a.cmp_signed(b)).clone(),
            MaxU => max_by(a, b, |a, b| a.cmp_unsigned(b)).clone(),
            MinS => min_by(a, b, |a, b| a.cmp_signed(b)).clone(),
            MinU => min_by(a, b, |a, b| a.cmp_unsigned(b)).clone(),
            Shl => a.shl(shift()?),
            ShrS => a.shr_signed(shift()?),
            ShrU => a.shr_unsigned(shift()?),
            And => a.and(b),
            Or => a.or(b),
            Xor => a.xor(b),
        })
    }

    /// Whether `x ∘ rhs` is `x` for every `x`.
    pub fn is_neutral(self, rhs: &ApInt) -> bool {
        match self {
            Add | Sub | MaxU | Shl | ShrS | ShrU | Or | Xor => rhs.is_zero(),
            Mul | DivS | DivU | CeilDivS | CeilDivU | FloorDivS => rhs.is_one(),
            MinU | And => rhs.is_all_ones(),
            MaxS => rhs.is_signed_min(),
            MinS => rhs.is_signed_max(),
            RemS | RemU => false,
        }
    }

    /// What `x ∘ rhs` is, if that does not depend on `x`.
    pub fn decided_by(self, rhs: &ApInt) -> Option<ApInt> {
        let absorbs = match self {
            RemS | RemU => return rhs.is_one().then(|| ApInt::new(rhs.width(), 0)),
            Mul | MinU | And => rhs.is_zero(),
            MaxU | Or => rhs.is_all_ones(),
            MaxS => rhs.is_signed_max(),
            MinS => rhs.is_signed_min(),
            _ => false,
        };
        absorbs.then(|| rhs.clone())
    }

    /// Whether `x ∘ x` is `x`.
    pub fn is_idempotent(self) -> bool {
        matches!(self, MaxS | MaxU | MinS | MinU | And | Or)
    }

    /// Whether `x ∘ x` is zero.
    pub fn cancels_itself(self) -> bool {
        matches!(self, Sub | Xor)
    }
}

/// Truncates `number`, or extends it with its sign bit or with zeros.
pub(crate) fn resize(number: &ApInt, width: u32, signed: bool) -> ApInt {
    if signed {
        number.resize_signed(width)
    } else {
        number.resize_unsigned(width)
    }
}
