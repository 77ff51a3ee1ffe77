//! Products of two variables, which are linear only where the factors are bounded.
//!
//! What is said of a product has the form "if the factors lie here, then ...", which is true in any
//! scope. The premises at its first use only suggest where.

use implir_ir::linear::Interval;
use implir_ir::traits::Reading;

use super::formula::{Formula, Formulas, Sum};
use super::premises::Premises;
use super::words::{Word, range};

impl Formulas {
    /// `a * b`, exactly if one factor has a single value, or else by bounds.
    pub fn product(&mut self, a: &Word, b: &Word, premises: &Premises) -> Option<Word> {
        let width = a.width();
        let (a, b) = self.read_both(&a.wrapped(), &b.wrapped(), Reading::Signed)?;
        let factors = [a, b].map(|factor| {
            let Interval { low, high } = premises.estimate(self, &factor);
            let low = low.max(0);
            (factor, Interval { low, high })
        });
        let [(a, of_a), (b, of_b)] = &factors;
        for ((fixed, bounds), other) in factors.iter().zip([b, a]) {
            if bounds.low == bounds.high {
                let is_fixed = self.within(fixed, *bounds)?;
                let scaled = Word::new(&other.times(bounds.low)?, width);
                let anything = self.any_word(width);
                return self.select(is_fixed, &scaled, &anything, Reading::Signed);
            }
        }
        let all = range(width, Reading::Signed);
        let is_empty = of_a.low > of_a.high || of_b.low > of_b.high;
        if is_empty || of_a.high.checked_mul(of_b.high)? > all.high {
            return None;
        }
        let product = self.defined(all, |formulas, product| {
            let (has_a, has_b) = (formulas.within(a, *of_a)?, formulas.within(b, *of_b)?);
            let mut envelope = Formula::Known(true);
            // McCormick's: (a - x) * (b - y) has one sign when x and y are ends of the ranges.
            for (x, y, sign) in [
                (of_a.low, of_b.low, 1),
                (of_a.high, of_b.high, 1),
                (of_a.low, of_b.high, -1),
                (of_a.high, of_b.low, -1),
            ] {
                let corner = product.minus(&a.combine(y, b, x)?)?.offset(x * y)?;
                let side = formulas.non_negative(corner.times(sign)?)?;
                envelope = formulas.and(envelope, side);
            }
            let is_bounded = formulas.and(has_a, has_b);
            Some(formulas.or(!is_bounded, envelope))
        })?;
        Some(Word::new(&Sum::variable(product), width))
    }

    fn within(&mut self, sum: &Sum, Interval { low, high }: Interval) -> Option<Formula> {
        let from_low = self.at_most(&Sum::constant(low), sum)?;
        let to_high = self.at_most(sum, &Sum::constant(high))?;
        Some(self.and(from_low, to_high))
    }
}
