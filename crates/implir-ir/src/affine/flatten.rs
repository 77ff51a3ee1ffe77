//! Simplifying an expression by collecting it into one sum of terms.

use std::collections::BTreeMap;

use super::expr::gcd;
use crate::{AffineExpr, AffineKind, AffineOp, HashMap};

/// What a coefficient multiplies, in the order in which a sum is written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Term {
    Dim(u32),
    Symbol(u32),
    /// A part that is not linear, numbered in order of appearance.
    Local(usize),
    One,
}

/// The coefficients that are not zero.
type Sum = BTreeMap<Term, i64>;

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
                    AffineKind::Dim(position) => Some(single(Term::Dim(position), 1)),
                    AffineKind::Symbol(position) => Some(single(Term::Symbol(position), 1)),
                    AffineKind::Constant(value) => Some(single(Term::One, value)),
                    AffineKind::Binary(op, ..) => {
                        operands.and_then(|(a, b)| locals.combine(op, a?, b?))
                    }
                },
            );
        sum.map_or(self, |sum| locals.expr(&sum))
    }
}

fn single(term: Term, coefficient: i64) -> Sum {
    Sum::from_iter((coefficient != 0).then_some((term, coefficient)))
}

fn as_constant(sum: &Sum) -> Option<i64> {
    sum.keys()
        .all(|&term| term == Term::One)
        .then(|| sum.values().sum())
}

/// `sum + other · factor`, unless that overflows.
fn add_scaled(mut sum: Sum, other: &Sum, factor: i64) -> Option<Sum> {
    for (&term, coefficient) in other {
        let total = coefficient
            .checked_mul(factor)?
            .checked_add(sum.remove(&term).unwrap_or(0))?;
        sum.extend((total != 0).then_some((term, total)));
    }
    Some(sum)
}

impl Locals {
    fn combine(&mut self, op: AffineOp, lhs: Sum, rhs: Sum) -> Option<Sum> {
        match (op, as_constant(&rhs)) {
            (AffineOp::Add, _) => add_scaled(lhs, &rhs, 1),
            (AffineOp::Mul, Some(factor)) => add_scaled(Sum::new(), &lhs, factor),
            (AffineOp::Mod, Some(modulus @ 1..)) => {
                let quotient = self.divide(AffineOp::FloorDiv, lhs.clone(), modulus);
                add_scaled(lhs, &quotient, -modulus)
            }
            (_, Some(divisor @ 1..)) => Some(self.divide(op, lhs, divisor)),
            _ => Some(self.local(AffineExpr::binary(op, self.expr(&lhs), self.expr(&rhs)))),
        }
    }

    fn divide(&mut self, op: AffineOp, mut dividend: Sum, divisor: i64) -> Sum {
        let magnitudes = dividend.values().map(|value| value.unsigned_abs());
        let common = magnitudes.fold(divisor.unsigned_abs(), gcd) as i64;
        dividend.values_mut().for_each(|value| *value /= common);
        match divisor / common {
            1 => dividend,
            divisor => self.local(AffineExpr::binary(op, self.expr(&dividend), divisor.into())),
        }
    }

    fn local(&mut self, expr: AffineExpr) -> Sum {
        let position = *self.positions.entry(expr).or_insert_with(|| {
            self.exprs.push(expr);
            self.exprs.len() - 1
        });
        single(Term::Local(position), 1)
    }

    fn expr(&self, sum: &Sum) -> AffineExpr {
        sum.iter()
            .fold(AffineExpr::constant(0), |total, (&term, &coefficient)| {
                let term = match term {
                    Term::Dim(position) => AffineExpr::dim(position),
                    Term::Symbol(position) => AffineExpr::symbol(position),
                    Term::Local(position) => self.exprs[position],
                    Term::One => AffineExpr::constant(1),
                };
                total + term * coefficient
            })
    }
}
