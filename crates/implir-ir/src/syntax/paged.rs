//! A map for keys that are numbered in the order in which they are used.
//!
//! A file with locations has an alias for each op. In a plain hash table every use of one would
//! miss the cache.

use std::hash::Hash;

use crate::HashMap;

const PAGE: u32 = 16;

/// A key is a family and a number. Neighbouring numbers are stored together.
pub(super) struct PagedMap<F, V> {
    pages: HashMap<(F, u32), Box<[Option<V>; PAGE as usize]>>,
}

impl<F, V> Default for PagedMap<F, V> {
    fn default() -> Self {
        PagedMap {
            pages: HashMap::new(),
        }
    }
}

impl<F: Hash + Eq, V: Copy> PagedMap<F, V> {
    #[inline]
    pub fn get(&self, (family, number): (F, u32)) -> Option<V> {
        self.pages.get(&(family, number / PAGE))?[(number % PAGE) as usize]
    }

    /// Returns what the key had before.
    #[inline]
    pub fn insert(&mut self, (family, number): (F, u32), value: V) -> Option<V> {
        let page = self.pages.entry((family, number / PAGE));
        page.or_insert_with(|| Box::new([None; _]))[(number % PAGE) as usize].replace(value)
    }
}
