//! Sums of variables in normal form. Affine expressions, index expressions and the prover share them.

use std::cmp::Ordering;

use smallvec::{SmallVec, smallvec};

/// `c1 * v1 + .. + constant`. The variables are distinct and in order, and no coefficient is zero.
/// Arithmetic gives `None` on overflow.
///
/// ```
/// use implir_ir::linear::Linear;
///
/// let sum = Linear::sum([('y', 2), ('x', 1), ('y', -2)], 5).unwrap();
/// assert_eq!(sum.terms(), [('x', 1)]);
/// assert_eq!(sum.evaluate(|_| 3), Some(8));
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Linear<V> {
    terms: SmallVec<[(V, i128); 2]>,
    /// The constant.
    pub constant: i128,
}

/// The numbers from `low` to `high`, both included.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Interval {
    /// The least.
    pub low: i128,
    /// The greatest.
    pub high: i128,
}

impl<V: Copy + Ord> Linear<V> {
    /// A number.
    pub fn constant(constant: i128) -> Self {
        Linear {
            terms: SmallVec::new(),
            constant,
        }
    }

    /// A variable alone.
    pub fn variable(variable: V) -> Self {
        Linear {
            terms: smallvec![(variable, 1)],
            constant: 0,
        }
    }

    /// The normal form of terms in any order.
    pub fn sum(terms: impl IntoIterator<Item = (V, i128)>, constant: i128) -> Option<Self> {
        let mut given: SmallVec<[(V, i128); 4]> = terms.into_iter().collect();
        given.sort_unstable_by_key(|term| term.0);
        let mut sum = Linear::constant(constant);
        for run in given.chunk_by(|a, b| a.0 == b.0) {
            sum.push(
                run[0].0,
                run.iter()
                    .try_fold(0, |all, term| term.1.checked_add(all))?,
            );
        }
        Some(sum)
    }

    fn push(&mut self, variable: V, coefficient: i128) {
        if coefficient != 0 {
            self.terms.push((variable, coefficient));
        }
    }

    /// Each variable with its coefficient.
    pub fn terms(&self) -> &[(V, i128)] {
        &self.terms
    }

    /// Its number, if it has no variable.
    pub fn as_constant(&self) -> Option<i128> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// The coefficient of `variable`, which is zero if it does not occur.
    pub fn coefficient(&self, variable: V) -> i128 {
        self.terms
            .iter()
            .find(|term| term.0 == variable)
            .map_or(0, |term| term.1)
    }

    /// `ours * self + theirs * other`.
    pub fn combine(&self, ours: i128, other: &Self, theirs: i128) -> Option<Self> {
        let mix = |a: i128, b: i128| product(a, ours)?.checked_add(product(b, theirs)?);
        let mut sum = Linear::constant(mix(self.constant, other.constant)?);
        let (mut left, mut right) = (self.terms(), other.terms());
        loop {
            let order = match (left.first(), right.first()) {
                (Some(a), Some(b)) => a.0.cmp(&b.0),
                (Some(_), None) => Ordering::Less,
                (None, Some(_)) => Ordering::Greater,
                (None, None) => return Some(sum),
            };
            let variable = if order.is_le() { left[0].0 } else { right[0].0 };
            let a = if order.is_le() {
                left.split_off_first()?.1
            } else {
                0
            };
            let b = if order.is_ge() {
                right.split_off_first()?.1
            } else {
                0
            };
            sum.push(variable, mix(a, b)?);
        }
    }

    /// `self + other`.
    pub fn plus(&self, other: &Self) -> Option<Self> {
        self.combine(1, other, 1)
    }

    /// `self - other`.
    pub fn minus(&self, other: &Self) -> Option<Self> {
        self.combine(1, other, -1)
    }

    /// `self * factor`.
    pub fn times(&self, factor: i128) -> Option<Self> {
        self.combine(factor, &Linear::constant(0), 0)
    }

    /// `self + amount`.
    pub fn offset(mut self, amount: i128) -> Option<Self> {
        self.constant = self.constant.checked_add(amount)?;
        Some(self)
    }

    /// The same variables, with `change` applied to each coefficient and to the constant.
    pub fn map(&self, change: impl Fn(i128) -> i128) -> Self {
        let mut changed = Linear::constant(change(self.constant));
        self.terms
            .iter()
            .for_each(|term| changed.push(term.0, change(term.1)));
        changed
    }

    /// Whether every coefficient and the constant fit in an `i64`.
    pub fn fits_i64(&self) -> bool {
        let mut numbers = self.terms.iter().map(|term| term.1).chain([self.constant]);
        numbers.all(|number| i64::try_from(number).is_ok())
    }

    /// The greatest common divisor of the coefficients; 0 if there are none.
    pub fn common_factor(&self) -> i128 {
        self.terms
            .iter()
            .fold(0, |common, term| gcd(common, term.1))
    }

    /// The sum with the smallest coefficients that is negative for the same integers.
    pub fn tightened(self) -> Self {
        match self.common_factor() {
            ..=1 => self,
            common => self.map(|number| number.div_euclid(common)),
        }
    }

    /// Its value for the given value of each variable.
    pub fn evaluate(&self, mut value: impl FnMut(V) -> i128) -> Option<i128> {
        let mut terms = self.terms.iter();
        terms.try_fold(self.constant, |sum, term| {
            sum.checked_add(product(term.1, value(term.0))?)
        })
    }

    /// Its least and greatest value for the given range of each variable.
    pub fn interval(&self, mut range: impl FnMut(V) -> Interval) -> Option<Interval> {
        let mut sum = Interval {
            low: self.constant,
            high: self.constant,
        };
        for &(variable, coefficient) in &self.terms {
            let range = range(variable);
            let (a, b) = (
                product(range.low, coefficient)?,
                product(range.high, coefficient)?,
            );
            sum.low = sum.low.checked_add(a.min(b))?;
            sum.high = sum.high.checked_add(a.max(b))?;
        }
        Some(sum)
    }
}

impl Interval {
    /// Every number.
    pub const ALL: Interval = Interval {
        low: i128::MIN,
        high: i128::MAX,
    };

    /// The numbers in both.
    pub fn intersection(self, other: Interval) -> Interval {
        Interval {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    /// The smallest interval that holds both.
    pub fn hull(self, other: Interval) -> Interval {
        Interval {
            low: self.low.min(other.low),
            high: self.high.max(other.high),
        }
    }

    /// The member that is nearest to `number`; `high` if there is none.
    pub fn nearest(self, number: i128) -> i128 {
        number.max(self.low).min(self.high)
    }
}

/// A checked product. Most factors are small, and checking a wide one is slow.
#[inline]
fn product(a: i128, b: i128) -> Option<i128> {
    match (i64::try_from(a), i64::try_from(b)) {
        (Ok(a), Ok(b)) => Some(i128::from(a) * i128::from(b)),
        // Leaving out the most negative number makes every result safe to negate.
        _ => a.checked_mul(b).filter(|product| *product != i128::MIN),
    }
}

/// The greatest common divisor, or 1 if that does not fit.
pub fn gcd(a: i128, b: i128) -> i128 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 && a != 1 {
        (a, b) = (b, a % b);
    }
    i128::try_from(a).unwrap_or(1)
}
