//! Affine index expressions, which exist only in normal form.

use std::fmt;
use std::ops::RangeInclusive;

use implir_ir::linear::{Interval, Linear};
use implir_ir::{AffineExpr, AffineKind, AffineOp};

use super::{IndexError, IndexSymbol, StaticSymbol};

type Sum<'s> = Linear<IndexSymbol<'s>>;

/// A sum of scaled symbols and an offset. Two that are equal as sums are equal as values.
///
/// ```
/// use implir_analysis::indexing::{AffineIndex, IndexContext};
///
/// let mut context = IndexContext::new();
/// let (i, j) = (context.symbol(), context.symbol());
/// assert_eq!(AffineIndex::new([(2, i), (0, j), (-1, i)], 0)?, AffineIndex::Iterator(i));
/// assert_eq!(AffineIndex::new([(1, j), (8, i)], -3)?.to_string(), "8 * i0 + i1 - 3");
/// # Ok::<(), implir_analysis::indexing::IndexError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum AffineIndex<'s> {
    /// A number.
    Fixed(i64),
    /// A symbol alone.
    Iterator(IndexSymbol<'s>),
    /// Anything else.
    Sum(AffineSum<'s>),
}

/// An index that is neither a number nor a lone symbol. Only [`AffineIndex`] can make one:
///
/// ```compile_fail,E0423
/// use implir_analysis::indexing::AffineSum;
///
/// let not_normal = AffineSum(implir_ir::linear::Linear::constant(0).into());
/// ```
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct AffineSum<'s>(Box<Sum<'s>>);

impl<'s> AffineSum<'s> {
    /// Each coefficient with its symbol, in the order of the symbols. None is zero or repeated.
    pub fn terms(&self) -> impl ExactSizeIterator<Item = (i64, IndexSymbol<'s>)> {
        self.0
            .terms()
            .iter()
            .map(|&(symbol, coefficient)| (coefficient as i64, symbol))
    }

    /// The constant.
    pub fn offset(&self) -> i64 {
        self.0.constant as i64
    }
}

impl<'s> AffineIndex<'s> {
    /// The sum of `coefficient * symbol` over `terms`, plus `offset`.
    pub fn new(
        terms: impl IntoIterator<Item = (i64, IndexSymbol<'s>)>,
        offset: i64,
    ) -> Result<Self, IndexError> {
        let terms = terms
            .into_iter()
            .map(|(coefficient, symbol)| (symbol, coefficient.into()));
        Self::normal(Sum::sum(terms, offset.into()))
    }

    /// `self + other`.
    pub fn checked_add(&self, other: &Self) -> Result<Self, IndexError> {
        Self::normal(self.sum().plus(&other.sum()))
    }

    /// `self - other`.
    pub fn checked_sub(&self, other: &Self) -> Result<Self, IndexError> {
        Self::normal(self.sum().minus(&other.sum()))
    }

    /// `self * factor`.
    pub fn checked_mul(&self, factor: i64) -> Result<Self, IndexError> {
        Self::normal(self.sum().times(factor.into()))
    }

    /// Its value for the given value of each symbol.
    pub fn evaluate(
        &self,
        mut value: impl FnMut(IndexSymbol<'s>) -> i64,
    ) -> Result<i64, IndexError> {
        narrow(self.sum().evaluate(|symbol| value(symbol).into()))
    }

    /// Its least and greatest value. `None` unless each of its symbols is among `symbols`, with a
    /// range that admits some value.
    pub fn bounds(
        &self,
        symbols: &[StaticSymbol<'s>],
    ) -> Result<Option<RangeInclusive<i64>>, IndexError> {
        let largest = |symbol| {
            symbols
                .iter()
                .find(|known| known.symbol() == symbol)?
                .largest()
                .filter(|most| *most >= 0)
        };
        let mut is_bounded = true;
        let range = self.sum().interval(|symbol| {
            let high = largest(symbol);
            is_bounded &= high.is_some();
            Interval {
                low: 0,
                high: high.unwrap_or(0).into(),
            }
        });
        if !is_bounded {
            return Ok(None);
        }
        Ok(Some(
            narrow(range.map(|range| range.low))?..=narrow(range.map(|range| range.high))?,
        ))
    }

    /// The index that `expr` is when `dims` and `symbols` stand for its dimensions and symbols.
    pub fn from_affine(
        expr: AffineExpr,
        dims: &[Self],
        symbols: &[Self],
    ) -> Result<Self, IndexError> {
        let refusal = || IndexError::NotLinear { expr };
        expr.simplified().reduce(
            |part, operands: Option<(Result<Self, _>, Result<Self, _>)>| match (
                part.kind(),
                operands,
            ) {
                (AffineKind::Constant(number), _) => Ok(Self::Fixed(number)),
                (AffineKind::Dim(at), _) => dims.get(at as usize).cloned().ok_or_else(refusal),
                (AffineKind::Symbol(at), _) => {
                    symbols.get(at as usize).cloned().ok_or_else(refusal)
                }
                (AffineKind::Binary(op, ..), Some((a, b))) => match (op, a?, b?) {
                    (AffineOp::Add, a, b) => a.checked_add(&b),
                    (AffineOp::Mul, other, Self::Fixed(by))
                    | (AffineOp::Mul, Self::Fixed(by), other) => other.checked_mul(by),
                    (_, Self::Fixed(a), Self::Fixed(b)) => {
                        op.apply(a, b).map(Self::Fixed).ok_or_else(refusal)
                    }
                    _ => Err(refusal()),
                },
                (AffineKind::Binary(..), None) => Err(refusal()),
            },
        )
    }

    /// It as an expression of the `affine` dialect, with the given expression for each symbol.
    pub fn to_affine(&self, expr: impl FnMut(IndexSymbol<'s>) -> AffineExpr) -> AffineExpr {
        AffineExpr::from_linear(&self.sum(), expr).expect("the numbers of an index fit in an i64")
    }

    fn normal(sum: Option<Sum<'s>>) -> Result<Self, IndexError> {
        let sum = sum.filter(Sum::fits_i64).ok_or(IndexError::Overflow)?;
        Ok(match (sum.terms(), sum.constant) {
            ([], number) => Self::Fixed(number as i64),
            (&[(symbol, 1)], 0) => Self::Iterator(symbol),
            _ => Self::Sum(AffineSum(Box::new(sum))),
        })
    }

    fn sum(&self) -> Sum<'s> {
        match self {
            Self::Fixed(number) => Sum::constant((*number).into()),
            Self::Iterator(symbol) => Sum::variable(*symbol),
            Self::Sum(sum) => (*sum.0).clone(),
        }
    }
}

fn narrow(number: Option<i128>) -> Result<i64, IndexError> {
    number
        .and_then(|number| number.try_into().ok())
        .ok_or(IndexError::Overflow)
}

impl fmt::Display for AffineIndex<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sum = self.sum();
        let offset = (sum.constant != 0 || sum.terms().is_empty()).then_some((None, sum.constant));
        let parts = sum
            .terms()
            .iter()
            .map(|&(symbol, number)| (Some(symbol), number))
            .chain(offset);
        for (at, (symbol, number)) in parts.enumerate() {
            let signs = if at == 0 { ["", "-"] } else { [" + ", " - "] };
            f.write_str(signs[usize::from(number < 0)])?;
            match (symbol, number.abs()) {
                (None, number) => write!(f, "{number}")?,
                (Some(symbol), 1) => write!(f, "{symbol}")?,
                (Some(symbol), number) => write!(f, "{number} * {symbol}")?,
            }
        }
        Ok(())
    }
}
