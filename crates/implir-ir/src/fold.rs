//! What folding an op gives, and reading constants.

use smallvec::SmallVec;

use crate::traits::ConstantLike;
use crate::{Attr, Op, Type, Value, ValueId};

/// What one result of an op folds to.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum FoldResult {
    /// A value that exists already.
    Value(ValueId),
    /// A constant, which the op's dialect turns into an op.
    Constant(Attr),
}

/// What all results of an op fold to. For one result, convert an [`Attr`] or a [`Value`] with `into`.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Folded(SmallVec<[FoldResult; 2]>);

impl std::ops::Deref for Folded {
    type Target = [FoldResult];

    fn deref(&self) -> &[FoldResult] {
        &self.0
    }
}

impl From<Attr> for FoldResult {
    fn from(constant: Attr) -> Self {
        FoldResult::Constant(constant)
    }
}

impl From<Value<'_>> for FoldResult {
    fn from(value: Value<'_>) -> Self {
        FoldResult::Value(value.id())
    }
}

impl<T: Into<FoldResult>> From<T> for Folded {
    fn from(result: T) -> Self {
        Folded::from_iter([result])
    }
}

impl<T: Into<FoldResult>> FromIterator<T> for Folded {
    fn from_iter<I: IntoIterator<Item = T>>(results: I) -> Self {
        Folded(results.into_iter().map(Into::into).collect())
    }
}

impl Op<'_> {
    /// The value of a [`ConstantLike`] op: what it folds to, or else its `value` attribute
    /// unless the result holds numbers of another type.
    #[inline]
    pub fn constant(self) -> Option<Attr> {
        if !self.has_trait::<ConstantLike>() {
            return None;
        }
        match (self.kind().def()?.hooks.fold, self.kind().value_slot) {
            (None, Some(slot)) => self.property(slot),
            _ => self.unusual_constant(),
        }
    }

    #[inline(never)]
    fn unusual_constant(self) -> Option<Attr> {
        match self.kind().def()?.hooks.fold {
            None => self
                .attr("value")
                .filter(|value| fits(*value, self.result(0).ty())),
            Some(fold) => match *fold(self, &[])? {
                [FoldResult::Constant(constant)] => Some(constant),
                _ => None,
            },
        }
    }
}

/// Only the op's dialect knows how it turns a number of one builtin type into one of another.
fn fits(value: Attr, result: Type) -> bool {
    let element = result.element_or_self();
    let is_number = element.is_integer() || element.is_index() || element.is_float();
    !is_number || value.ty().is_none_or(|ty| ty.element_or_self() == element)
}

impl Value<'_> {
    /// Its value, if a [`ConstantLike`] op defines it.
    #[inline]
    pub fn constant(self) -> Option<Attr> {
        self.defining_op()?.constant()
    }

    /// Its value, if that is a constant integer that fits.
    #[inline]
    pub fn constant_i64(self) -> Option<i64> {
        self.constant()?.as_i64()
    }
}
