//! Process-wide interning: equal values get one 4-byte id, and live until the process ends.
//!
//! Interning is bound by cache misses, so threads share as few lines as they can: each fills chunks
//! of its own, and a lookup or an insertion touches one line of the table.

use std::cell::Cell;
use std::hash::{BuildHasher, Hash};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{LazyLock, OnceLock, PoisonError};
use std::thread::LocalKey;

use crossbeam_utils::sync::ShardedLock;
use foldhash::fast::RandomState;

/// Ids leave their top bits free for a tag.
pub(crate) const ID_BITS: u32 = 30;
const CHUNK: usize = 128;

static HASHER: LazyLock<RandomState> = LazyLock::new(RandomState::default);

/// Declares a static [`Interner`], given its fixed entries.
macro_rules! interner {
    ($(#[$doc:meta])* $name:ident<$value:ty, $facts:ty> = $fixed:expr) => {
        $(#[$doc])*
        static $name: $crate::intern::Interner<$value, $facts> = {
            thread_local!(static NEXT: std::cell::Cell<usize> = const { std::cell::Cell::new(0) });
            $crate::intern::Interner::new($fixed, &NEXT)
        };
    };
}
pub(crate) use interner;

/// An interned value, and the facts that were worked out from it once.
pub(crate) struct Entry<T, F> {
    pub(crate) value: T,
    pub(crate) facts: F,
}

type Chunk<T, F> = [OnceLock<Entry<T, F>>; CHUNK];

/// A table of values of one type. Ids count from 1, and the first ones name the `fixed` entries.
pub(crate) struct Interner<T: 'static, F: 'static> {
    fixed: &'static [Entry<T, F>],
    chunks: boxcar::Vec<Box<Chunk<T, F>>>,
    /// The next place in this thread's chunk, or a multiple of [`CHUNK`] if it needs a new one.
    next: &'static LocalKey<Cell<usize>>,
    /// Only growing takes the lock for writing.
    table: LazyLock<ShardedLock<Table>>,
}

impl<T: Eq, F> Interner<T, F> {
    /// The caller must hand out the ids of `fixed` itself: lookups do not find them.
    pub(crate) const fn new(
        fixed: &'static [Entry<T, F>],
        next: &'static LocalKey<Cell<usize>>,
    ) -> Self {
        Self {
            fixed,
            chunks: boxcar::Vec::new(),
            next,
            table: LazyLock::new(|| ShardedLock::new(Table::with_slots(4 * CHUNK))),
        }
    }

    #[inline]
    pub(crate) fn get(&self, id: NonZeroU32) -> &Entry<T, F> {
        let index = id.get() as usize - 1;
        self.fixed.get(index).unwrap_or_else(|| {
            let entry = self.place(index - self.fixed.len()).get();
            entry.expect("an id is handed out after its entry is made")
        })
    }

    #[inline]
    fn place(&self, at: usize) -> &OnceLock<Entry<T, F>> {
        &self.chunks[at / CHUNK][at % CHUNK]
    }

    /// The id of `value`. `facts` runs only if the value is new.
    pub(crate) fn intern(&self, value: T, facts: impl FnOnce(&T) -> F) -> NonZeroU32
    where
        T: Hash,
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
        let hash = HASHER.hash_one(&key) as u32;
        let found = self.search(hash, None, |value| matches(&key, value));
        found.unwrap_or_else(|| self.add(hash, create(key)))
    }

    /// If another thread adds an equal value first, this entry is never used.
    fn add(&self, hash: u32, entry: Entry<T, F>) -> NonZeroU32 {
        let at = match self.next.get() {
            at if at % CHUNK == 0 => self.new_chunk(),
            at => at,
        };
        self.next.set(at + 1);
        let entry = self.place(at).get_or_init(|| entry);
        let id = fixed_id((self.fixed.len() + at) as u32);
        self.search(hash, Some(id), |value| *value == entry.value)
            .unwrap_or(id)
    }

    /// Makes room in the table for all of the chunk's entries too.
    #[cold]
    fn new_chunk(&self) -> usize {
        let chunk = Box::new([const { OnceLock::new() }; CHUNK]);
        let end = (self.chunks.push(chunk) + 1) * CHUNK;
        assert!(
            self.fixed.len() + end < 1 << ID_BITS,
            "fewer than 2^30 values are interned"
        );
        let is_full = |table: &Table| end > table.0.len() / 4 * 3;
        if is_full(&self.table.read().unwrap_or_else(PoisonError::into_inner)) {
            let mut table = self.table.write().unwrap_or_else(PoisonError::into_inner);
            while is_full(&table) {
                *table = table.doubled();
            }
        }
        end - CHUNK
    }

    #[inline]
    fn search(
        &self,
        hash: u32,
        new: Option<NonZeroU32>,
        matches: impl Fn(&T) -> bool,
    ) -> Option<NonZeroU32> {
        let table = self.table.read().unwrap_or_else(PoisonError::into_inner);
        table.find_or_insert(hash, new, |id| matches(&self.get(id).value))
    }
}

/// Linear probing over words that hold a hash and an id, so that growing reads no value.
struct Table(Box<[AtomicU64]>);

impl Table {
    fn with_slots(slots: usize) -> Table {
        Table((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    /// The top bits choose, which keeps the words in order when the table grows.
    #[inline]
    fn home(&self, hash: u32) -> usize {
        ((u64::from(hash) * self.0.len() as u64) >> 32) as usize
    }

    #[inline]
    fn after(&self, at: usize) -> usize {
        (at + 1) & (self.0.len() - 1)
    }

    /// The id that `matches`. If there is none, `new` is put in.
    #[inline]
    fn find_or_insert(
        &self,
        hash: u32,
        new: Option<NonZeroU32>,
        matches: impl Fn(NonZeroU32) -> bool,
    ) -> Option<NonZeroU32> {
        let mut at = self.home(hash);
        loop {
            let mut word = self.0[at].load(Ordering::Acquire);
            if word == 0 {
                let new = u64::from(hash) << 32 | u64::from(new?.get());
                let swap = self.0[at].compare_exchange(0, new, Ordering::AcqRel, Ordering::Acquire);
                word = swap.err()?;
            }
            if (word >> 32) as u32 == hash
                && let Some(id) = NonZeroU32::new(word as u32).filter(|id| matches(*id))
            {
                return Some(id);
            }
            at = self.after(at);
        }
    }

    fn doubled(&mut self) -> Table {
        let mut larger = Table::with_slots(2 * self.0.len());
        let words = self.0.iter_mut().map(|word| *word.get_mut());
        for word in words.filter(|word| *word != 0) {
            let mut at = larger.home((word >> 32) as u32);
            while *larger.0[at].get_mut() != 0 {
                at = larger.after(at);
            }
            *larger.0[at].get_mut() = word;
        }
        larger
    }
}

/// The id of the entry at `index`, the fixed ones coming first.
pub(crate) const fn fixed_id(index: u32) -> NonZeroU32 {
    NonZeroU32::MIN.saturating_add(index)
}

#[cfg(test)]
mod tests {
    #[test]
    fn threads_that_race_through_the_same_values_get_the_same_ids() {
        interner!(NUMBERS<u64, ()> = &[]);
        let all = || Vec::from_iter((0..20_000).map(|number| NUMBERS.intern(number, |_| ())));
        let ids = std::thread::scope(|scope| {
            [(); 4]
                .map(|()| scope.spawn(all))
                .map(|thread| thread.join().unwrap())
        });
        assert!(ids.iter().all(|theirs| *theirs == ids[0]));
        assert!(ids[0].iter().map(|id| NUMBERS.get(*id).value).eq(0..20_000));
    }
}
