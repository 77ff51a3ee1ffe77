//! What has been read of an op, by field.

use smallvec::SmallVec;

use super::{Select, Variable};
use crate::{BlockId, OpDef, Operand, RegionId, Type};

/// Short lists that share one buffer and may be filled in any order. One never set is empty.
pub(crate) struct Lists<T> {
    items: SmallVec<[T; 8]>,
    spans: SmallVec<[(u32, u32); 8]>,
}

impl<T: Copy> Lists<T> {
    #[inline]
    pub(crate) fn new() -> Self {
        Self {
            items: SmallVec::new(),
            spans: SmallVec::new(),
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: usize) -> &[T] {
        match self.spans.get(key) {
            Some(&(start, end)) => &self.items[start as usize..end as usize],
            None => &[],
        }
    }

    #[inline]
    pub(crate) fn set(&mut self, key: usize, items: impl IntoIterator<Item = T>) {
        let start = self.items.len();
        for item in items {
            self.items.push(item);
        }
        self.set_span(key, start, self.items.len());
    }

    /// Shares out the list `whole` among the keys from `first` on. The sizes must add up.
    pub(super) fn split(&mut self, whole: usize, first: usize, sizes: &[usize]) {
        let mut start = self.spans.get(whole).map_or(0, |span| span.0 as usize);
        for (key, size) in (first..).zip(sizes) {
            self.set_span(key, start, start + size);
            start += size;
        }
    }

    #[inline]
    fn set_span(&mut self, key: usize, start: usize, end: usize) {
        while self.spans.len() <= key {
            self.spans.push((0, 0));
        }
        self.spans[key] = (start as u32, end as u32);
    }
}

/// The operands, types, regions and successors that a format has read so far.
pub struct Bindings {
    def: &'static OpDef,
    pub(super) operands: Lists<Operand>,
    /// Keyed by operand field, then by result field.
    pub(super) types: Lists<Type>,
    pub(super) regions: Lists<RegionId>,
    pub(super) successors: Lists<BlockId>,
}

macro_rules! accessors {
    ($($list:ident $setter:ident $item:ty;)*) => {$(
        #[doc = concat!("The ", stringify!($list), " that were read for `variable`.")]
        #[inline]
        pub fn $list(&self, variable: Variable) -> &[$item] {
            self.$list.get(self.key(variable))
        }

        #[doc = concat!("Records the ", stringify!($list), " of `variable`.")]
        #[inline]
        pub fn $setter(&mut self, variable: Variable, items: impl IntoIterator<Item = $item>) {
            self.$list.set(self.key(variable), items);
        }
    )*};
}

impl Bindings {
    #[inline]
    pub(super) fn new(def: &'static OpDef) -> Self {
        Self {
            def,
            operands: Lists::new(),
            types: Lists::new(),
            regions: Lists::new(),
            successors: Lists::new(),
        }
    }

    accessors! {
        operands set_operands Operand;
        types set_types Type;
        regions set_regions RegionId;
        successors set_successors BlockId;
    }

    /// A field's key is its index, and the lists of all fields come after those.
    #[inline]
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
