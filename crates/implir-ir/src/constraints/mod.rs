//! Constraints on types and attributes, under ODS's names.
//!
//! A constraint is a constant, and one with arguments is a const fn: `TensorOf<F32 | F64>` in
//! [`dialect!`](crate::dialect) is the value below. An attribute constraint is also a type of the
//! same name, whose [`AttrCodec`] says what accessors return.
//!
//! ```
//! use implir_ir::Type;
//! use implir_ir::constraints::{Constraint, F32, F64, TensorOf, TypeConstraint};
//!
//! const FLOATS: TypeConstraint = TensorOf(&Constraint::either(&F32, &F64));
//! assert!(!FLOATS.accepts(Type::F32));
//! assert_eq!(FLOATS.to_string(), "tensor of 32-bit float or 64-bit float values");
//! ```

// The names are ODS's, and read as types where they are used.
#![allow(non_upper_case_globals, non_snake_case)]

mod attrs;
mod confined;
mod ods;
mod types;

pub use attrs::*;
pub use confined::*;
pub use ods::*;
pub use types::*;

use std::fmt;

use crate::{Attr, Context, EnumDef, FileState, Origin, ParametricDef, Parser, Type};

/// A condition on a type.
pub type TypeConstraint = Constraint<Type>;

/// A condition on an attribute.
pub type AttrConstraint = Constraint<Attr>;

/// A condition on a [`Type`] or an [`Attr`] that can describe itself.
#[derive(Clone, Copy)]
pub struct Constraint<T: 'static> {
    test: Test<T>,
    /// With `{}` for the test's argument. If empty, the test describes itself.
    summary: &'static str,
    notation: Notation,
}

