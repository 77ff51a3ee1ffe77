//! Process-wide interning: equal values get one 4-byte id, and live until the process ends.
//!
//! Reading a value takes no lock. Nor does finding a recently used one.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;

use std::sync::{LazyLock, Mutex, PoisonError};

use foldhash::fast::RandomState;
use hashbrown::HashTable;

const SHARDS: usize = 32;
const RECENT: usize = 4096;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

thread_local! {
    /// Hashes with the ids that they last gave, in any interner. A shared table would pass its
    /// cache lines from core to core.
    static LAST_FOUND: [Cell<(u32, u32)>; RECENT] = const { [const { Cell::new((0, 0)) }; RECENT] };
}

/// Each id with its hash, so that growing a table never hashes a large value again.
#[repr(align(64))]
struct Shard(Mutex<HashTable<(NonZeroU32, u32)>>);

/// An interned value, and the facts that were worked out from it once.
pub(crate) struct Entry<T, F> {
    pub(crate) value: T,
    pub(crate) facts: F,
}

/// A table of values of one type. Ids count from 1, and the first ones name the `fixed` entries.
pub(crate) struct Interner<T: 'static, F: 'static> {
    fixed: &'static [Entry<T, F>],
    store: boxcar::Vec<Entry<T, F>>,
    shards: [Shard; SHARDS],
}

impl<T, F> Interner<T, F> {
    /// The caller must hand out the ids of `fixed` itself: lookups do not find them.
    pub(crate) const fn new(fixed: &'static [Entry<T, F>]) -> Self {
        Self {
            fixed,
            store: boxcar::Vec::new(),
            shards: [const { Shard(Mutex::new(HashTable::new())) }; SHARDS],
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: NonZeroU32) -> &Entry<T, F> {
        let index = id.get() as usize - 1;
        match self.fixed.get(index) {
            Some(entry) => entry,
            None => &self.store[index - self.fixed.len()],
        }
    }

    /// The id of `value`. `facts` runs only if the value is new, and must not intern.
    pub(crate) fn intern(&self, value: T, facts: impl FnOnce(&T) -> F) -> NonZeroU32
    where
        T: Hash + Eq,
    {
        self.intern_by(value, T::eq, |value| Entry {
            facts: facts(&value),
            value,
        })
    }

    /// The id of the value that `matches` a borrowed `key`, made by `create` if there is none.
    #[inline]
    pub(crate) fn intern_by<K: Hash>(
        &self,
        key: K,
        matches: impl Fn(&K, &T) -> bool,
        create: impl FnOnce(K) -> Entry<T, F>,
    ) -> NonZeroU32 {
        let full_hash = HASHER.hash_one(&key);
        let (hash, recent) = (full_hash as u32, (full_hash >> 40) as usize % RECENT);
        let (last_hash, last) = LAST_FOUND.with(|all| all[recent].get());
        if last_hash == hash
            && let Some(id) = NonZeroU32::new(last)
            && let Some(entry) = (last as usize - 1)
                .checked_sub(self.fixed.len())
                .and_then(|at| self.store.get(at))
            && matches(&key, &entry.value)
        {
            return id;
        }
        let shard = &self.shards[(full_hash >> 32) as usize % SHARDS];
        let mut table = shard.0.lock().unwrap_or_else(PoisonError::into_inner);
        let found = table.find(widen(hash), |&(id, other)| {
            other == hash && matches(&key, &self.get(id).value)
        });
        match found {
            // Most new values, such as constants, are never asked for again.
            Some(&(id, _)) => {
                LAST_FOUND.with(|all| all[recent].set((hash, id.get())));
                id
            }
            None => {
                let number = self.fixed.len() + self.store.push(create(key)) + 1;
                let id = u32::try_from(number).ok().and_then(NonZeroU32::new);
                let id = id.expect("fewer than 2^32 values are interned");
                table.insert_unique(widen(hash), (id, hash), |&(_, hash)| widen(hash));
                id
            }
        }
    }
}

/// The table reads both ends of a 64-bit hash.
pub(crate) fn widen(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

/// The id of the fixed entry at `index`.
pub(crate) const fn fixed_id(index: u32) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(index)
}
