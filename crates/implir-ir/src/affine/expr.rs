//! The interned expression tree, and what can be read from it.

use std::num::NonZeroU32;

use crate::intern::interner;
use crate::{HashMap, grow_stack};

/// An interned affine expression over numbered dimensions and symbols.
///
/// The operators simplify as they build, exactly as MLIR's do.
///
/// ```
/// use implir_ir::AffineExpr;
///
/// let d0 = AffineExpr::dim(0);
/// assert_eq!((d0 * 4 + 2).floor_div(2).to_string(), "d0 * 2 + 1");
/// assert_eq!((d0 % 3).evaluate(&[-1], &[]), Some(2));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct AffineExpr(NonZeroU32);

/// What an [`AffineExpr`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineKind {
    /// `d0`.
    Dim(u32),
    /// `s0`.
    Symbol(u32),
    /// A number.
    Constant(i64),
    /// An operator and its operands. `a - b` is `a + b * -1`.
    Binary(AffineOp, AffineExpr, AffineExpr),
}

/// An operator of affine expressions.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AffineOp {
    /// `+`.
    Add,
    /// `*`.
    Mul,
    /// `mod`, whose result is never negative.
    Mod,
    /// `floordiv`.
    FloorDiv,
    /// `ceildiv`.
    CeilDiv,
}

impl AffineOp {
    /// How the operator is written.
    pub fn spelling(self) -> &'static str {
        match self {
            Self::Add => "+",
            Self::Mul => "*",
            Self::Mod => "mod",
            Self::FloorDiv => "floordiv",
            Self::CeilDiv => "ceildiv",
        }
    }

    /// The result on two numbers, unless it overflows, divides by zero, or has a modulus below 1.
    pub fn apply(self, lhs: i64, rhs: i64) -> Option<i64> {
        let inexact = || lhs % rhs != 0;
        let same_sign = (lhs < 0) == (rhs < 0);
        match self {
            Self::Add => lhs.checked_add(rhs),
            Self::Mul => lhs.checked_mul(rhs),
            Self::Mod => (rhs > 0).then(|| lhs.rem_euclid(rhs)),
            Self::FloorDiv => Some(lhs.checked_div(rhs)? - i64::from(inexact() && !same_sign)),
            Self::CeilDiv => Some(lhs.checked_div(rhs)? + i64::from(inexact() && same_sign)),
        }
    }
}

#[derive(Clone, Copy)]
struct Facts {
    divisor: u64,
    depth: u32,
    size: u32,
    symbolic: bool,
    pure: bool,
}

interner!(EXPRS<AffineKind, Facts> = &[]);

impl Facts {
    fn of(kind: &AffineKind) -> Facts {
        let leaf = Facts {
            divisor: 1,
            depth: 0,
            size: 1,
            symbolic: true,
            pure: true,
        };
        let (op, lhs, rhs) = match *kind {
            AffineKind::Dim(_) => {
                return Facts {
                    symbolic: false,
                    ..leaf
                };
            }
            AffineKind::Symbol(_) => return leaf,
            AffineKind::Constant(value) => {
                return Facts {
                    divisor: value.unsigned_abs(),
                    ..leaf
                };
            }
            AffineKind::Binary(op, lhs, rhs) => (op, lhs, rhs),
        };
        let (left, right, constant) = (lhs.facts(), rhs.facts(), rhs.as_constant());
        let divisor = match (op, constant.map(i64::unsigned_abs)) {
            (AffineOp::Add | AffineOp::Mod, _) => gcd(left.divisor, right.divisor),
            (AffineOp::Mul, _) => left
                .divisor
                .checked_mul(right.divisor)
                .unwrap_or(left.divisor),
            (_, Some(by @ 1..)) if left.divisor % by == 0 => left.divisor / by,
            _ => 1,
        };
        Facts {
            divisor,
            depth: left.depth.max(right.depth).saturating_add(1),
            size: left.size.saturating_add(right.size),
            symbolic: left.symbolic && right.symbolic,
            pure: left.pure && right.pure && (op == AffineOp::Add || constant.is_some()),
        }
    }
}

