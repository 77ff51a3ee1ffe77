//! Simplifying an expression by collecting it into one sum of terms.

use crate::linear::{Linear, gcd};
use crate::{AffineExpr, AffineKind, AffineOp, HashMap};

/// What a coefficient multiplies, in the order in which a sum is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Dim(u32),
    Symbol(u32),
    /// A part that is not linear, numbered in order of appearance.
    Local(usize),
}

/// Its numbers all fit in an `i64`.
type Sum = Linear<Term>;

#[derive(Default)]
struct Locals {
    exprs: Vec<AffineExpr>,
    positions: HashMap<AffineExpr, usize>,
}

impl AffineExpr {
    /// An equal expression with like terms collected and common factors cancelled.
    ///
    /// If a coefficient would overflow, the expression is returned as it is.
    pub fn simplified(self) -> Self {
        let mut locals = Locals::default();
        let sum =
            self.reduce(
                |expr, operands: Option<(Option<Sum>, Option<Sum>)>| match expr.kind() {
                    AffineKind::Dim(position) => Some(Sum::variable(Term::Dim(position))),
                    AffineKind::Symbol(position) => Some(Sum::variable(Term::Symbol(position))),
                    AffineKind::Constant(value) => Some(Sum::constant(value.into())),
                    AffineKind::Binary(op, ..) => {
                        operands.and_then(|(a, b)| locals.combine(op, a?, b?).filter(Sum::fits_i64))
                    }
                },
            );
        sum.map_or(self, |sum| locals.expr(&sum))
    }

    /// `sum`, with the given expression for each variable, unless a number in it is too large.
    pub fn from_linear<V: Copy + Ord>(
        sum: &Linear<V>,
        mut expr: impl FnMut(V) -> Self,
    ) -> Option<Self> {
        let total =
            sum.terms()
                .iter()
                .try_fold(Self::constant(0), |total, &(variable, coefficient)| {
                    Some(total + expr(variable) * i64::try_from(coefficient).ok()?)
                })?;
        Some(total + i64::try_from(sum.constant).ok()?)
    }
}

impl Locals {
    fn combine(&mut self, op: AffineOp, lhs: Sum, rhs: Sum) -> Option<Sum> {
        match (op, rhs.as_constant()) {
            (AffineOp::Add, _) => lhs.plus(&rhs),
            (AffineOp::Mul, Some(factor)) => lhs.times(factor),
            (AffineOp::Mod, Some(modulus @ 1..)) => {
                lhs.combine(1, &self.divide(AffineOp::FloorDiv, &lhs, modulus), -modulus)
            }
            (_, Some(divisor @ 1..)) => Some(self.divide(op, &lhs, divisor)),
            _ => Some(self.local(AffineExpr::binary(op, self.expr(&lhs), self.expr(&rhs)))),
        }
    }

    fn divide(&mut self, op: AffineOp, dividend: &Sum, divisor: i128) -> Sum {
        let common = gcd(gcd(divisor, dividend.constant), dividend.common_factor());
        let dividend = dividend.map(|value| value / common);
        match (divisor / common) as i64 {
            1 => dividend,
            divisor => self.local(AffineExpr::binary(op, self.expr(&dividend), divisor.into())),
        }
    }

    fn local(&mut self, expr: AffineExpr) -> Sum {
        let position = *self.positions.entry(expr).or_insert_with(|| {
            self.exprs.push(expr);
            self.exprs.len() - 1
        });
        Sum::variable(Term::Local(position))
    }

    fn expr(&self, sum: &Sum) -> AffineExpr {
        AffineExpr::from_linear(sum, |term| match term {
            Term::Dim(position) => AffineExpr::dim(position),
            Term::Symbol(position) => AffineExpr::symbol(position),
            Term::Local(position) => self.exprs[position],
        })
        .expect("each sum was checked to fit")
    }
}
