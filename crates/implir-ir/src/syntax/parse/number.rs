//! Number literals, and their values in a given type.

use num_bigint::{BigInt, BigUint, Sign};

use super::Parser;
use crate::limits::MAX_INTEGER_DIGITS;
use crate::{ApFloat, ApInt, Attr, Diagnostic, FloatFormat, Result, Type};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    Decimal,
    Hex,
    Float,
}

/// A number as it is written. Its value depends on a type, which comes later in the text.
#[derive(Clone, Copy)]
pub(super) struct Number<'s> {
    /// The offset of the first digit.
    pub(super) offset: usize,
    pub(super) negative: bool,
    pub(super) notation: Notation,
    /// The literal without its sign and its `0x`.
    digits: &'s str,
}

impl Number<'_> {
    fn radix(self) -> u32 {
        if self.notation == Notation::Hex {
            16
        } else {
            10
        }
    }

    /// The magnitude of an integer literal, if it fits.
    #[inline]
    pub(super) fn magnitude(self) -> Option<u64> {
        match self.notation {
            Notation::Hex => u64::from_str_radix(self.digits, 16).ok(),
            _ => self.digits.parse().ok(),
        }
    }

    /// The value of an integer literal in `ty`, if it fits. A signless type takes either reading.
    pub(super) fn to_int(self, ty: Type, width: u32) -> Option<ApInt> {
        let (value, bits) = match self.magnitude() {
            Some(small) => (
                ApInt::from_u64(width, small),
                u64::from(64 - small.leading_zeros()),
            ),
            None => {
                let big = BigUint::parse_bytes(self.digits.as_bytes(), self.radix())?;
                let bits = big.bits();
                (
                    ApInt::from_big(width, BigInt::from_biguint(Sign::Plus, big)),
                    bits,
                )
            }
        };
        if bits > u64::from(width) {
            return None;
        }
        if self.negative {
            return Some(value.neg()).filter(ApInt::is_negative);
        }
        let overflows = value.is_negative() && (ty.is_index() || ty.is_signed_integer());
        (!overflows).then_some(value)
    }
}

/// Numbers.
impl<'s> Parser<'s> {
    /// Whether a number, perhaps with a minus sign, is next.
    #[inline]
    pub fn at_number(&self) -> bool {
        self.peek().is_ascii_digit() || self.at("-")
    }

    #[inline]
    fn skip_while(&self, offset: usize, keep: impl Fn(&u8) -> bool) -> usize {
        offset
            + self.text.as_bytes()[offset..]
                .iter()
                .take_while(|byte| keep(byte))
                .count()
    }

    /// Reads a number, or fails with `expected` after any minus sign.
    #[inline]
    pub(super) fn number(&mut self, expected: &str) -> Result<Number<'s>> {
        let negative = self.eat("-");
        let offset = self.offset;
        let (mut start, mut end) = (offset, self.skip_while(offset, u8::is_ascii_digit));
        let notation = match self.byte_at(end) {
            _ if start == end => return Err(self.error_missing(expected)),
            b'x' if &self.text[start..end] == "0" && self.byte_at(end + 1).is_ascii_hexdigit() => {
                start = end + 1;
                end = self.skip_while(start, u8::is_ascii_hexdigit);
                Notation::Hex
            }
            b'.' => {
                end = self.skip_while(end + 1, u8::is_ascii_digit);
                let digit = end + 1 + usize::from(matches!(self.byte_at(end + 1), b'+' | b'-'));
                if matches!(self.byte_at(end), b'e' | b'E') && self.byte_at(digit).is_ascii_digit()
                {
                    end = self.skip_while(digit, u8::is_ascii_digit);
                }
                Notation::Float
            }
            _ => Notation::Decimal,
        };
        if end - start > MAX_INTEGER_DIGITS {
            return Err(self.error(format_args!(
                "a number may have at most {MAX_INTEGER_DIGITS} digits"
            )));
        }
        self.seek(end);
        Ok(Number {
            offset,
            negative,
            notation,
            digits: &self.text[start..end],
        })
    }

    /// Reads an integer literal without a sign, if one is next, and gives its value if that fits.
    pub(super) fn unsigned<T: TryFrom<u64>>(&mut self) -> Option<T> {
        let start = self.offset;
        let number = self
            .peek()
            .is_ascii_digit()
            .then(|| self.number("").ok())??;
        let value = number.magnitude().and_then(|value| T::try_from(value).ok());
        if value.is_none() {
            self.offset = start;
        }
        value
    }

    /// Reads an integer.
    pub fn integer(&mut self) -> Result<i64> {
        self.optional_integer()?
            .ok_or_else(|| self.error("expected integer value"))
    }

    /// Reads an integer, if one is next.
    pub fn optional_integer(&mut self) -> Result<Option<i64>> {
        if !self.at_number() {
            return Ok(None);
        }
        let start = self.offset;
        let number = self.number("expected integer value")?;
        if number.notation == Notation::Float {
            return Err(self.error_at(start, "expected integer value"));
        }
        let value = number
            .magnitude()
            .and_then(|magnitude| match number.negative {
                true => 0_i64.checked_sub_unsigned(magnitude),
                false => i64::try_from(magnitude).ok(),
            });
        value
            .map(Some)
            .ok_or_else(|| self.error_at(start, "integer value too large"))
    }

    /// The value of `number` in `format`. A decimal goes through `f64`, as it does in MLIR.
    pub(super) fn float_value(&self, number: Number, format: FloatFormat) -> Result<ApFloat> {
        let error = |message: &str| self.error_at(number.offset, message);
        match number.notation {
            Notation::Float => {
                let value: f64 = number
                    .digits
                    .parse()
                    .map_err(|_| error("invalid float literal"))?;
                Ok(ApFloat::from_f64(
                    format,
                    if number.negative { -value } else { value },
                ))
            }
            Notation::Decimal => Err(error(
                "unexpected decimal integer literal for a floating point value",
            )
            .note("add a trailing dot to make the literal a float")),
            Notation::Hex if number.negative => Err(error(
                "hexadecimal float literal should not have a leading minus",
            )),
            Notation::Hex => u128::from_str_radix(number.digits, 16)
                .ok()
                .filter(|bits| 128 - bits.leading_zeros() <= format.bit_width())
                .map(|bits| ApFloat::from_bits(format, bits))
                .ok_or_else(|| error("hexadecimal float constant out of range for type")),
        }
    }

    /// Reads a number attribute. Without `ty`, a type may follow.
    pub(super) fn number_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let number = self.number("expected constant integer or floating point value")?;
        let ty = match ty {
            Some(ty) => ty,
            None if self.eat(":") => self.ty()?,
            None if number.notation == Notation::Float => Type::F64,
            None => Type::I64,
        };
        if let Some(format) = ty.as_float() {
            return self.float_value(number, format).map(Attr::from_float);
        }
        if number.notation == Notation::Float {
            return Err(self.error("floating point value not valid for specified type"));
        }
        let error = |message: &str| -> Diagnostic { self.error_at(number.offset, message) };
        let width = ty.constant_width();
        let width = width.ok_or_else(|| error("integer literal not valid for specified type"))?;
        if number.negative && ty.is_unsigned_integer() {
            return Err(error(
                "negative integer literal not valid for unsigned integer type",
            ));
        }
        let value = number.to_int(ty, width);
        Ok(Attr::from_int(
            ty,
            value.ok_or_else(|| error("integer constant out of range for attribute"))?,
        ))
    }
}
