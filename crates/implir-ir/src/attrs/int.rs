//! Two's-complement integers of any width.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};
use num_traits::{One, Signed, ToPrimitive};

/// An integer of a fixed number of bits. Like `iN` it has no sign: each operation picks a reading.
///
/// Arithmetic wraps. The result has the width of `self`, which both operands should share.
/// For anything not offered here, compute on [`signed`](Self::signed) or
/// [`unsigned`](Self::unsigned) and come back through [`from_big`](Self::from_big).
///
/// ```
/// use implir_ir::ApInt;
///
/// let sum = ApInt::new(8, 200).add(&ApInt::new(8, 100));
/// assert_eq!(sum.to_i64(), Some(44));
/// assert_eq!(ApInt::new(8, -1).to_u64(), Some(255));
/// assert_eq!(sum.div_signed(&ApInt::new(8, 0)), None);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ApInt(Repr);

/// The width and the signed reading, which is `Big` only if it does not fit in an `i64`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum Repr {
    Small(u32, i64),
    Big(u32, Box<BigInt>),
}

/// Evaluates one expression on the signed or unsigned readings of two integers:
/// in `i128` up to 64 bits, and in `BigInt` beyond.
macro_rules! compute {
    ($lhs:expr, $rhs:expr, $narrow:ident, $wide:ident, |$a:ident, $b:ident| $body:expr) => {
        match ($lhs.$narrow(), $rhs.$narrow()) {
            (Some($a), Some($b)) => ApInt::new($lhs.width(), ($body) as i64),
            _ => {
                let ($a, $b) = ($lhs.$wide(), $rhs.$wide());
                ApInt::from_big($lhs.width(), $body)
            }
        }
    };
}

/// Construction and conversion.
impl ApInt {
    /// `value`, truncated or sign-extended to `width` bits.
    pub const fn new(width: u32, value: i64) -> Self {
        Self(Repr::Small(
            width,
            match width {
                0 => 0,
                1..64 => value << (64 - width) >> (64 - width),
                _ => value,
            },
        ))
    }

    /// `value`, truncated or zero-extended to `width` bits.
    pub fn from_u64(width: u32, value: u64) -> Self {
        if width <= 64 {
            Self::new(width, value as i64)
        } else {
            Self::from_big(width, value.into())
        }
    }

    /// `value`, wrapped to `width` bits.
    pub fn from_big(width: u32, mut value: BigInt) -> Self {
        if value.bits() >= u64::from(width) {
            let modulus = BigInt::one() << width;
            value &= &modulus - 1;
            if width > 0 && value.bit(u64::from(width) - 1) {
                value -= modulus;
            }
        }
        match value.to_i64() {
            Some(value) => Self(Repr::Small(width, value)),
            None => Self(Repr::Big(width, Box::new(value))),
        }
    }

    /// The smallest signed value of `width` bits.
    pub fn signed_min(width: u32) -> Self {
        Self::new(width, 1).shl(width.saturating_sub(1))
    }

    /// The largest signed value of `width` bits.
    pub fn signed_max(width: u32) -> Self {
        Self::signed_min(width).not()
    }

    /// The number of bits.
    #[inline]
    pub fn width(&self) -> u32 {
        match self.0 {
            Repr::Small(width, _) | Repr::Big(width, _) => width,
        }
    }

