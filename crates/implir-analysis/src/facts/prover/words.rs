//! Machine arithmetic in terms of unbounded integers.
//!
//! A word is a sum that equals it modulo `2^width`, so adding and scaling need no case for
//! wrapping. Only reading a word as a number does: that subtracts the multiple of `2^width` that
//! brings the sum into range, which is a new variable unless the ranges decide it.
//!
//! `None` means that the result is not linear or too large. The caller then lets it be anything.

use implir_ir::linear::Interval;
use implir_ir::traits::{Operator, Reading};

use super::formula::{Formula, Formulas, Sum};

/// A word with more terms than this gets a variable of its own.
const MAX_TERMS: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Word {
    sum: Sum,
    width: u32,
    promise: Promise,
}

/// What is known of a word's sum, besides that it has the word's bits.
#[derive(Clone, Copy, PartialEq, Debug)]
enum Promise {
    Nothing,
    /// It lies here, though the ranges of its variables may not show that.
    Within(Interval),
    /// It equals this reading unless the word is poison. A poison word may be out of range, so
    /// nothing but the use of this word may rely on it.
    Exact(Reading),
}

pub(super) fn range(width: u32, reading: Reading) -> Interval {
    let low = if reading == Reading::Signed {
        -(1 << (width - 1))
    } else {
        0
    };
    Interval {
        low,
        high: low + (1 << width) - 1,
    }
}

impl Word {
    pub fn new(sum: &Sum, width: u32) -> Word {
        let unused = i128::BITS - width;
        Word {
            sum: sum.map(|number| number << unused >> unused),
            width,
            promise: Promise::Nothing,
        }
    }

    pub fn width(&self) -> u32 {
        self.width
    }

    pub fn is_constant(&self) -> bool {
        self.sum.as_constant().is_some()
    }

    /// The same bits, read without trusting that they did not overflow.
    pub fn wrapped(&self) -> Word {
        match self.promise {
            Promise::Exact(_) => Word::new(&self.sum, self.width),
            _ => self.clone(),
        }
    }

    fn exact_reading(&self) -> Option<Reading> {
        match self.promise {
            Promise::Exact(reading) => Some(reading),
            _ => None,
        }
    }

    fn is_all_ones(&self) -> bool {
        self.sum.as_constant() == Some(-1)
    }
}

impl Formulas {
    pub fn any_word(&mut self, width: u32) -> Word {
        Word::new(
            &Sum::variable(self.free(range(width, Reading::Signed))),
            width,
        )
    }

    /// The number that a word stands for.
    pub fn read(&mut self, word: &Word, reading: Reading) -> Option<Sum> {
        let all @ Interval { low, .. } = range(word.width, reading);
        let is_in_range = matches!(word.promise, Promise::Within(known) if known.hull(all) == all);
        if is_in_range || word.exact_reading() == Some(reading) {
            return Some(word.sum.clone());
        }
        self.remainder(&word.sum.clone().offset(-low)?, 1 << word.width)?
            .offset(low)
    }

    pub fn read_both(&mut self, a: &Word, b: &Word, reading: Reading) -> Option<(Sum, Sum)> {
        Some((self.read(a, reading)?, self.read(b, reading)?))
    }

    /// The word of one bit that is set where `condition` holds.
    pub fn bit(&mut self, condition: Formula) -> Option<Word> {
        let (one, zero) = (Sum::constant(1), Sum::constant(0));
        Some(Word::new(
            &self.choose(condition, one, zero, Interval::ALL)?,
            1,
        ))
    }

    pub fn is_set(&mut self, bit: &Word) -> Option<Formula> {
        let number = self.read(bit, Reading::Unsigned)?;
        self.at_most(&Sum::constant(1), &number)
    }

    pub fn words_equal(&mut self, a: &Word, b: &Word) -> Option<Formula> {
        let (a, b) = self.read_both(
            a,
            b,
            a.exact_reading()
                .or(b.exact_reading())
                .unwrap_or(Reading::Signed),
        )?;
        self.equal(&a, &b)
    }

    pub fn word_less(&mut self, a: &Word, b: &Word, reading: Reading) -> Option<Formula> {
        let (a, b) = self.read_both(a, b, reading)?;
        Some(!self.at_most(&b, &a)?)
    }

