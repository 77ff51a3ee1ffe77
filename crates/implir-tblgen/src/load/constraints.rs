//! Evaluates the constraints of a model.

use implir_ir::constraints::{self, Constraint};
use implir_ir::{Attr, Type};

use super::{Built, Scope, leak, leak_all, leak_text};
use crate::model::catalogue::{self, ATTRS, Entry, TYPES, Table};
use crate::model::{Arg, Expr};

/// A type or an attribute.
pub(super) trait Subject: constraints::Subject {
    fn table() -> Table<Self>;
    fn select(built: Built) -> Option<&'static Constraint<Self>>;
}

impl Subject for Type {
    fn table() -> Table<Self> {
        TYPES
    }

    fn select(built: Built) -> Option<&'static Constraint<Self>> {
        if let Built::Type(constraint) = built {
            Some(constraint)
        } else {
            None
        }
    }
}

impl Subject for Attr {
    fn table() -> Table<Self> {
        ATTRS
    }

    fn select(built: Built) -> Option<&'static Constraint<Self>> {
        if let Built::Attr(constraint) = built {
            Some(constraint)
        } else {
            None
        }
    }
}

type Join<T> = fn(&'static Constraint<T>, &'static Constraint<T>) -> Constraint<T>;

impl Scope {
    pub(super) fn constraint<T: Subject>(&self, expr: &Expr) -> &'static Constraint<T> {
        let join = |parts: &[Expr], join: Join<T>| {
            parts
                .iter()
                .map(|part| self.constraint(part))
                .reduce(|all, next| leak(join(all, next)))
        };
        let found = match expr {
            Expr::Known(name, argument) => self.known(name, argument),
            Expr::Item(index) => T::select(self.items[*index]),
            Expr::Bundled(bundled) => T::select(Built::Attr(&bundled.constraint)),
            Expr::Any(parts) => join(parts, Constraint::either),
            Expr::All(parts) => join(parts, Constraint::both),
            Expr::Not(excluded) => Some(leak(Constraint::unless(self.constraint(excluded)))),
        };
        found.expect("a model names only constraints that exist for their subject")
    }

    fn known<T: Subject>(&self, name: &str, argument: &Arg) -> Option<&'static Constraint<T>> {
        Some(leak(
            match (&catalogue::find(T::table(), name)?.1, argument) {
                (Entry::Plain(constraint), Arg::None) => return Some(constraint),
                (Entry::Width(make), Arg::Number(width)) => make(u32::try_from(*width).ok()?),
                (Entry::Number(make), Arg::Number(number)) => make(*number),
                (Entry::Numbers(make), Arg::Numbers(numbers)) => {
                    make(leak_all(numbers.iter().copied()))
                }
                (Entry::Text(make), Arg::Text(text)) => make(leak_text(text)),
                (Entry::OfType(make), Arg::Inner(inner)) => make(self.constraint(inner)),
                (Entry::OfAttr(make), Arg::Inner(inner)) => make(self.constraint(inner)),
                _ => return None,
            },
        ))
    }
}
