//! Ids, and dense side tables keyed on them.

use std::fmt;
use std::marker::PhantomData;
use std::ops::{Index, IndexMut};

use crate::HashMap;

/// What the four kinds of id have in common.
pub trait Id: Copy {
    /// Which function's storage holds it. Ids with equal numbers here may refer to each other.
    fn body(self) -> u32;
    /// Its position in that storage, dense from zero.
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name {
            pub(crate) body: u32,
            pub(crate) index: u32,
        }

        impl $name {
            #[inline]
            pub(crate) fn new(body: u32, index: u32) -> Self {
                Self { body, index }
            }
        }

        impl Id for $name {
            #[inline]
            fn body(self) -> u32 {
                self.body
            }
            #[inline]
            fn index(self) -> usize {
                self.index as usize
            }
        }

        impl fmt::Debug for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                write!(f, "{}({}.{})", stringify!($name), self.body, self.index)
            }
        }
    )*};
}

ids! {
    /// Names an op. [`Ir::op`](crate::Ir::op) reads it.
    OpId;
    /// Names a block. [`Ir::block`](crate::Ir::block) reads it.
    BlockId;
    /// Names a region. [`Ir::region`](crate::Ir::region) reads it.
    RegionId;
    /// Names a result or a block argument. [`Ir::value`](crate::Ir::value) reads it.
    ValueId;
}

/// A dense table in which every id starts out with the default value.
///
/// It grows to the size of the function, so make one per function, not one per op.
#[derive(Clone, Debug)]
pub struct IdMap<K, V> {
    first_body: u32,
    first: Vec<V>,
    others: HashMap<u32, Vec<V>>,
    default: V,
    key: PhantomData<K>,
}

impl<K, V: Default> Default for IdMap<K, V> {
    fn default() -> Self {
        IdMap {
            first_body: 0,
            first: Vec::new(),
            others: HashMap::default(),
            default: V::default(),
            key: PhantomData,
        }
    }
}

impl<K, V> IdMap<K, V> {
    /// Resets every entry, keeping the memory for the next function.
    pub fn clear(&mut self) {
        self.first.clear();
        self.others.clear();
    }
}

impl<K: Id, V> Index<K> for IdMap<K, V> {
    type Output = V;

    #[inline]
    fn index(&self, key: K) -> &V {
        let entries = if key.body() == self.first_body {
            Some(&self.first)
        } else {
            self.others.get(&key.body())
        };
        entries
            .and_then(|entries| entries.get(key.index()))
            .unwrap_or(&self.default)
    }
}

impl<K: Id, V: Default> IndexMut<K> for IdMap<K, V> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut V {
        if key.body() == self.first_body && key.index() < self.first.len() {
            return &mut self.first[key.index()];
        }
        self.make_room(key)
    }
}

impl<K: Id, V: Default> IdMap<K, V> {
    #[inline(never)]
    fn make_room(&mut self, key: K) -> &mut V {
        if self.first.is_empty() {
            self.first_body = key.body();
        }
        let entries = if key.body() == self.first_body {
            &mut self.first
        } else {
            self.others.entry(key.body()).or_default()
        };
        if key.index() >= entries.len() {
            entries.resize_with((key.index() + 1).next_multiple_of(32), V::default);
        }
        &mut entries[key.index()]
    }
}
