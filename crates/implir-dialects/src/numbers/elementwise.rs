//! Applies a function on numbers to scalar, splat and dense constants.

use implir_ir::DenseElements;
use implir_ir::prelude::*;

use crate::ub;

/// The constant value of each operand of an op, where it has one.
pub(crate) type Constants = [Option<Attr>];

/// An integer or a float.
pub(crate) trait Number: Clone {
    fn from_scalar(attr: Attr) -> Option<Self>;
    fn elements(dense: &DenseElements) -> Option<impl Iterator<Item = Self>>;
    fn into_scalar(self, ty: Type) -> Attr;
    fn collect(ty: Type, elements: Vec<Self>) -> Attr;
}

impl Number for ApInt {
    fn from_scalar(attr: Attr) -> Option<Self> {
        attr.as_int().cloned()
    }

    fn elements(dense: &DenseElements) -> Option<impl Iterator<Item = Self>> {
        dense.ints()
    }

    fn into_scalar(self, ty: Type) -> Attr {
        Attr::from_int(ty, self)
    }

    fn collect(ty: Type, elements: Vec<Self>) -> Attr {
        Attr::dense_ints(ty, elements)
    }
}

impl Number for ApFloat {
    fn from_scalar(attr: Attr) -> Option<Self> {
        attr.as_float()
    }

    fn elements(dense: &DenseElements) -> Option<impl Iterator<Item = Self>> {
        dense.floats()
    }

    fn into_scalar(self, _: Type) -> Attr {
        Attr::from_float(self)
    }

    fn collect(ty: Type, elements: Vec<Self>) -> Attr {
        Attr::dense_floats(ty, elements)
    }
}

/// The one number in a scalar or a splat.
#[inline]
pub(crate) fn uniform<N: Number>(constant: Option<Attr>) -> Option<N> {
    let constant = constant?;
    N::from_scalar(constant).or_else(|| N::from_scalar(constant.as_splat()?))
}

/// The constant of type `ty` whose every element is `number`, if the type has constants.
pub(crate) fn filled(ty: Type, number: impl Number) -> Option<Attr> {
    if !ty.is_shaped() {
        return Some(number.into_scalar(ty));
    }
    ty.has_static_shape()
        .then(|| Attr::splat(ty, number.into_scalar(ty.element_or_self())))
}

/// The constant of type `ty` that `f` makes of each element. Poison stays poison.
pub(crate) fn map<A: Number, R: Number>(
    ty: Type,
    operand: Option<Attr>,
    f: impl Fn(A) -> Option<R>,
) -> Option<Attr> {
    zip(ty, operand, operand, |number, _: A| f(number))
}

/// The constant of type `ty` that `f` makes of each pair of elements. Poison spreads.
#[inline]
pub(crate) fn zip<A: Number, B: Number, R: Number>(
    ty: Type,
    lhs: Option<Attr>,
    rhs: Option<Attr>,
    f: impl Fn(A, B) -> Option<R>,
) -> Option<Attr> {
    if let Some(a) = uniform(lhs)
        && let Some(b) = uniform(rhs)
    {
        return filled(ty, f(a, b)?);
    } else if let Some(poison) = [lhs, rhs]
        .into_iter()
        .find(|&operand| ub::is_poison(operand))
    {
        return poison;
    }
    let (lhs, rhs) = (lhs?.as_dense()?, rhs?.as_dense()?);
    if lhs.ty().shape() != ty.shape() || rhs.ty().shape() != ty.shape() {
        return None;
    }
    let elements = A::elements(lhs)?
        .zip(B::elements(rhs)?)
        .map(|(a, b)| f(a, b));
    Some(R::collect(ty, elements.collect::<Option<_>>()?))
}