    /// The signed reading, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Small(_, value) => Some(value),
            Repr::Big(..) => None,
        }
    }

    /// The unsigned reading, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        match &self.0 {
            &Repr::Small(width @ 1..=64, value) => Some(value as u64 & u64::MAX >> (64 - width)),
            Repr::Small(_, value) => u64::try_from(*value).ok(),
            Repr::Big(_, value) => value.to_u64(),
        }
    }

    /// The signed reading.
    pub fn signed(&self) -> BigInt {
        match &self.0 {
            Repr::Small(_, value) => BigInt::from(*value),
            Repr::Big(_, value) => (**value).clone(),
        }
    }

    /// The unsigned reading.
    pub fn unsigned(&self) -> BigInt {
        let value = self.signed();
        if value.is_negative() {
            value + (BigInt::one() << self.width())
        } else {
            value
        }
    }

    /// Truncates or sign-extends to `width` bits.
    pub fn resize_signed(&self, width: u32) -> Self {
        match self.to_i64() {
            Some(value) => Self::new(width, value),
            None => Self::from_big(width, self.signed()),
        }
    }

    /// Truncates or zero-extends to `width` bits.
    pub fn resize_unsigned(&self, width: u32) -> Self {
        match self.to_u64() {
            Some(value) => Self::from_u64(width, value),
            None => Self::from_big(width, self.unsigned()),
        }
    }

    /// Reads little-endian `bytes`, and keeps the low `width` bits.
    pub(crate) fn from_le_bytes(width: u32, bytes: &[u8]) -> Self {
        if bytes.len() > 8 {
            return Self::from_big(width, BigInt::from_bytes_le(Sign::Plus, bytes));
        }
        let value = bytes
            .iter()
            .rev()
            .fold(0, |value, &byte| value << 8 | u64::from(byte));
        Self::from_u64(width, value)
    }

    /// Appends the unsigned reading as `size` little-endian bytes.
    pub(crate) fn write_le_bytes(&self, size: usize, out: &mut Vec<u8>) {
        let end = out.len() + size;
        match self.to_u64() {
            Some(value) => out.extend_from_slice(&value.to_le_bytes()),
            None => out.extend(self.unsigned().to_bytes_le().1),
        }
        out.resize(end, 0);
    }

    /// The size of the magnitude of the signed reading.
    pub(crate) fn significant_bits(&self) -> u64 {
        match &self.0 {
            Repr::Small(_, value) => u64::from(64 - value.unsigned_abs().leading_zeros()),
            Repr::Big(_, value) => value.bits(),
        }
    }

    fn narrow_signed(&self) -> Option<i128> {
        self.to_i64().filter(|_| self.width() <= 64).map(i128::from)
    }

    fn narrow_unsigned(&self) -> Option<i128> {
        self.to_u64().filter(|_| self.width() <= 64).map(i128::from)
    }
}

/// Tests and counts.
impl ApInt {
    /// Whether no bit is set.
    #[inline]
    pub fn is_zero(&self) -> bool {
        self.to_i64() == Some(0)
    }

    /// Whether only the lowest bit is set.
    pub fn is_one(&self) -> bool {
        self.to_u64() == Some(1)
    }

    /// Whether every bit is set.
    pub fn is_all_ones(&self) -> bool {
        self.to_i64() == Some(-1) || self.width() == 0
    }

    /// Whether the highest bit is set.
    pub fn is_negative(&self) -> bool {
        match &self.0 {
            Repr::Small(_, value) => *value < 0,
            Repr::Big(_, value) => value.is_negative(),
        }
    }

    /// Whether this is the smallest signed value.
    pub fn is_signed_min(&self) -> bool {
        self.is_negative() && self.trailing_zeros() + 1 == self.width()
    }

    /// Whether this is the largest signed value.
    pub fn is_signed_max(&self) -> bool {
        self.not().is_signed_min()
    }

    /// Compares the signed readings.
    pub fn cmp_signed(&self, other: &Self) -> Ordering {
        match (self.to_i64(), other.to_i64()) {
            (Some(a), Some(b)) => a.cmp(&b),
            _ => self.signed().cmp(&other.signed()),
        }
    }

    /// Compares the unsigned readings.
    pub fn cmp_unsigned(&self, other: &Self) -> Ordering {
        self.is_negative()
            .cmp(&other.is_negative())
            .then_with(|| self.cmp_signed(other))
    }

    /// The number of set bits.
    pub fn count_ones(&self) -> u32 {
        self.unsigned().magnitude().count_ones() as u32
    }

    /// The number of clear bits above the highest set one.
    pub fn leading_zeros(&self) -> u32 {
        if self.is_negative() {
            0
        } else {
            self.width() - self.significant_bits() as u32
        }
    }

    /// The number of clear bits below the lowest set one.
    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            &Repr::Small(width, 0) => width,
            Repr::Small(_, value) => value.trailing_zeros(),
            Repr::Big(width, value) => value.trailing_zeros().map_or(*width, |count| count as u32),
        }
    }
}

/// Arithmetic. A division gives `None` for a zero divisor, and a signed one also on overflow.
impl ApInt {
    /// The sum.
    pub fn add(&self, other: &Self) -> Self {
        compute!(self, other, narrow_signed, signed, |a, b| a + b)
    }