#[derive(Clone, Copy)]
enum Test<T: 'static> {
    Function(fn(T) -> bool),
    Closure(&'static (dyn Fn(T) -> bool + Sync)),
    Either(&'static Constraint<T>, &'static Constraint<T>),
    Both(&'static Constraint<T>, &'static Constraint<T>),
    Unless(&'static Constraint<T>),
    Exactly(fn(T, Type) -> bool, Type),
    Number(fn(T, i64) -> bool, i64),
    Numbers(fn(T, &[i64]) -> bool, &'static [i64]),
    Shape(fn(T, &[i64]) -> bool, &'static [i64]),
    Text(fn(T, &str) -> bool, &'static str),
    OfType(fn(T, &TypeConstraint) -> bool, &'static TypeConstraint),
    OfAttr(fn(T, &AttrConstraint) -> bool, &'static AttrConstraint),
    Enum(fn(T, &EnumDef, Type) -> bool, &'static EnumDef, Type),
    DefinedBy(&'static ParametricDef),
}

/// What a format may leave out of a type or attribute, because its constraint already says it.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Notation {
    /// Nothing.
    Plain,
    /// The one type that is allowed, or the type of a number.
    Typed(Type),
    /// The same, for a type that is not a constant: the function's result for the number.
    Built(fn(i64) -> Type, i64),
    /// The one type that is allowed, as MLIR text.
    Spelled(&'static str),
    /// Nothing, but the attribute starts with this byte.
    StartsWith(u8),
    /// A string, which has no type.
    String,
    /// A string that is written `@name`.
    SymbolName,
    /// An attribute that holds a type, whose constraint may shorten it.
    OfType(&'static TypeConstraint),
    /// An attribute that is only there or not.
    Unit,
    /// A dense array of this element type, written `[1, 2]`.
    DenseArray(Type),
    /// An integer of this type, written as a keyword.
    Enum(&'static EnumDef, Type),
    /// A dialect's type or attribute, written without `!dialect.name`.
    Dialect(&'static ParametricDef),
    /// The same for one that is known by its full name alone, if `<...>` follows that name.
    Named(&'static str),
}

impl Notation {
    /// The notation inside `qualified(..)`, if `qualified`.
    #[inline]
    pub(crate) fn qualified(self, qualified: bool) -> Self {
        match self {
            Self::Dialect(_) | Self::Named(_) | Self::DenseArray(_) if qualified => Self::Plain,
            Self::OfType(_) if qualified => Self::OfType(&AnyType),
            other => other,
        }
    }
}

/// What a [`Constraint`] can be about: a [`Type`] or an [`Attr`].
pub trait Subject: Copy + 'static {
    /// The description and parameters, if a dialect defines this.
    fn defined(self) -> Option<&'static crate::Parametric>;
}

impl Subject for Type {
    fn defined(self) -> Option<&'static crate::Parametric> {
        self.as_parametric()
    }
}

impl Subject for Attr {
    fn defined(self) -> Option<&'static crate::Parametric> {
        self.as_parametric()
    }
}

impl<T: Subject> Constraint<T> {
    const fn of(summary: &'static str, test: Test<T>) -> Self {
        Self {
            test,
            summary,
            notation: Notation::Plain,
        }
    }

    /// Accepts what `test` does. The summary completes "must be ..".
    pub const fn new(summary: &'static str, test: fn(T) -> bool) -> Self {
        Self::of(summary, Test::Function(test))
    }

    /// As [`Constraint::new`], for a test that is put together at run time.
    pub const fn from_closure(
        summary: &'static str,
        test: &'static (dyn Fn(T) -> bool + Sync),
    ) -> Self {
        Self::of(summary, Test::Closure(test))
    }

    /// Accepts the types or attributes that `def` describes.
    pub const fn defined_by(def: &'static ParametricDef) -> Self {
        Self::of("", Test::DefinedBy(def)).written(Notation::Dialect(def))
    }

    /// `first | second`.
    pub const fn either(first: &'static Self, second: &'static Self) -> Self {
        Self::of("", Test::Either(first, second))
    }

    /// `first & second`, which is written as the first that has a notation.
    pub const fn both(first: &'static Self, second: &'static Self) -> Self {
        Self::of("", Test::Both(first, second)).written(match first.notation {
            Notation::Plain => second.notation,
            notation => notation,
        })
    }

    /// `!excluded`.
    pub const fn unless(excluded: &'static Self) -> Self {
        Self::of("", Test::Unless(excluded))
    }

    /// The same constraint with another summary.
    pub const fn named(self, summary: &'static str) -> Self {
        Self { summary, ..self }
    }

    /// The same constraint with another notation.
    pub const fn written(self, notation: Notation) -> Self {
        Self { notation, ..self }
    }

    /// How a format writes what this accepts.
    #[inline]
    pub const fn notation(&self) -> Notation {
        self.notation
    }

    /// Whether `subject` meets the constraint.
    #[inline]
    pub fn accepts(&self, subject: T) -> bool {
        match self.test {
            Test::Function(test) => test(subject),
            Test::Exactly(test, ty) => test(subject, ty),
            _ => self.accepts_composite(subject),
        }
    }

    fn accepts_composite(&self, subject: T) -> bool {
        match self.test {
            Test::Function(_) | Test::Exactly(..) => self.accepts(subject),
            Test::Closure(test) => test(subject),
            Test::Either(first, second) => first.accepts(subject) || second.accepts(subject),
            Test::Both(first, second) => first.accepts(subject) && second.accepts(subject),
            Test::Unless(excluded) => !excluded.accepts(subject),
            Test::Number(test, number) => test(subject, number),
            Test::Numbers(test, numbers) | Test::Shape(test, numbers) => test(subject, numbers),
            Test::Text(test, text) => test(subject, text),
            Test::OfType(test, inner) => test(subject, inner),
            Test::OfAttr(test, inner) => test(subject, inner),
            Test::Enum(test, def, ty) => test(subject, def, ty),
            Test::DefinedBy(def) => subject
                .defined()
                .is_some_and(|it| std::ptr::eq(it.def, def)),
        }
    }
}

impl TypeConstraint {
    /// Accepts only `ty`.
    pub const fn exactly(ty: Type) -> Self {
        Self::of("", Test::Exactly(|ty, only| ty == only, ty)).written(Notation::Typed(ty))
    }

    /// Whether one type alone meets the constraint, so that text and builders can leave it out.
    pub const fn is_buildable(&self) -> bool {
        match self.notation {
            Notation::Typed(_) | Notation::Built(..) | Notation::Spelled(_) => true,
            Notation::Dialect(def) => def.params.is_empty(),
            _ => false,
        }
    }

    /// The one type that meets the constraint, if it [is buildable](Self::is_buildable).
    #[inline]
    pub fn build(&self, context: &Context) -> Option<Type> {
        match self.notation {
            Notation::Spelled(text) => parse_type(context, text),
            Notation::Typed(ty) => Some(ty),
            Notation::Built(build, number) => Some(build(number)),
            Notation::Dialect(def) if def.params.is_empty() => Some(Type::parametric(def, &[])),
            _ => None,
        }
    }
}

#[cold]
fn parse_type(context: &Context, text: &str) -> Option<Type> {
    let file = FileState::default();
    Parser::new(context, text, Origin::default(), &file)
        .ty()
        .ok()
}

impl AttrConstraint {
    /// Accepts the integers of type `ty` that are values of `def`.
    pub const fn of_enum(def: &'static EnumDef, ty: Type) -> Self {
        let test =
            |attr: Attr, def: &EnumDef, ty| attr.ty() == Some(ty) && def.value_of(attr).is_some();
        Self::of("", Test::Enum(test, def, ty)).written(Notation::Enum(def, ty))
    }
}

impl<T> fmt::Display for Constraint<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.summary.split_once("{}"), &self.test) {
            _ if self.summary.is_empty() => self.test.fmt(f),
            (None, _) | (_, Test::Function(_) | Test::Closure(_)) => f.write_str(self.summary),
            (Some((before, after)), test) => write!(f, "{before}{test}{after}"),
        }
    }
}

impl<T> fmt::Debug for Constraint<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Constraint({self})")
    }
}

impl<T> fmt::Display for Test<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Function(_) | Self::Closure(_) => f.write_str("what its constraint accepts"),
            Self::Either(first, second) => write!(f, "{first} or {second}"),
            Self::Both(first, second) => {
                let second = second.to_string();
                let is_clause = ["whose ", "with ", "that "]
                    .iter()
                    .any(|w| second.starts_with(w));
                let joint = match (is_clause, &first.test) {
                    (true, Self::Both(..)) | (false, _) => " and ",
                    (true, _) => " ",
                };
                match first.test {
                    Self::Either(..) => write!(f, "({first}){joint}{second}"),
                    _ => write!(f, "{first}{joint}{second}"),
                }
            }
            Self::Unless(excluded) => write!(f, "not {excluded}"),
            Self::Exactly(_, ty) => write!(f, "{ty}"),
            Self::Number(_, number) => write!(f, "{number}"),
            Self::Numbers(_, numbers) => {
                f.write_str(&Vec::from_iter(numbers.iter().map(i64::to_string)).join(" or "))
            }
            Self::Shape(_, sizes) => write!(f, "{sizes:?}"),
            Self::Text(_, text) => f.write_str(text),
            Self::OfType(_, inner) => write!(f, "{inner}"),
            Self::OfAttr(_, inner) => write!(f, "{inner}"),
            Self::Enum(_, def, ty) => {
                let cases = def
                    .cases
                    .iter()
                    .map(|(keyword, value)| format!("{keyword} = {value}"));
                write!(
                    f,
                    "{} as {ty} ({})",
                    def.name,
                    Vec::from_iter(cases).join(", ")
                )
            }
            Self::DefinedBy(def) => f.write_str(def.name),
        }
    }
}
