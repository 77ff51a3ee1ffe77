//! Floating-point numbers of any format: their bit patterns, and rounding into them.

use crate::FloatFormat;
use crate::types::NonFinite;

/// A floating-point number of any [`FloatFormat`].
///
/// `==` compares formats and bits; [`compare`](Self::compare) is the numeric order.
/// Arithmetic is exact, then rounded once to nearest, ties to even.
///
/// ```
/// use implir_ir::{ApFloat, FloatFormat};
///
/// let third = ApFloat::from_f64(FloatFormat::F16, 1.0) / ApFloat::from_f64(FloatFormat::F16, 3.0);
/// assert_eq!(third.bits(), 0x3555);
/// assert_eq!(third.to_f64(), 0.333251953125);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ApFloat {
    /// Two halves, since a `u128` would raise the alignment of every attribute.
    bits: [u64; 2],
    format: FloatFormat,
}

/// Which way to round a value that a format cannot hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Rounding {
    /// To the nearest value, and on a tie to the even one.
    #[default]
    NearestEven,
    /// To the nearest value, and on a tie away from zero.
    NearestAway,
    /// Toward zero.
    TowardZero,
    /// Toward positive infinity.
    Up,
    /// Toward negative infinity.
    Down,
}

/// A number without its sign.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Magnitude {
    /// `significand · 2^exponent`.
    Finite {
        significand: u128,
        exponent: i32,
    },
    Infinite,
    /// The fraction bits of a NaN, moved up to the highest bit, which says that it is quiet.
    Nan(u128),
}

const QUIET: u128 = 1 << 127;

fn low_bits(count: u32) -> u128 {
    u128::MAX.checked_shr(128 - count).unwrap_or(0)
}

impl FloatFormat {
    /// Whether the format is nothing but an exponent: no sign, no zero and no subnormals.
    fn is_scale(self) -> bool {
        self == FloatFormat::F8E8M0FNU
    }

    /// The number of bits below the exponent. `f80` stores its leading one.
    fn stored_width(self) -> u32 {
        self.precision() - u32::from(self != FloatFormat::F80)
    }

    fn sign_bit(self) -> u128 {
        if self.is_scale() {
            0
        } else {
            1 << (self.bit_width() - 1)
        }
    }

    /// The weight of the lowest bit of the smallest number.
    fn min_exponent(self) -> i32 {
        i32::from(!self.is_scale()) - self.bias() - (self.precision() as i32 - 1)
    }

    /// The exponent and fraction fields of the largest finite number, side by side.
    fn largest_fields(self) -> u128 {
        let fraction = self.precision() - 1;
        low_bits(self.exponent_width() + fraction)
            - match self.non_finite() {
                NonFinite::Ieee => 1 << fraction,
                NonFinite::NanAllOnes => 1,
                NonFinite::NanNegativeZero | NonFinite::Never => 0,
            }
    }
}

impl ApFloat {
    /// The number whose bit pattern is the low bits of `bits`.
    pub fn from_bits(format: FloatFormat, bits: u128) -> Self {
        let bits = bits & low_bits(format.bit_width());
        Self {
            bits: [bits as u64, (bits >> 64) as u64],
            format,
        }
    }

