//! `Copy` views of an op's values, regions and successors.

use std::fmt;
use std::ops::{Bound, Range, RangeBounds};

use super::body::{Body, Span};
use super::{Block, BlockId, Ir, Region, RegionId, Value, ValueId};
use crate::{Type, TypeList, ValueList};

#[derive(Clone, Copy)]
pub(super) enum Source {
    Operands,
    Results,
    Arguments,
}

/// A run of operands, results or block arguments.
#[derive(Clone, Copy)]
pub struct Values<'a> {
    ir: &'a Ir,
    body: &'a Body,
    body_id: u32,
    source: Source,
    span: Span,
}

impl<'a> Values<'a> {
    #[inline]
    pub(super) fn new(
        ir: &'a Ir,
        body: &'a Body,
        body_id: u32,
        source: Source,
        span: Span,
    ) -> Self {
        Values {
            ir,
            body,
            body_id,
            source,
            span,
        }
    }

    #[inline]
    fn at(self, slot: u32) -> Value<'a> {
        let index = match self.source {
            Source::Operands => self.body.uses[slot as usize].value,
            Source::Results => slot,
            Source::Arguments => self.body.arguments[slot as usize].value,
        };
        Value::new(self.ir, self.body, ValueId::new(self.body_id, index))
    }

    /// How many there are.
    #[inline]
    pub fn len(self) -> usize {
        self.span.len as usize
    }

    /// The position of the first among all operands, results or arguments. Zero if there is none.
    pub fn start(self) -> usize {
        match self.get(0).map(|first| (first, self.source)) {
            Some((_, Source::Operands)) => {
                let op = self.body.uses[self.span.start as usize].op;
                (self.span.start - self.body.layout(self.body.op(op)).operands.start) as usize
            }
            Some((first, _)) => first.number(),
            None => 0,
        }
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.span.len == 0
    }

    /// The value at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<Value<'a>> {
        (index < self.len()).then(|| self.at(self.span.start + index as u32))
    }

    /// The values in order.
    #[inline]
    pub fn iter(self) -> impl ExactSizeIterator<Item = Value<'a>> + DoubleEndedIterator + Clone {
        self.span.range().map(move |slot| self.at(slot))
    }

    /// Their types.
    #[inline]
    pub fn types(self) -> impl ExactSizeIterator<Item = Type> + DoubleEndedIterator + Clone + 'a {
        self.iter().map(Value::ty)
    }

    /// Their ids.
    #[inline]
    pub fn ids(self) -> impl ExactSizeIterator<Item = ValueId> + DoubleEndedIterator + Clone + 'a {
        self.iter().map(Value::id)
    }

    /// Their ids, in a list that outlives an edit.
    #[inline]
    pub fn id_list(self) -> ValueList {
        // `collect` costs several times as much on a list this short.
        let mut ids = ValueList::new();
        self.ids().for_each(|id| ids.push(id));
        ids
    }

    /// Their types, in a list that outlives an edit.
    #[inline]
    pub fn type_list(self) -> TypeList {
        let mut types = TypeList::new();
        self.types().for_each(|ty| types.push(ty));
        types
    }

    /// The values in `range`, as far as there are any.
    #[inline]
    pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
        let range = clamp(range, self.len());
        let span = Span {
            start: self.span.start + range.start as u32,
            len: range.len() as u32,
        };
        Values { span, ..self }
    }
}

#[inline]
fn clamp(range: impl RangeBounds<usize>, len: usize) -> Range<usize> {
    let end = match range.end_bound() {
        Bound::Included(end) => end.saturating_add(1).min(len),
        Bound::Excluded(end) => len.min(*end),
        Bound::Unbounded => len,
    };
    let start = match range.start_bound() {
        Bound::Included(start) => *start,
        Bound::Excluded(start) => start.saturating_add(1),
        Bound::Unbounded => 0,
    };
    start.min(end)..end
}

macro_rules! link_lists {
    ($($(#[$doc:meta])* $list:ident of $view:ident by $id:ident, $read:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $list<'a> {
            ir: &'a Ir,
            body: u32,
            indices: &'a [u32],
        }

        impl<'a> $list<'a> {
            #[inline]
            pub(super) fn new(ir: &'a Ir, body: u32, indices: &'a [u32]) -> Self {
                Self { ir, body, indices }
            }

            /// How many there are.
            #[inline]
            pub fn len(self) -> usize {
                self.indices.len()
            }

            /// Whether there are none.
            #[inline]
            pub fn is_empty(self) -> bool {
                self.indices.is_empty()
            }

            /// The one at `index`.
            #[inline]
            pub fn get(self, index: usize) -> Option<$view<'a>> {
                Some(self.ir.$read($id::new(self.body, *self.indices.get(index)?)))
            }

            /// Their ids.
            #[inline]
            pub fn ids(self) -> impl ExactSizeIterator<Item = $id> + DoubleEndedIterator + Clone + 'a {
                self.indices.iter().map(move |index| $id::new(self.body, *index))
            }

            /// Each in order.
            #[inline]
            pub fn iter(self) -> impl ExactSizeIterator<Item = $view<'a>> + DoubleEndedIterator + Clone {
                self.ids().map(move |id| self.ir.$read(id))
            }

            /// Those in `range`, as far as there are any.
            #[inline]
            pub fn slice(self, range: impl RangeBounds<usize>) -> Self {
                Self { indices: &self.indices[clamp(range, self.len())], ..self }
            }
        }
    )*};
}

link_lists! {
    /// A run of an op's regions.
    Regions of Region by RegionId, region;
    /// A run of an op's successors.
    Successors of Block by BlockId, block;
}

/// What a `for` loop over [`Values`], [`Regions`] or [`Successors`] takes its items from.
#[derive(Clone, Debug)]
pub struct ListIter<L> {
    list: L,
    left: Range<usize>,
}

macro_rules! iterable {
    ($($list:ident of $view:ident;)*) => {$(
        impl<'a> IntoIterator for $list<'a> {
            type Item = $view<'a>;
            type IntoIter = ListIter<Self>;

            #[inline]
            fn into_iter(self) -> ListIter<Self> {
                ListIter { list: self, left: 0..self.len() }
            }
        }

        impl<'a> Iterator for ListIter<$list<'a>> {
            type Item = $view<'a>;

            #[inline]
            fn next(&mut self) -> Option<$view<'a>> {
                self.list.get(self.left.next()?)
            }

            fn size_hint(&self) -> (usize, Option<usize>) {
                self.left.size_hint()
            }
        }

        impl DoubleEndedIterator for ListIter<$list<'_>> {
            #[inline]
            fn next_back(&mut self) -> Option<Self::Item> {
                self.list.get(self.left.next_back()?)
            }
        }

        impl ExactSizeIterator for ListIter<$list<'_>> {}

        impl fmt::Debug for $list<'_> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                f.debug_list().entries(*self).finish()
            }
        }
    )*};
}

iterable! {
    Values of Value;
    Regions of Region;
    Successors of Block;
}
