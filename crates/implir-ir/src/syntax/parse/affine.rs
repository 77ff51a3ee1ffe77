//! Affine expressions, maps and sets.

use super::Parser;
use super::number::Notation;
use crate::limits::MAX_NESTING;
use crate::{AffineConstraint, AffineExpr, AffineMap, AffineOp, Attr, HashMap, IntegerSet, Result};

/// Reads a dimension or symbol if one is next, for [`Parser::affine_expr`].
type Identifier<'a, 's> = dyn FnMut(&mut Parser<'s>) -> Result<Option<AffineExpr>> + 'a;

/// The names that a map or set declares.
#[derive(Default)]
struct Inputs<'s> {
    names: HashMap<&'s str, AffineExpr>,
    dims: u32,
    symbols: u32,
}

enum MapOrSet {
    Map(AffineMap),
    Set(IntegerSet),
}

/// Affine structures.
impl<'s> Parser<'s> {
    /// Reads an affine expression whose dimensions and symbols are spelt in the caller's way.
    ///
    /// `identifier` is called at each operand that starts with `%` or a letter. It reads one
    /// dimension or symbol, or gives `None` having read nothing.
    pub fn affine_expr(
        &mut self,
        identifier: &mut dyn FnMut(&mut Parser<'s>) -> Result<Option<AffineExpr>>,
    ) -> Result<AffineExpr> {
        let mut sum = self.affine_term(identifier, false)?;
        loop {
            let at = self.offset;
            sum = if self.eat("+") {
                sum + self.affine_term(identifier, true)?
            } else if self.eat("-") {
                sum - self.affine_term(identifier, true)?
            } else {
                return Ok(sum);
            };
            self.check_affine_depth(sum, at)?;
        }
    }

    fn check_affine_depth(&self, expr: AffineExpr, at: usize) -> Result {
        if expr.depth() > MAX_NESTING {
            Err(self.too_deep(at))
        } else {
            Ok(())
        }
    }

    fn affine_term(
        &mut self,
        identifier: &mut Identifier<'_, 's>,
        is_right: bool,
    ) -> Result<AffineExpr> {
        const OPERATORS: [AffineOp; 3] = [AffineOp::FloorDiv, AffineOp::CeilDiv, AffineOp::Mod];
        let mut term = self.affine_operand(identifier, is_right)?;
        loop {
            let at = self.offset;
            let op = match self.eat("*") {
                true => Some(AffineOp::Mul),
                false => OPERATORS
                    .into_iter()
                    .find(|op| self.eat_keyword(op.spelling())),
            };
            let Some(op) = op else { return Ok(term) };
            let rhs = self.affine_operand(identifier, true)?;
            if op == AffineOp::Mul && !term.is_symbolic() && !rhs.is_symbolic() {
                let message = "non-affine expression: at least one of the multiply operands has \
                               to be either a constant or symbolic";
                return Err(self.error_at(at, message));
            }
            if op != AffineOp::Mul && !rhs.is_symbolic() {
                return Err(self.error_at(at, format_args!(
                    "non-affine expression: right operand of {} has to be either a constant or symbolic",
                    op.spelling()
                )));
            }
            term = AffineExpr::binary(op, term, rhs);
            self.check_affine_depth(term, at)?;
        }
    }

    fn affine_operand(
        &mut self,
        identifier: &mut Identifier<'_, 's>,
        is_right: bool,
    ) -> Result<AffineExpr> {
        if self.eat("(") {
            if self.at(")") {
                return Err(self.error("no expression inside parentheses"));
            }
            let expr = self.nested(|p| p.affine_expr(identifier))?;
            self.expect(")")?;
            return Ok(expr);
        }
        if self.eat("-") {
            // The smallest number is printed with a magnitude that is too large on its own.
            if self.eat_keyword("9223372036854775808") {
                return Ok(AffineExpr::constant(i64::MIN));
            }
            return Ok(-self.nested(|p| p.affine_operand(identifier, is_right))?);
        }
        if self.peek().is_ascii_digit() {
            let number = self.number("expected affine expression")?;
            let problem = match number.magnitude().map(i64::try_from) {
                _ if number.notation == Notation::Float => "expected affine expression",
                Some(Ok(value)) => return Ok(AffineExpr::constant(value)),
                _ => "constant too large for index",
            };
            return Err(self.error_at(number.offset, problem));
        }
        let is_word = !self.peek_keyword().is_empty();
        if (is_word || self.peek() == b'%')
            && let Some(expr) = identifier(self)?
        {
            return Ok(expr);
        }
        Err(self.error(match self.peek() {
            _ if is_word => "use of undeclared identifier",
            b'%' if self.peek_suffix_id(b'%').is_err() => "invalid SSA name",
            b'%' => "unexpected ssa identifier",
            _ if is_right => "missing right operand of binary operator",
            b'+' | b'*' => "missing left operand of binary operator",
            _ => "expected affine expression",
        }))
    }

    /// Reads `(d0)[s0] -> (d0 + s0)`.
    pub fn affine_map(&mut self) -> Result<AffineMap> {
        let at = self.offset;
        match self.map_or_set()? {
            MapOrSet::Map(map) => Ok(map),
            MapOrSet::Set(_) => Err(self.error_at(at, "expected AffineMap, but got IntegerSet")),
        }
    }

    /// Reads `(d0)[s0] : (d0 - s0 >= 0)`.
    pub fn integer_set(&mut self) -> Result<IntegerSet> {
        let at = self.offset;
        match self.map_or_set()? {
            MapOrSet::Set(set) => Ok(set),
            MapOrSet::Map(_) => Err(self.error_at(at, "expected IntegerSet, but got AffineMap")),
        }
    }

    pub(super) fn affine_map_attr(&mut self) -> Result<Attr> {
        self.open("<", " in affine map")?;
        let map = self.affine_map()?;
        self.expect_for(">", " in affine map")?;
        Ok(Attr::affine_map(map))
    }

    pub(super) fn integer_set_attr(&mut self) -> Result<Attr> {
        self.open("<", " in integer set")?;
        let set = self.integer_set()?;
        self.expect_for(">", " in integer set")?;
        Ok(Attr::integer_set(set))
    }

    fn map_or_set(&mut self) -> Result<MapOrSet> {
        let Inputs {
            names,
            dims,
            symbols,
        } = self.affine_inputs()?;
        let identifier = &mut |p: &mut Parser<'s>| {
            let found = names.get(p.peek_keyword()).copied();
            Ok(found.inspect(|_| p.advance(p.peek_keyword().len())))
        };
        if self.eat("->") {
            const PURPOSE: &str = " in affine map range";
            let mut results = Vec::new();
            self.expect_for("(", PURPOSE)?;
            self.list_until(")", PURPOSE, |p| {
                p.affine_expr(identifier).map(|expr| results.push(expr))
            })?;
            return Ok(MapOrSet::Map(AffineMap::new(dims, symbols, results)));
        }
        if !self.eat(":") {
            return Err(self.error_missing("expected '->' or ':'"));
        }
        const PURPOSE: &str = " in integer set constraint list";
        let mut constraints = Vec::new();
        self.expect_for("(", PURPOSE)?;
        self.list_until(")", PURPOSE, |p| {
            p.affine_constraint(identifier)
                .map(|constraint| constraints.push(constraint))
        })?;
        if constraints.is_empty() {
            constraints.push(AffineConstraint {
                expr: AffineExpr::constant(0),
                is_equality: true,
            });
        }
        Ok(MapOrSet::Set(IntegerSet {
            dims,
            symbols,
            constraints: constraints.into(),
        }))
    }

