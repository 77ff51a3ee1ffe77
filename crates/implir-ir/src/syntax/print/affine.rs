//! Affine expressions, maps and sets.

use super::Printer;
use crate::{AffineExpr, AffineKind, AffineMap, AffineOp, IntegerSet, grow_stack};

/// Affine structures.
impl Printer<'_> {
    /// Writes `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self, map: &AffineMap) {
        self.affine_inputs(map.dims, map.symbols);
        self.enclosed(" -> (", ")", |p| {
            p.list(map.results.iter().copied(), Self::affine_expr)
        });
    }

    /// Writes `(d0)[s0] : (d0 - s0 >= 0)`.
    pub fn integer_set(&mut self, set: &IntegerSet) {
        self.affine_inputs(set.dims, set.symbols);
        self.enclosed(" : (", ")", |p| {
            p.list(&set.constraints, |p, constraint| {
                p.affine_expr(constraint.expr);
                p.text(if constraint.is_equality {
                    " == 0"
                } else {
                    " >= 0"
                });
            });
        });
    }

    /// Writes an expression over `d0, d1, ...` and `s0, s1, ...`.
    pub fn affine_expr(&mut self, expr: AffineExpr) {
        write_affine(self, expr, false, Self::text, &mut Self::affine_input);
    }

    /// Writes an expression through any printer `p`, such as an op's.
    ///
    /// `input` writes one dimension or symbol, given its position and whether it is a symbol.
    pub fn affine_expr_with<P: std::ops::DerefMut<Target = Self>>(
        p: &mut P,
        expr: AffineExpr,
        input: &mut dyn FnMut(&mut P, u32, bool),
    ) {
        write_affine(p, expr, false, |p, text| p.text(text), input);
    }

    fn affine_input(&mut self, position: u32, is_symbol: bool) {
        self.text(if is_symbol { "s" } else { "d" });
        self.integer(position.into());
    }

    fn affine_inputs(&mut self, dims: u32, symbols: u32) {
        self.enclosed("(", ")", |p| {
            p.list(0..dims, |p, dim| p.affine_input(dim, false))
        });
        if symbols > 0 {
            self.enclosed("[", "]", |p| {
                p.list(0..symbols, |p, symbol| p.affine_input(symbol, true))
            });
        }
    }
}

/// Writes `expr`, in parentheses if it has an operator and stands in a `tight` place.
fn write_affine<P>(
    p: &mut P,
    expr: AffineExpr,
    tight: bool,
    text: fn(&mut P, &str),
    input: &mut dyn FnMut(&mut P, u32, bool),
) {
    let (op, lhs, rhs) = match expr.kind() {
        AffineKind::Dim(position) => return input(p, position, false),
        AffineKind::Symbol(position) => return input(p, position, true),
        AffineKind::Constant(value) => return text(p, itoa::Buffer::new().format(value)),
        AffineKind::Binary(op, lhs, rhs) => (op, lhs, rhs),
    };
    let mut write = |p: &mut P, before: &str, expr: AffineExpr, tight: bool| {
        text(p, before);
        grow_stack(|| write_affine(p, expr, tight, text, input));
    };
    let open = if tight { "(" } else { "" };
    let negated = |value: i64| {
        value
            .checked_neg()
            .filter(|&value| value > 0)
            .map(AffineExpr::constant)
    };
    if op == AffineOp::Mul && rhs.as_constant() == Some(-1) {
        write(p, if tight { "(-" } else { "-" }, lhs, true);
    } else if op != AffineOp::Add {
        write(p, open, lhs, true);
        text(p, " ");
        text(p, op.spelling());
        write(p, " ", rhs, true);
    } else {
        write(p, open, lhs, false);
        match rhs
            .by_constant(AffineOp::Mul)
            .and_then(|(term, factor)| Some((term, negated(factor)?)))
        {
            Some((term, factor)) if factor.as_constant() == Some(1) => {
                write(p, " - ", term, term.operands_of(AffineOp::Add).is_some());
            }
            Some((term, factor)) => {
                write(p, " - ", term, true);
                write(p, " * ", factor, true);
            }
            None => match rhs.as_constant().and_then(negated) {
                Some(magnitude) => write(p, " - ", magnitude, false),
                None => write(p, " + ", rhs, false),
            },
        }
    }
    text(p, if tight { ")" } else { "" });
}
