//! Exact arithmetic on [`ApFloat`].
//!
//! Every operation runs in `f128`. For a narrower format it rounds to odd there, which keeps
//! enough of the exact result that the second rounding is still correct.

use std::cmp::Ordering;
use std::ops::{Add, Div, Mul, Neg, Rem, Sub};

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};
use rustc_apfloat::ieee::Quad;
use rustc_apfloat::{Float, Round, Status, StatusAnd};

use super::Magnitude;
use crate::{ApFloat, ApInt, FloatFormat, Rounding};

impl ApFloat {
    /// The number of `format` that is nearest to the signed or unsigned reading of `value`.
    pub fn from_int(format: FloatFormat, value: &ApInt, signed: bool) -> Self {
        let value = if signed {
            value.signed()
        } else {
            value.unsigned()
        };
        let excess = value.bits().saturating_sub(127);
        let sticky = value.trailing_zeros().is_some_and(|zeros| zeros < excess);
        let kept = (value.magnitude() >> excess)
            .to_u128()
            .expect("127 bits are left");
        let magnitude = Magnitude::Finite {
            significand: kept | u128::from(sticky),
            exponent: excess as i32,
        };
        Self::encode(
            format,
            value.is_negative(),
            magnitude,
            Rounding::NearestEven,
        )
        .0
    }

    /// This number without its fraction, if a signed or unsigned integer of `width` bits holds it.
    pub fn to_int(self, width: u32, signed: bool) -> Option<ApInt> {
        let Magnitude::Finite {
            significand,
            exponent,
        } = self.magnitude()
        else {
            return None;
        };
        let (whole, shift) = (BigInt::from(significand), exponent.unsigned_abs());
        let whole = if exponent < 0 {
            whole >> shift
        } else {
            whole << shift
        };
        let whole = if self.is_negative() { -whole } else { whole };
        let result = ApInt::from_big(width, whole.clone());
        (whole
            == if signed {
                result.signed()
            } else {
                result.unsigned()
            })
        .then_some(result)
    }

    /// The numeric order, or `None` if either is a NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        self.quad().partial_cmp(&other.quad())
    }

    /// `self · factor + addend`, rounded once.
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        self.rounded(|round| self.quad().mul_add_r(factor.quad(), addend.quad(), round))
    }

    /// The IEEE 754 remainder, whose quotient is rounded to nearest. `%` rounds it toward zero.
    pub fn ieee_rem(self, other: Self) -> Self {
        self.rounded(|_| self.quad().ieee_rem(other.quad()))
    }

    /// The whole number that `rounding` picks.
    pub fn round_to_integral(self, rounding: Rounding) -> Self {
        let Magnitude::Finite {
            significand,
            exponent: exponent @ ..0,
        } = self.magnitude()
        else {
            return self;
        };
        let negative = self.is_negative();
        let (significand, _) = rounding.shift_right(negative, significand, exponent.unsigned_abs());
        let whole = Magnitude::Finite {
            significand,
            exponent: 0,
        };
        Self::encode(self.format(), negative, whole, rounding).0
    }

    /// The smaller number, with -0 below +0, or a NaN if either is one.
    pub fn minimum(self, other: Self) -> Self {
        self.pick(other, Ordering::Less, true)
    }

    /// The larger number, with +0 above -0, or a NaN if either is one.
    pub fn maximum(self, other: Self) -> Self {
        self.pick(other, Ordering::Greater, true)
    }

    /// The smaller number, with -0 below +0. If one is a NaN, the other.
    pub fn min_num(self, other: Self) -> Self {
        self.pick(other, Ordering::Less, false)
    }

    /// The larger number, with +0 above -0. If one is a NaN, the other.
    pub fn max_num(self, other: Self) -> Self {
        self.pick(other, Ordering::Greater, false)
    }

    fn pick(self, other: Self, wanted: Ordering, prefer_nan: bool) -> Self {
        let take_other = match other.compare(self) {
            Some(order) => order.then(self.is_negative().cmp(&other.is_negative())) == wanted,
            None => self.is_nan() != prefer_nan,
        };
        if take_other { other } else { self }
    }

    fn quad(self) -> Quad {
        Quad::from_bits(self.convert(FloatFormat::F128).bits())
    }

    fn rounded(self, operation: impl FnOnce(Round) -> StatusAnd<Quad>) -> Self {
        let narrow = self.format() != FloatFormat::F128;
        let result = operation(if narrow {
            Round::TowardZero
        } else {
            Round::NearestTiesToEven
        });
        let odd = narrow && result.status.contains(Status::INEXACT);
        let bits = result.value.to_bits() | u128::from(odd);
        Self::from_bits(FloatFormat::F128, bits).convert(self.format())
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $rounded:ident;)*) => {$(
        impl $trait for ApFloat {
            type Output = ApFloat;

            fn $method(self, other: ApFloat) -> ApFloat {
                self.rounded(|round| self.quad().$rounded(other.quad(), round))
            }
        }
    )*};
}

operators! {
    Add add add_r;
    Sub sub sub_r;
    Mul mul mul_r;
    Div div div_r;
}

impl Rem for ApFloat {
    type Output = ApFloat;

    fn rem(self, other: ApFloat) -> ApFloat {
        self.rounded(|_| self.quad().c_fmod(other.quad()))
    }
}

impl Neg for ApFloat {
    type Output = ApFloat;

    fn neg(self) -> ApFloat {
        self.with_sign(!self.is_negative())
    }
}
