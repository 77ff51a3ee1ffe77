//! The facts in scope, as a list that shares its past.

use std::fmt;
use std::rc::Rc;

use implir_ir::traits::Fact;

use super::range::range_condition;

/// The facts that are known at one place.
///
/// A clone is a snapshot: it takes constant time, and never changes when the original grows.
///
/// ```
/// use implir_analysis::facts::Facts;
/// use implir_ir::prelude::*;
///
/// let mut facts = Facts::default();
/// let inside = facts.scope(|facts| {
///     facts.add(Fact::Predicate(Term::constant(Type::I1, 1)));
///     facts.clone()
/// });
/// assert_eq!((facts.len(), inside.len()), (0, 1));
/// ```
#[derive(Clone, Default)]
pub struct Facts<'a>(Option<Rc<Link<'a>>>);

struct Link<'a> {
    fact: Fact<'a>,
    earlier: Facts<'a>,
    len: usize,
}

impl<'a> Facts<'a> {
    /// Adds a fact.
    ///
    /// A range is kept only if its step is a positive constant. With another constant it is
    /// dropped, and otherwise it becomes a predicate that says something once the step is known.
    pub fn add(&mut self, mut fact: Fact<'a>) {
        if let Fact::Range(range) = &fact {
            match range.step.as_constant() {
                Some(1..) => {}
                Some(_) => return,
                None => fact = Fact::Predicate(range_condition(range)),
            }
        }
        let len = self.len() + 1;
        self.0 = Some(Rc::new(Link {
            fact,
            earlier: std::mem::take(self),
            len,
        }));
    }

    /// Runs `inside`, whose facts are gone when it returns. This allocates only if it adds one.
    pub fn scope<R>(&self, inside: impl FnOnce(&mut Self) -> R) -> R {
        inside(&mut self.clone())
    }

    /// How many there are.
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.len)
    }

    /// Whether nothing is known.
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// Whether one is a snapshot of the other, and neither has grown since. Takes constant time.
    pub fn is_same(&self, other: &Self) -> bool {
        self.0.as_ref().map(Rc::as_ptr) == other.0.as_ref().map(Rc::as_ptr)
    }

    /// The facts, latest first.
    pub fn iter(&self) -> impl Iterator<Item = &Fact<'a>> {
        self.prefixes()
            .filter_map(|prefix| Some(&prefix.0.as_ref()?.fact))
    }

    /// A copy of the facts, earliest first.
    pub fn to_vec(&self) -> Vec<Fact<'a>> {
        let mut all: Vec<Fact<'a>> = self.iter().cloned().collect();
        all.reverse();
        all
    }

    /// This list, then the list without its latest fact, and so on while any is left.
    pub(super) fn prefixes(&self) -> impl Iterator<Item = &Self> {
        let all = std::iter::successors(Some(self), |list| Some(&list.0.as_ref()?.earlier));
        all.take_while(|list| !list.is_empty())
    }
}

impl<'a> Extend<Fact<'a>> for Facts<'a> {
    fn extend<I: IntoIterator<Item = Fact<'a>>>(&mut self, facts: I) {
        facts.into_iter().for_each(|fact| self.add(fact));
    }
}

impl fmt::Debug for Facts<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_vec().fmt(f)
    }
}

impl Drop for Facts<'_> {
    /// Unlinks in a loop, since a long list would overflow the stack.
    fn drop(&mut self) {
        let mut next = self.0.take();
        while let Some(mut link) = next.and_then(Rc::into_inner) {
            next = link.earlier.0.take();
        }
    }
}
