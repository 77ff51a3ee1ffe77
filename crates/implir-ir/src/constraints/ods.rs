//! Constraints that dialects from TableGen need beyond those that ODS has names for.

use super::{AttrConstraint, Notation, Test, TypeConstraint};
use crate::{Attr, AttrKind, Opaque, Type, TypeKind};

/// Accepts every type that is not builtin, whether or not its dialect is registered.
pub const AnyDialectType: TypeConstraint = TypeConstraint::new("a dialect's type", |ty| {
    matches!(ty.kind(), TypeKind::Dialect(_) | TypeKind::Opaque(_))
});

/// Accepts a shaped type whose rank is at least `rank`.
pub const fn HasMinRank(rank: i64) -> TypeConstraint {
    let test = |ty: Type, least| ty.rank().is_some_and(|rank| rank as i64 >= least);
    TypeConstraint::of("with rank {} or more", Test::Number(test, rank))
}

/// Accepts a shaped type with exactly these sizes.
pub const fn HasShape(sizes: &'static [i64]) -> TypeConstraint {
    let test = |ty: Type, sizes: &[i64]| ty.shape() == Some(sizes);
    TypeConstraint::of("with the shape {}", Test::Shape(test, sizes))
}

/// Accepts the float or the dialect's type of this name, such as `f8E5M2` or `llvm.ptr`, with any
/// parameters. Its dialect need not be registered.
pub const fn TypeNamed(name: &'static str) -> TypeConstraint {
    let test = |ty: Type, name: &str| match ty.kind() {
        TypeKind::Float(format) => format.name() == name,
        TypeKind::Dialect(defined) => defined.def.name == name,
        TypeKind::Opaque(opaque) => is_named(opaque, name),
        _ => false,
    };
    TypeConstraint::of("", Test::Text(test, name)).written(Notation::Named(name))
}

/// Accepts the dialect's attribute of this name. Its dialect need not be registered.
pub const fn AttrNamed(name: &'static str) -> AttrConstraint {
    let test = |attr: Attr, name: &str| match attr.kind() {
        AttrKind::Dialect(defined) => defined.def.name == name,
        AttrKind::Opaque(opaque, _) => is_named(opaque, name),
        _ => false,
    };
    AttrConstraint::of("", Test::Text(test, name)).written(Notation::Named(name))
}

/// Accepts the one type that prints as `text`, so that a format can leave it out.
///
/// Each use prints or parses the type, so prefer [`TypeConstraint::exactly`] where it can serve.
pub const fn Exactly(text: &'static str) -> TypeConstraint {
    let test = |ty: Type, text: &str| ty.to_string() == text;
    TypeConstraint::of("", Test::Text(test, text)).written(Notation::Spelled(text))
}

fn is_named(opaque: &Opaque, name: &str) -> bool {
    let (dialect, mnemonic) = name.split_once('.').unwrap_or_default();
    let continues =
        |rest: &str| rest.starts_with(|c: char| c.is_alphanumeric() || "_$.".contains(c));
    let rest = opaque.data.as_str().trim_start().strip_prefix(mnemonic);
    opaque.dialect.as_str() == dialect && rest.is_some_and(|rest| !continues(rest))
}