    pub fn select(
        &mut self,
        condition: Formula,
        yes: &Word,
        no: &Word,
        reading: Reading,
    ) -> Option<Word> {
        let width = yes.width;
        let (yes, no) = self.read_both(&yes.wrapped(), &no.wrapped(), reading)?;
        Some(Word::new(
            &self.choose(condition, yes, no, range(width, reading))?,
            width,
        ))
    }

    pub fn cast(&mut self, word: &Word, reading: Reading, width: u32) -> Option<Word> {
        if width <= word.width {
            return Some(Word::new(&word.sum, width));
        }
        Some(Word::new(&self.read(word, reading)?, width))
    }

    /// An operator that is no comparison, on words of one width.
    pub fn arithmetic(&mut self, operator: Operator, a: &Word, b: &Word) -> Option<Word> {
        let width = a.width;
        let shift = || {
            b.sum
                .as_constant()
                .filter(|by| (0..width.into()).contains(by))
        };
        let sum = match operator {
            Operator::Add | Operator::Sub | Operator::Mul => ring(operator, &a.sum, &b.sum)?,
            Operator::ExactAdd(reading)
            | Operator::ExactSub(reading)
            | Operator::ExactMul(reading) => {
                let (a, b) = self.read_both(a, b, reading)?;
                let sum = ring(operator, &a, &b)?;
                if sum.terms().len() <= MAX_TERMS && sum.as_constant().is_none() {
                    return Some(Word {
                        sum,
                        width,
                        promise: Promise::Exact(reading),
                    });
                }
                sum
            }
            Operator::ShiftLeft => a.sum.times(1 << shift()?)?,
            Operator::ShiftRight(reading) => {
                let number = self.read(a, reading)?;
                self.quotient(&number, 1 << shift()?)?
            }
            Operator::Min(reading) | Operator::Max(reading) => {
                let less = self.word_less(a, b, reading)?;
                let first = if operator == Operator::Min(reading) {
                    less
                } else {
                    !less
                };
                return self.select(first, a, b, reading);
            }
            Operator::And | Operator::Or | Operator::Xor => self.bitwise(operator, a, b)?,
            _ => self.division(operator, a, b)?,
        };
        let is_short = (1..=MAX_TERMS).contains(&sum.terms().len());
        match remainder_range(operator, b).filter(|_| is_short) {
            Some(known) => Some(Word {
                sum,
                width,
                promise: Promise::Within(known),
            }),
            None => self.shortened(Word::new(&sum, width)),
        }
    }

    fn shortened(&mut self, word: Word) -> Option<Word> {
        if word.sum.terms().len() <= MAX_TERMS {
            return Some(word);
        }
        let number = self.read(&word, Reading::Signed)?;
        let range = self
            .interval(&number)?
            .intersection(range(word.width, Reading::Signed));
        let name = self.defined(range, |formulas, name| formulas.equal(name, &number))?;
        Some(Word::new(&Sum::variable(name), word.width))
    }

    fn division(&mut self, operator: Operator, a: &Word, b: &Word) -> Option<Sum> {
        let reading = match operator {
            Operator::Div(reading) | Operator::CeilDiv(reading) | Operator::Rem(reading) => reading,
            Operator::FloorDiv | Operator::Mod => Reading::Signed,
            _ => return None,
        };
        let Some(divisor) = self.read(b, reading)?.as_constant() else {
            return self.division_by_variable(operator, reading, a, b);
        };
        if divisor == 0 {
            return None;
        }
        let number = self.read(a, reading)?;
        let quotient = match operator {
            Operator::CeilDiv(_) => self.quotient_rounded_up(&number, divisor)?,
            Operator::Div(Reading::Signed) | Operator::Rem(Reading::Signed) => {
                let down = self.quotient(&number, divisor)?;
                let up = self.quotient_rounded_up(&number, divisor)?;
                let is_positive = self.non_negative(number.times(divisor.signum())?)?;
                self.choose(is_positive, down, up, Interval::ALL)?
            }
            _ => self.quotient(&number, divisor)?,
        };
        match operator {
            Operator::Rem(_) | Operator::Mod => number.combine(1, &quotient, -divisor),
            _ => Some(quotient),
        }
    }

