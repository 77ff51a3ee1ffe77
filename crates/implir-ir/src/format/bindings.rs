//! What has been read of an op, by field.

use smallvec::SmallVec;

use super::{Select, Variable};
use crate::{BlockId, OpDef, Operand, RegionId, Type};

/// Short lists that may be filled in any order. One never set is empty.
pub(crate) struct Lists<T, const SINGLES: usize = 8> {
    /// The lists of exactly one item, which most are.
    singles: [Option<T>; SINGLES],
    items: SmallVec<[T; 4]>,
    /// The key and the items of each other list, the newest last.
    spans: SmallVec<[(u32, u32, u32); 2]>,
}

impl<T: Copy, const SINGLES: usize> Lists<T, SINGLES> {
    pub(crate) const EMPTY: Self = Self {
        singles: [None; SINGLES],
        items: SmallVec::new_const(),
        spans: SmallVec::new_const(),
    };

    #[inline(always)]
    pub(crate) fn get(&self, key: usize) -> &[T] {
        match self.singles.get(key) {
            Some(Some(single)) => std::slice::from_ref(single),
            _ => self.longer(key),
        }
    }

    fn longer(&self, key: usize) -> &[T] {
        let span = self.spans.iter().rfind(|span| span.0 as usize == key);
        span.map_or(&[], |&(_, start, end)| {
            &self.items[start as usize..end as usize]
        })
    }

    #[inline(always)]
    pub(crate) fn set(&mut self, key: usize, items: impl IntoIterator<Item = T>) {
        let mut items = items.into_iter();
        match self.singles.get_mut(key) {
            Some(single) if items.size_hint() == (1, Some(1)) => *single = items.next(),
            _ => self.set_longer(key, items),
        }
    }

    #[inline(never)]
    fn set_longer(&mut self, key: usize, items: impl Iterator<Item = T>) {
        if let Some(single) = self.singles.get_mut(key) {
            *single = None;
        }
        let start = self.items.len() as u32;
        items.for_each(|item| self.items.push(item));
        self.spans
            .push((key as u32, start, self.items.len() as u32));
    }

    /// Shares out the list `whole` among the keys from `first` on. The sizes must add up.
    pub(super) fn split(&mut self, whole: usize, first: usize, sizes: &[usize]) {
        let mut items = SmallVec::<[T; 8]>::from_slice(self.get(whole)).into_iter();
        for (key, size) in (first..).zip(sizes) {
            self.set(key, items.by_ref().take(*size));
        }
    }
}

/// The operands, types, regions and successors that a format has read so far.
pub struct Bindings {
    def: &'static OpDef,
    pub(super) operands: Lists<Operand, 4>,
    /// Keyed by operand field, then by result field.
    pub(super) types: Lists<Type>,
    pub(super) regions: Lists<RegionId, 0>,
    pub(super) successors: Lists<BlockId, 2>,
}

macro_rules! accessors {
    ($($list:ident $setter:ident $item:ty;)*) => {$(
        #[doc = concat!("The ", stringify!($list), " that were read for `variable`.")]
        #[inline]
        pub fn $list(&self, variable: Variable) -> &[$item] {
            self.$list.get(self.key(variable))
        }

        #[doc = concat!("Records the ", stringify!($list), " of `variable`.")]
        #[inline(always)] pub fn $setter(&mut self, variable: Variable, items: impl IntoIterator<Item = $item>) {
            self.$list.set(self.key(variable), items);
        }
    )*};
}

impl Bindings {
    #[inline]
    pub(super) fn new(def: &'static OpDef) -> Self {
        Self {
            def,
            operands: Lists::EMPTY,
            types: Lists::EMPTY,
            regions: Lists::EMPTY,
            successors: Lists::EMPTY,
        }
    }

    accessors! {
        operands set_operands Operand;
        types set_types Type;
        regions set_regions RegionId;
        successors set_successors BlockId;
    }

    /// A field's key is its index, and the lists of all fields come after those.
    #[inline(always)]
    pub(super) fn key(&self, variable: Variable) -> usize {
        let def = self.def;
        match variable {
            Variable::ResultTypes(Select::Field(index)) => def.operands.len() + index,
            Variable::Operands(Select::Field(index))
            | Variable::OperandTypes(Select::Field(index))
            | Variable::Regions(Select::Field(index))
            | Variable::Successors(Select::Field(index)) => index,
            Variable::Regions(Select::All) => def.regions.len(),
            Variable::Successors(Select::All) => def.successors.len(),
            Variable::ResultTypes(Select::All) => def.operands.len() + def.results.len() + 1,
            _ => def.operands.len() + def.results.len(),
        }
    }
}