    /// The difference.
    pub fn sub(&self, other: &Self) -> Self {
        compute!(self, other, narrow_signed, signed, |a, b| a - b)
    }

    /// The product.
    pub fn mul(&self, other: &Self) -> Self {
        compute!(self, other, narrow_signed, signed, |a, b| a * b)
    }

    /// The negation.
    pub fn neg(&self) -> Self {
        Self::new(self.width(), 0).sub(self)
    }

    /// The magnitude of the signed reading.
    pub fn abs(&self) -> Self {
        if self.is_negative() {
            self.neg()
        } else {
            self.clone()
        }
    }

    /// The bits set in both.
    pub fn and(&self, other: &Self) -> Self {
        compute!(self, other, narrow_signed, signed, |a, b| a & b)
    }

    /// The bits set in either.
    pub fn or(&self, other: &Self) -> Self {
        compute!(self, other, narrow_signed, signed, |a, b| a | b)
    }

    /// The bits set in exactly one.
    pub fn xor(&self, other: &Self) -> Self {
        compute!(self, other, narrow_signed, signed, |a, b| a ^ b)
    }

    /// Every bit flipped.
    pub fn not(&self) -> Self {
        self.xor(&Self::new(self.width(), -1))
    }

    /// Shifts left. An amount of the width or more gives zero.
    pub fn shl(&self, amount: u32) -> Self {
        let amount = amount.min(self.width());
        match self.narrow_signed() {
            Some(value) => Self::new(self.width(), (value << amount) as i64),
            None => Self::from_big(self.width(), self.signed() << amount),
        }
    }

    /// Shifts right, filling with the sign bit.
    pub fn shr_signed(&self, amount: u32) -> Self {
        match self.to_i64() {
            Some(value) => Self::new(self.width(), value >> amount.min(63)),
            None => Self::from_big(self.width(), self.signed() >> amount),
        }
    }

    /// Shifts right, filling with zeros.
    pub fn shr_unsigned(&self, amount: u32) -> Self {
        match self.to_u64() {
            Some(value) => Self::from_u64(self.width(), value.checked_shr(amount).unwrap_or(0)),
            None => Self::from_big(self.width(), self.unsigned() >> amount),
        }
    }

    /// The signed quotient, rounded toward zero.
    pub fn div_signed(&self, other: &Self) -> Option<Self> {
        let defined = !(other.is_zero() || other.is_all_ones() && self.is_signed_min());
        defined.then(|| compute!(self, other, narrow_signed, signed, |a, b| a / b))
    }

    /// The signed quotient, rounded toward negative infinity.
    pub fn floor_div_signed(&self, other: &Self) -> Option<Self> {
        let down = self.is_negative() != other.is_negative() && !self.rem_signed(other)?.is_zero();
        Some(
            self.div_signed(other)?
                .sub(&Self::new(self.width(), down.into())),
        )
    }

    /// The signed quotient, rounded toward positive infinity.
    pub fn ceil_div_signed(&self, other: &Self) -> Option<Self> {
        let up = self.is_negative() == other.is_negative() && !self.rem_signed(other)?.is_zero();
        Some(
            self.div_signed(other)?
                .add(&Self::new(self.width(), up.into())),
        )
    }

    /// The signed remainder, which has the sign of `self`. It never overflows.
    pub fn rem_signed(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| compute!(self, other, narrow_signed, signed, |a, b| a % b))
    }

    /// The unsigned quotient, rounded down.
    pub fn div_unsigned(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| compute!(self, other, narrow_unsigned, unsigned, |a, b| a / b))
    }

    /// The unsigned quotient, rounded up.
    pub fn ceil_div_unsigned(&self, other: &Self) -> Option<Self> {
        let up = !self.rem_unsigned(other)?.is_zero();
        Some(
            self.div_unsigned(other)?
                .add(&Self::new(self.width(), up.into())),
        )
    }

    /// The unsigned remainder.
    pub fn rem_unsigned(&self, other: &Self) -> Option<Self> {
        (!other.is_zero()).then(|| compute!(self, other, narrow_unsigned, unsigned, |a, b| a % b))
    }
}