    fn quotient_rounded_up(&mut self, number: &Sum, divisor: i128) -> Option<Sum> {
        self.quotient(&number.clone().offset(divisor - divisor.signum())?, divisor)
    }

    /// Not linear, but bounded by the inputs when neither is negative.
    fn division_by_variable(
        &mut self,
        operator: Operator,
        reading: Reading,
        a: &Word,
        b: &Word,
    ) -> Option<Sum> {
        let (number, divisor) = self.read_both(&a.wrapped(), &b.wrapped(), reading)?;
        let result = self.defined(range(a.width, reading), |formulas, result| {
            let largest_remainder = divisor.clone().offset(-1)?;
            let (lower, upper) = (
                formulas.non_negative(result.clone())?,
                formulas.at_most(result, &number)?,
            );
            let mut bounds = formulas.and(lower, upper);
            if matches!(operator, Operator::Rem(_) | Operator::Mod) {
                let small = formulas.at_most(result, &largest_remainder)?;
                bounds = formulas.and(bounds, small);
            }
            let signs = (
                formulas.non_negative(number.clone())?,
                formulas.non_negative(largest_remainder)?,
            );
            let is_plain = formulas.and(signs.0, signs.1);
            Some(formulas.or(!is_plain, bounds))
        })?;
        Some(Sum::variable(result))
    }

    fn bitwise(&mut self, operator: Operator, a: &Word, b: &Word) -> Option<Sum> {
        let (a, b) = if a.is_constant() { (b, a) } else { (a, b) };
        if operator == Operator::Xor && b.is_all_ones() {
            return b.sum.minus(&a.sum);
        }
        let common = self.common_bits(&a.wrapped(), &b.wrapped())?;
        match operator {
            Operator::And => Some(common),
            Operator::Or => a.sum.plus(&b.sum)?.minus(&common),
            _ => a.sum.plus(&b.sum)?.combine(1, &common, -2),
        }
    }

    /// `a & b`, which is exact if `b` is a constant whose set bits are its lowest or its highest.
    fn common_bits(&mut self, a: &Word, b: &Word) -> Option<Sum> {
        let is_power_of_two = |number: i128| number > 0 && number.count_ones() == 1;
        match (a.sum.as_constant(), b.sum.as_constant()) {
            (Some(a), Some(b)) => return Some(Sum::constant(a & b)),
            (_, Some(mask)) if is_power_of_two(mask + 1) => {
                return self.remainder(&a.sum, mask + 1);
            }
            (_, Some(mask)) if is_power_of_two(-mask) => {
                return self.quotient(&a.sum, -mask)?.times(-mask);
            }
            _ => {}
        }
        let all = range(a.width, Reading::Unsigned);
        let (a, b) = self.read_both(a, b, Reading::Unsigned)?;
        let high = self
            .interval(&a)?
            .high
            .min(self.interval(&b)?.high)
            .min(all.high);
        let common = self.defined(Interval { low: 0, high }, |formulas, common| {
            let (in_a, in_b) = (formulas.at_most(common, &a)?, formulas.at_most(common, &b)?);
            let either_fits =
                formulas.at_most(&a.plus(&b)?.minus(common)?, &Sum::constant(all.high))?;
            let in_both = formulas.and(in_a, in_b);
            Some(formulas.and(in_both, either_fits))
        })?;
        Some(Sum::variable(common))
    }
}

/// A sum, a difference, or a product with a constant.
fn ring(operator: Operator, a: &Sum, b: &Sum) -> Option<Sum> {
    match operator {
        Operator::Add | Operator::ExactAdd(_) => a.plus(b),
        Operator::Sub | Operator::ExactSub(_) => a.minus(b),
        _ => a
            .as_constant()
            .map_or_else(|| a.times(b.as_constant()?), |factor| b.times(factor)),
    }
}

/// The range of a remainder by a positive constant. Knowing it spares a carry when it is read.
fn remainder_range(operator: Operator, divisor: &Word) -> Option<Interval> {
    let high = divisor.sum.as_constant().filter(|divisor| *divisor > 0)? - 1;
    match operator {
        Operator::Rem(Reading::Signed) => Some(Interval { low: -high, high }),
        Operator::Rem(Reading::Unsigned) | Operator::Mod => Some(Interval { low: 0, high }),
        _ => None,
    }
}
