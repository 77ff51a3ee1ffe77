//! Turns a tree of ODS predicates into a constraint that accepts at least as much.

use super::{Reader, cpp};
use crate::dump::Record;
use crate::model::{Expr, Subject};

/// A constraint, and what it does not check.
#[derive(Clone)]
pub(super) struct Check {
    pub(super) expr: Expr,
    /// Whether it accepts no more than the C++ does, so that it can be negated.
    pub(super) is_exact: bool,
    /// The C++ that was not recognised, apart from that in named constraints.
    pub(super) unknown: Vec<String>,
}

impl Check {
    pub(super) fn exact(expr: Expr) -> Self {
        Self {
            expr,
            is_exact: true,
            unknown: Vec::new(),
        }
    }

    pub(super) fn unknown(subject: Subject, code: &str) -> Self {
        Self {
            expr: Expr::anything(subject),
            is_exact: false,
            unknown: vec![code.to_owned()],
        }
    }

    pub(super) fn map(self, change: impl FnOnce(Expr) -> Expr) -> Self {
        Self {
            expr: change(self.expr),
            ..self
        }
    }

    fn join(parts: Vec<Self>, combine: impl FnOnce(Vec<Expr>) -> Expr) -> Self {
        let is_exact = parts.iter().all(|part| part.is_exact);
        let (exprs, unknown): (_, Vec<_>) = parts
            .into_iter()
            .map(|part| (part.expr, part.unknown))
            .unzip();
        Self {
            expr: combine(exprs),
            is_exact,
            unknown: unknown.concat(),
        }
    }

    /// A test of a shape. Unless the type is known to be builtin, it may have one that only C++ sees.
    pub(super) fn on_shape(self, is_builtin: bool) -> Self {
        if is_builtin {
            return self;
        }
        let expr = Expr::any(Subject::Type, [self.expr, Expr::plain("AnyDialectType")]);
        Self {
            expr,
            is_exact: false,
            ..self
        }
    }
}

impl<'d> Reader<'d> {
    /// Translates a part of a predicate, by the name of a constraint if one has it.
    fn part(&mut self, predicate: Record<'d>, subject: Subject, is_builtin: bool) -> Check {
        match self.constraint_of_predicate.get(predicate.name) {
            Some(&named) if super::constraints::subject_of(named) == subject => self.named(named),
            _ => self.predicate(predicate, subject, is_builtin),
        }
    }

    /// `is_builtin` says that an earlier test has ruled out the types of dialects.
    pub(super) fn predicate(
        &mut self,
        predicate: Record<'d>,
        subject: Subject,
        is_builtin: bool,
    ) -> Check {
        let check = self.nested(|reader| {
            reader.fuel = reader.fuel.checked_sub(1)?;
            Some(reader.combination(predicate, subject, is_builtin))
        });
        check.unwrap_or_else(|| Check::unknown(subject, "a predicate that is too large"))
    }

    fn combination(
        &mut self,
        predicate: Record<'d>,
        subject: Subject,
        mut is_builtin: bool,
    ) -> Check {
        if let Some(code) = predicate.optional_text("predExpr") {
            let known = self.leaf(&cpp::normalize(&code), subject, is_builtin);
            return known.unwrap_or_else(|| {
                Check::unknown(subject, cpp::between(&code, "(", ")").unwrap_or(&code))
            });
        }
        let children = predicate.records("children");
        let kind = predicate.record("kind").map_or("", |kind| kind.name);
        let known = match (kind, children.as_slice()) {
            ("PredCombinerAnd", _) => {
                let parts = children.iter().map(|&child| {
                    let part = self.part(child, subject, is_builtin);
                    is_builtin |= part.expr.admits_only_builtin(&self.items);
                    part
                });
                Some(Check::join(parts.collect(), |parts| {
                    Expr::all(subject, parts)
                }))
            }
            ("PredCombinerOr", _) => {
                let parts = children
                    .iter()
                    .map(|&child| self.part(child, subject, is_builtin));
                Some(Check::join(parts.collect(), |parts| {
                    Expr::any(subject, parts)
                }))
            }
            ("PredCombinerNot", &[child]) => Some(match self.part(child, subject, is_builtin) {
                inner if inner.is_exact => inner.map(|inner| Expr::Not(inner.into())),
                inner if inner.unknown.is_empty() => {
                    Check::unknown(subject, "the negation of an inexact test")
                }
                inner => inner.map(|_| Expr::anything(subject)),
            }),
            ("PredCombinerSubstLeaves", &[child]) if predicate.text("pattern") == "$_self" => self
                .substitution(
                    &cpp::normalize(&predicate.text("replacement")),
                    child,
                    subject,
                    is_builtin,
                ),
            ("PredCombinerConcat", &[child]) => self.lambda(predicate, child, subject, is_builtin),
            _ => None,
        };
        known.unwrap_or_else(|| {
            let code = ["replacement", "prefix", "suffix"]
                .map(|field| predicate.text(field))
                .concat();
            Check::unknown(subject, &format!("a test of {code}"))
        })
    }

    /// `child` applied to the `part` of the subject.
    fn substitution(
        &mut self,
        part: &str,
        child: Record<'d>,
        subject: Subject,
        is_builtin: bool,
    ) -> Option<Check> {
        let wrapper = match (subject, cpp::member_of_self(part)?) {
            (Subject::Type, ("ComplexType", "getElementType()")) => "Complex",
            (Subject::Type, (class, "getElementType()"))
                if super::leaves::is_shaped_class(class) =>
            {
                return Some(self.of_elements(child, is_builtin));
            }
            (Subject::Attr, ("TypeAttr", "getValue()")) => "TypeAttrOf",
            _ => return None,
        };
        Some(self.of_type(
            child,
            wrapper,
            if subject == Subject::Type {
                "AnyComplex"
            } else {
                "TypeAttr"
            },
        ))
    }

    /// The loops and lambdas that ODS wraps around a test of each element.
    fn lambda(
        &mut self,
        concat: Record<'d>,
        child: Record<'d>,
        subject: Subject,
        is_builtin: bool,
    ) -> Option<Check> {
        let [prefix, suffix] =
            ["prefix", "suffix"].map(|field| cpp::normalize(&concat.text(field)));
        let &[test] = child.records("children").as_slice() else {
            return None;
        };
        let is_loop_over =
            |list: &str| prefix.starts_with(&format!("all_of({list},")) && suffix == ");})";
        match (subject, child.text("replacement").as_str()) {
            (Subject::Type, "elementType")
                if suffix == ";}(cast<ShapedType>($_self).getElementType())" =>
            {
                Some(self.of_elements(test, is_builtin))
            }
            (Subject::Type, "t") if is_loop_over("cast<TupleType>($_self).getTypes()") => {
                Some(self.of_type(test, "TupleOf", "AnyTuple"))
            }
            (Subject::Attr, "attr") if is_loop_over("cast<ArrayAttr>($_self)") => Some(
                self.part(test, Subject::Attr, false)
                    .map(|element| Expr::around("ArrayOf", element)),
            ),
            _ => None,
        }
    }

    fn of_elements(&mut self, test: Record<'d>, is_builtin: bool) -> Check {
        self.of_type(test, "ShapedOf", "AnyShaped")
            .on_shape(is_builtin)
    }

    /// `wrapper<test>`, or `bare` if the test accepts anything.
    fn of_type(&mut self, test: Record<'d>, wrapper: &'static str, bare: &'static str) -> Check {
        self.part(test, Subject::Type, false)
            .map(|inner| match inner.is_anything() {
                true => Expr::plain(bare),
                false => Expr::around(wrapper, inner),
            })
    }
}