    fn affine_inputs(&mut self) -> Result<Inputs<'s>> {
        let Inputs {
            mut names,
            mut dims,
            mut symbols,
        } = Inputs::default();
        let mut declare = |p: &mut Self, count: &mut u32, make: fn(u32) -> AffineExpr| {
            let at = p.offset;
            let name = p
                .optional_keyword()
                .ok_or_else(|| p.error_missing("expected bare identifier"))?;
            if names.insert(name, make(*count)).is_some() {
                return Err(p.error_at(at, format_args!("redefinition of identifier '{name}'")));
            }
            *count += 1;
            Ok(())
        };
        const PURPOSE: &str = " in dimensional identifier list";
        self.expect_for("(", PURPOSE)?;
        self.list_until(")", PURPOSE, |p| declare(p, &mut dims, AffineExpr::dim))?;
        if self.eat("[") {
            self.list_until("]", " in symbol list", |p| {
                declare(p, &mut symbols, AffineExpr::symbol)
            })?;
        }
        Ok(Inputs {
            names,
            dims,
            symbols,
        })
    }

    fn affine_constraint(
        &mut self,
        identifier: &mut Identifier<'_, 's>,
    ) -> Result<AffineConstraint> {
        let lhs = self.affine_expr(identifier)?;
        let relation = ["<", ">", "="].into_iter().find(|first| self.eat(first));
        let Some(relation) = relation.filter(|_| self.eat("=")) else {
            return Err(self.error(
                "expected '== affine-expr' or '>= affine-expr' at end of affine constraint",
            ));
        };
        let rhs = self.affine_expr(identifier)?;
        let expr = if relation == "<" {
            rhs - lhs
        } else {
            lhs - rhs
        };
        Ok(AffineConstraint {
            expr,
            is_equality: relation == "=",
        })
    }
}