pub(super) fn gcd(mut a: u64, mut b: u64) -> u64 {
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

impl AffineExpr {
    /// Interns `kind` as it is.
    pub(super) fn new(kind: AffineKind) -> Self {
        Self(EXPRS.intern(kind, Facts::of))
    }

    /// The dimension at `position`.
    pub fn dim(position: u32) -> Self {
        Self::new(AffineKind::Dim(position))
    }

    /// The symbol at `position`.
    pub fn symbol(position: u32) -> Self {
        Self::new(AffineKind::Symbol(position))
    }

    /// A number.
    pub fn constant(value: i64) -> Self {
        Self::new(AffineKind::Constant(value))
    }

    /// What this expression is.
    #[inline]
    pub fn kind(self) -> AffineKind {
        EXPRS.get(self.0).value
    }

    fn facts(self) -> Facts {
        EXPRS.get(self.0).facts
    }

    /// The value of a number.
    pub fn as_constant(self) -> Option<i64> {
        match self.kind() {
            AffineKind::Constant(value) => Some(value),
            _ => None,
        }
    }

    /// The operands, if the outermost operator is `op`.
    pub fn operands_of(self, op: AffineOp) -> Option<(Self, Self)> {
        match self.kind() {
            AffineKind::Binary(own, lhs, rhs) if own == op => Some((lhs, rhs)),
            _ => None,
        }
    }

    /// The operands, if the outermost operator is `op` and its right operand is a number.
    pub(crate) fn by_constant(self, op: AffineOp) -> Option<(Self, i64)> {
        let (lhs, rhs) = self.operands_of(op)?;
        Some((lhs, rhs.as_constant()?))
    }

    /// Whether no dimension occurs in it.
    pub fn is_symbolic(self) -> bool {
        self.facts().symbolic
    }

    /// Whether it multiplies and divides by numbers only, never by symbols.
    pub fn is_pure_affine(self) -> bool {
        self.facts().pure
    }

    /// A number that is known to divide every value of this expression. It is 0 for zero.
    pub fn largest_known_divisor(self) -> u64 {
        self.facts().divisor
    }

    /// The number of operators on the longest path to a leaf.
    pub fn depth(self) -> usize {
        self.facts().depth as usize
    }

    /// The number of dimensions, symbols and numbers in its text.
    pub fn size(self) -> usize {
        self.facts().size as usize
    }

    /// Computes a value for each distinct subexpression, operands first, and gives the last.
    ///
    /// `visit` gets the values of the two operands when the subexpression has any.
    pub fn reduce<T: Clone>(self, mut visit: impl FnMut(Self, Option<(T, T)>) -> T) -> T {
        self.reduce_with(&mut visit, &mut HashMap::new())
    }

    fn reduce_with<T: Clone>(
        self,
        visit: &mut impl FnMut(Self, Option<(T, T)>) -> T,
        known: &mut HashMap<Self, T>,
    ) -> T {
        let AffineKind::Binary(_, lhs, rhs) = self.kind() else {
            return visit(self, None);
        };
        if let Some(value) = known.get(&self) {
            return value.clone();
        }
        let operands =
            grow_stack(|| (lhs.reduce_with(visit, known), rhs.reduce_with(visit, known)));
        let value = visit(self, Some(operands));
        known.insert(self, value.clone());
        value
    }

    /// Whether `part` occurs in this expression.
    pub fn contains(self, part: Self) -> bool {
        self.reduce(|expr, operands| expr == part || operands.is_some_and(|(a, b)| a || b))
    }

    /// The value for the given dimensions and symbols, unless one is missing or
    /// [`AffineOp::apply`] has no result.
    pub fn evaluate(self, dims: &[i64], symbols: &[i64]) -> Option<i64> {
        self.reduce(
            |expr, operands: Option<(Option<i64>, Option<i64>)>| match expr.kind() {
                AffineKind::Dim(position) => dims.get(position as usize).copied(),
                AffineKind::Symbol(position) => symbols.get(position as usize).copied(),
                AffineKind::Constant(value) => Some(value),
                AffineKind::Binary(op, ..) => operands.and_then(|(lhs, rhs)| op.apply(lhs?, rhs?)),
            },
        )
    }

    /// This expression with each dimension and symbol replaced by the one at its position.
    /// Those past the end of their list stay.
    pub fn substitute(self, dims: &[Self], symbols: &[Self]) -> Self {
        self.reduce(|expr, operands| match (expr.kind(), operands) {
            (AffineKind::Dim(position), _) => *dims.get(position as usize).unwrap_or(&expr),
            (AffineKind::Symbol(position), _) => *symbols.get(position as usize).unwrap_or(&expr),
            (AffineKind::Binary(op, old_lhs, old_rhs), Some((lhs, rhs)))
                if (lhs, rhs) != (old_lhs, old_rhs) =>
            {
                Self::binary(op, lhs, rhs)
            }
            _ => expr,
        })
    }
}