    /// The number of `format` that is nearest to `value`.
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        if format == FloatFormat::F32 && !value.is_nan() {
            return Self::from_bits(format, (value as f32).to_bits().into());
        }
        Self::from_bits(FloatFormat::F64, value.to_bits().into()).convert(format)
    }

    /// The bit pattern.
    pub fn bits(self) -> u128 {
        u128::from(self.bits[1]) << 64 | u128::from(self.bits[0])
    }

    /// The format.
    pub fn format(self) -> FloatFormat {
        self.format
    }

    /// The nearest `f64`.
    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::F64).bits[0])
    }

    /// The nearest number of another format.
    pub fn convert(self, format: FloatFormat) -> Self {
        self.convert_rounding(format, Rounding::NearestEven).0
    }

    /// This number in another format, and whether nothing was lost.
    pub fn convert_rounding(self, format: FloatFormat, rounding: Rounding) -> (Self, bool) {
        if format == self.format {
            return (self, true);
        }
        match self.magnitude() {
            Magnitude::Nan(payload) => {
                let (nan, exact) = Self::encode(
                    format,
                    self.is_negative(),
                    Magnitude::Nan(payload | QUIET),
                    rounding,
                );
                (nan, exact && payload & QUIET != 0)
            }
            magnitude => Self::encode(format, self.is_negative(), magnitude, rounding),
        }
    }

    /// Whether the sign is minus. That includes negative zero.
    pub fn is_negative(self) -> bool {
        self.bits() & self.format.sign_bit() != 0
    }

    /// Whether this is zero, of either sign.
    pub fn is_zero(self) -> bool {
        matches!(self.magnitude(), Magnitude::Finite { significand: 0, .. })
    }

    /// Whether this is a NaN.
    pub fn is_nan(self) -> bool {
        matches!(self.magnitude(), Magnitude::Nan(_))
    }

    /// Whether this is an infinity, of either sign.
    pub fn is_infinite(self) -> bool {
        self.magnitude() == Magnitude::Infinite
    }

    /// Whether this is neither an infinity nor a NaN.
    pub fn is_finite(self) -> bool {
        matches!(self.magnitude(), Magnitude::Finite { .. })
    }

    /// Whether this is finite, not zero and not subnormal.
    pub fn is_normal(self) -> bool {
        let leading = self.format.precision() - 1;
        matches!(self.magnitude(), Magnitude::Finite { significand, .. } if significand >> leading != 0)
    }

    /// This number with the given sign, if the format has such a number.
    pub fn with_sign(self, negative: bool) -> Self {
        let sign = self.format.sign_bit();
        let unsigned = self.bits() & !sign;
        if unsigned == 0 && self.format.non_finite() == NonFinite::NanNegativeZero {
            return self;
        }
        Self::from_bits(
            self.format,
            if negative { unsigned | sign } else { unsigned },
        )
    }

    /// This number without its sign.
    pub fn abs(self) -> Self {
        self.with_sign(false)
    }

    pub(crate) fn magnitude(self) -> Magnitude {
        let format = self.format;
        let width = format.precision() - 1;
        let biased = self.bits() >> format.stored_width() & low_bits(format.exponent_width());
        let fraction = self.bits() & low_bits(width);
        let normal = biased != 0 || format.is_scale();
        let leading = match format {
            FloatFormat::F80 => self.bits() >> width & 1,
            _ => u128::from(normal),
        };
        let special = biased << width | fraction > format.largest_fields();
        match format.non_finite() {
            // An `f80` whose stored leading bit contradicts its exponent is no number.
            NonFinite::Ieee if normal && leading == 0 => Magnitude::Nan(fraction << (128 - width)),
            NonFinite::Ieee if special && fraction == 0 => Magnitude::Infinite,
            NonFinite::Ieee if special => Magnitude::Nan(fraction << (128 - width)),
            NonFinite::NanAllOnes if special => Magnitude::Nan(QUIET),
            NonFinite::NanNegativeZero if self.bits() == format.sign_bit() => Magnitude::Nan(QUIET),
            _ => Magnitude::Finite {
                significand: leading << width | fraction,
                exponent: format.min_exponent() + biased as i32
                    - i32::from(normal && !format.is_scale()),
            },
        }
    }

    /// Rounds a sign and a magnitude into `format`, and says whether that was exact.
    pub(super) fn encode(
        format: FloatFormat,
        negative: bool,
        magnitude: Magnitude,
        rounding: Rounding,
    ) -> (Self, bool) {
        let width = format.precision() - 1;
        let largest = format.largest_fields();
        let (fields, exact) = match (magnitude, format.non_finite()) {
            (
                Magnitude::Finite {
                    significand,
                    exponent,
                },
                _,
            ) => {
                let (fields, exact) =
                    round_fields(format, negative, significand, exponent, rounding);
                if fields <= largest {
                    (fields, exact)
                } else if rounding.overflows_to_infinity(negative) {
                    return (
                        Self::encode(format, negative, Magnitude::Infinite, rounding).0,
                        false,
                    );
                } else {
                    (largest, false)
                }
            }
            (Magnitude::Infinite, NonFinite::Ieee) => (largest + 1, true),
            (Magnitude::Nan(payload), NonFinite::Ieee) => {
                let fraction = payload >> (128 - width);
                (largest + 1 + fraction.max(1), payload << width == 0)
            }
            (_, NonFinite::NanAllOnes) => (largest + 1, magnitude != Magnitude::Infinite),
            (_, NonFinite::NanNegativeZero) => {
                return (
                    Self::from_bits(format, format.sign_bit()),
                    magnitude != Magnitude::Infinite,
                );
            }
            (_, NonFinite::Never) => (largest, false),
        };
        let bits = match (format, fields >> width) {
            (FloatFormat::F80, biased @ 1..) => biased << 64 | 1 << 63 | fields & low_bits(width),
            _ => fields,
        };
        let result = Self::from_bits(format, bits).with_sign(negative);
        (result, exact && result.is_negative() == negative)
    }
}

/// The exponent and fraction fields nearest to `significand · 2^exponent`, were there no largest.
fn round_fields(
    format: FloatFormat,
    negative: bool,
    significand: u128,
    exponent: i32,
    rounding: Rounding,
) -> (u128, bool) {
    if significand == 0 {
        return (0, !format.is_scale());
    }
    let width = format.precision() - 1;
    let top = exponent.saturating_add(significand.ilog2() as i32);
    let unit = (top - width as i32).max(format.min_exponent());
    let steps = (unit - format.min_exponent()) as u128;
    if steps >> format.exponent_width() != 0 {
        return (u128::MAX, false);
    }
    let (kept, exact) = match u32::try_from(unit - exponent) {
        Ok(shift) => rounding.shift_right(negative, significand, shift),
        Err(_) => (significand << (exponent - unit), true),
    };
    // The leading one carries into the exponent field, as does a fraction that rounds up to 2.
    let fields = (steps << width) + kept;
    (
        if format.is_scale() {
            fields.saturating_sub(1)
        } else {
            fields
        },
        exact,
    )
}

impl Rounding {
    /// The magnitude `value / 2^shift` as a whole number, and whether it was one already.
    pub(super) fn shift_right(self, negative: bool, value: u128, shift: u32) -> (u128, bool) {
        let kept = value.checked_shr(shift).unwrap_or(0);
        let lost = value & low_bits(shift.min(128));
        if lost == 0 {
            return (kept, true);
        }
        let half = 1_u128.checked_shl(shift - 1);
        let up = match self {
            Rounding::NearestEven => {
                half.is_some_and(|half| lost > half || lost == half && kept & 1 == 1)
            }
            Rounding::NearestAway => half.is_some_and(|half| lost >= half),
            Rounding::TowardZero => false,
            Rounding::Up => !negative,
            Rounding::Down => negative,
        };
        (kept + u128::from(up), false)
    }

    fn overflows_to_infinity(self, negative: bool) -> bool {
        match self {
            Rounding::NearestEven | Rounding::NearestAway => true,
            Rounding::TowardZero => false,
            Rounding::Up => !negative,
            Rounding::Down => negative,
        }
    }
}
