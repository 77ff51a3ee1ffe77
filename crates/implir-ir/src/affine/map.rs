//! Affine maps and integer sets.

use crate::{AffineExpr, AffineKind};

/// `(d0, d1)[s0] -> (d0 + s0, d1)`: a function from dimensions and symbols to a list of integers.
///
/// ```
/// use implir_ir::{AffineExpr, AffineMap};
///
/// let shift = AffineMap::new(1, 1, [AffineExpr::dim(0) + AffineExpr::symbol(0)]);
/// assert_eq!(shift.to_string(), "(d0)[s0] -> (d0 + s0)");
/// assert_eq!(shift.evaluate(&[3, 4]), Some(vec![7]));
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct AffineMap {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The expression for each result.
    pub results: Box<[AffineExpr]>,
}

/// `(d0)[s0] : (d0 >= 0, d0 - s0 == 0)`: the points that meet every constraint.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IntegerSet {
    /// The number of dimensions.
    pub dims: u32,
    /// The number of symbols.
    pub symbols: u32,
    /// The constraints.
    pub constraints: Box<[AffineConstraint]>,
}

/// `expr == 0` or `expr >= 0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct AffineConstraint {
    /// What is compared with zero.
    pub expr: AffineExpr,
    /// Whether the comparison is `==`.
    pub is_equality: bool,
}

impl AffineMap {
    /// The map with the given results.
    pub fn new(dims: u32, symbols: u32, results: impl IntoIterator<Item = AffineExpr>) -> Self {
        Self {
            dims,
            symbols,
            results: results.into_iter().collect(),
        }
    }

    /// `(d0, d1, ...) -> (d0, d1, ...)`.
    pub fn identity(dims: u32) -> Self {
        Self::new(dims, 0, (0..dims).map(AffineExpr::dim))
    }

    /// `() -> (value)`.
    pub fn constant(value: i64) -> Self {
        Self::new(0, 0, [AffineExpr::constant(value)])
    }

    /// The number of dimensions and symbols together.
    pub fn input_count(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }

    /// Whether the results are the dimensions, in order.
    pub fn is_identity(&self) -> bool {
        self.results
            .iter()
            .map(|result| result.kind())
            .eq((0..self.dims).map(AffineKind::Dim))
    }

    /// The position of the dimension that each result is, if they are all the dimensions in some order.
    pub fn as_permutation(&self) -> Option<Vec<usize>> {
        let mut seen = vec![false; self.dims as usize];
        let position = |result: &AffineExpr| match result.kind() {
            AffineKind::Dim(dim) => {
                (!std::mem::replace(seen.get_mut(dim as usize)?, true)).then_some(dim as usize)
            }
            _ => None,
        };
        let positions: Vec<usize> = self.results.iter().map(position).collect::<Option<_>>()?;
        (positions.len() == self.dims as usize).then_some(positions)
    }

    /// The value of the one result, if it is a number.
    pub fn as_constant(&self) -> Option<i64> {
        match *self.results {
            [only] => only.as_constant(),
            _ => None,
        }
    }

    /// The results for `inputs`: the dimensions, then the symbols.
    pub fn evaluate(&self, inputs: &[i64]) -> Option<Vec<i64>> {
        let (dims, symbols) = inputs.split_at_checked(self.dims as usize)?;
        self.results
            .iter()
            .map(|result| result.evaluate(dims, symbols))
            .collect()
    }

    /// The map that applies `inner` and then this one. The symbols of `inner` follow this map's.
    pub fn compose(&self, inner: &AffineMap) -> AffineMap {
        let symbols = self.symbols + inner.symbols;
        let moved: Vec<_> = (self.symbols..symbols).map(AffineExpr::symbol).collect();
        let dims: Vec<_> = inner
            .results
            .iter()
            .map(|expr| expr.substitute(&[], &moved))
            .collect();
        Self::new(
            inner.dims,
            symbols,
            self.results.iter().map(|expr| expr.substitute(&dims, &[])),
        )
    }

    /// This map with each result [`simplified`](AffineExpr::simplified).
    pub fn simplified(&self) -> AffineMap {
        Self::new(
            self.dims,
            self.symbols,
            self.results.iter().map(|result| result.simplified()),
        )
    }
}

impl IntegerSet {
    /// The number of dimensions and symbols together.
    pub fn input_count(&self) -> usize {
        self.dims as usize + self.symbols as usize
    }
}
