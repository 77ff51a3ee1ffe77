//! Floating-point literals, digit for digit as MLIR writes them.
//!
//! MLIR tries six significant digits, then as many as the format needs, then the bits in hex.

use std::fmt::Write;

use num_bigint::BigUint;
use rustc_apfloat::Float;
use rustc_apfloat::ieee::{Quad, X87DoubleExtended};

use super::Printer;
use crate::attrs::Magnitude;
use crate::{ApFloat, FloatFormat};

const SHORT_DIGITS: usize = 6;

/// Plain notation may pad with this many zeros. Beyond that, the notation is scientific.
const MAX_PADDING: i32 = 3;

/// Floating-point numbers.
impl Printer<'_> {
    /// Writes a floating-point literal. Returns false if it had to write the bits in hex.
    pub fn float(&mut self, value: ApFloat) -> bool {
        let decimal = decimal_literal(value);
        match &decimal {
            Some(text) => self.text(text),
            None => self.text(&format!("0x{:X}", value.bits())),
        }
        decimal.is_some()
    }
}

fn decimal_literal(value: ApFloat) -> Option<String> {
    let Magnitude::Finite {
        significand,
        exponent,
    } = value.magnitude()
    else {
        return None;
    };
    // A decimal is read as an `f64`. MLIR writes one regardless, and loses the other bits.
    if value.format().bit_width() > 64 && ApFloat::from_f64(value.format(), value.to_f64()) != value
    {
        return None;
    }
    let sign = if value.is_negative() { "-" } else { "" };
    if significand == 0 {
        return Some(format!("{sign}0.000000e+00"));
    }
    let short = Decimal::new(significand, exponent, SHORT_DIGITS);
    let (first, rest) = short.digits.split_at(1);
    let text = format!(
        "{sign}{first}.{rest:0<SHORT_DIGITS$}e{:+03}",
        short.leading_exponent()
    );
    if read_back(&text, value.format()) == Some(value) {
        return Some(text);
    }
    let precision = 2 + value.format().precision() as usize * 59 / 196;
    Decimal::new(significand, exponent, precision).with_point(sign, precision)
}

fn read_back(text: &str, format: FloatFormat) -> Option<ApFloat> {
    let bits = match format {
        FloatFormat::F32 => text.parse::<f32>().ok()?.to_bits().into(),
        FloatFormat::F80 => text.parse::<X87DoubleExtended>().ok()?.to_bits(),
        FloatFormat::F128 => text.parse::<Quad>().ok()?.to_bits(),
        _ => return Some(ApFloat::from_f64(format, text.parse().ok()?)),
    };
    Some(ApFloat::from_bits(format, bits))
}

/// `digits · 10^exponent`, where the digits neither start nor end with a zero.
struct Decimal {
    digits: String,
    exponent: i32,
}

impl Decimal {
    /// `significand · 2^exponent` in at most `precision` digits.
    ///
    /// As in LLVM, most spare digits are cut off before the rest are rounded, so the result is
    /// not always the nearest.
    fn new(significand: u128, exponent: i32, precision: usize) -> Self {
        let zeros = significand.trailing_zeros();
        let (significand, twos) = (significand >> zeros, exponent + zeros as i32);
        let (base, power) = (if twos < 0 { 5_u8 } else { 2 }, twos.unsigned_abs());
        let needed_bits = (precision as u64 * 196).div_ceil(59);
        let spare = |bits: u64| (bits.saturating_sub(needed_bits) * 59 / 196) as u32;
        let small = u128::from(base)
            .checked_pow(power)
            .and_then(|scale| scale.checked_mul(significand));
        let (digits, cut) = match small {
            Some(whole) => {
                let cut = spare(u64::from(whole.ilog2()) + 1);
                ((whole / 10_u128.pow(cut)).to_string(), cut)
            }
            None => {
                let whole = BigUint::from(base).pow(power) * significand;
                let cut = spare(whole.bits());
                ((whole / BigUint::from(10_u8).pow(cut)).to_string(), cut)
            }
        };
        Self {
            digits,
            exponent: twos.min(0) + cut as i32,
        }
        .rounded(precision)
    }

    /// Rounds half up to `precision` digits.
    fn rounded(mut self, precision: usize) -> Self {
        let length = self.digits.len();
        let round_up = self
            .digits
            .as_bytes()
            .get(precision)
            .is_some_and(|&digit| digit >= b'5');
        self.digits.truncate(precision);
        let kept = self
            .digits
            .trim_end_matches(if round_up { '9' } else { '0' })
            .len();
        self.digits.truncate(kept);
        self.exponent += (length - kept) as i32;
        if round_up {
            let last = self.digits.pop().unwrap_or('0');
            self.digits.push(char::from(last as u8 + 1));
        }
        self
    }

    /// The power of ten of the first digit.
    fn leading_exponent(&self) -> i32 {
        self.exponent + self.digits.len() as i32 - 1
    }

    /// The number in LLVM's default notation, unless that has no decimal point.
    fn with_point(&self, sign: &str, precision: usize) -> Option<String> {
        let leading = self.leading_exponent();
        let mut text = String::from(sign);
        let scientific = match self.exponent {
            0.. => self.exponent > MAX_PADDING || leading >= precision as i32,
            _ => leading < -MAX_PADDING,
        };
        let written = if scientific {
            let (first, rest) = self.digits.split_at(1);
            write!(text, "{first}.{rest:0<1}E{leading:+}")
        } else if self.exponent >= 0 {
            return None;
        } else if leading >= 0 {
            let (whole, fraction) = self.digits.split_at(leading as usize + 1);
            write!(text, "{whole}.{fraction}")
        } else {
            write!(
                text,
                "0.{:0>width$}",
                self.digits,
                width = -self.exponent as usize
            )
        };
        written.ok().map(|()| text)
    }
}
