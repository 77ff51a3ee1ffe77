//! The process-wide numbering of traits, and look-up by name.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use once_cell::sync::Lazy;

use super::{TraitDef, TraitRole};
use crate::{HashMap, HashSet, grow_stack};

/// How many bits are set aside for the traits that have a constant one.
pub(super) const CORE_BITS: usize = 128;

/// Beyond the end of every table, so a trait that no op has yet needs no special case.
const UNASSIGNED: u32 = u32::MAX;

/// Every trait that a macro declared in this program.
#[linkme::distributed_slice]
pub static DECLARED_TRAITS: [&'static TraitDef];

/// A trait's position in the tables, assigned when the first table takes it in.
#[derive(Debug)]
#[doc(hidden)]
pub struct TraitSlot {
    core_bit: Option<u8>,
    bit: AtomicU32,
    interface: AtomicU32,
    height: AtomicU32,
}

impl TraitSlot {
    /// A slot with no position yet.
    pub const fn new() -> Self {
        Self::with_core_bit(None)
    }

    #[doc(hidden)]
    pub const fn with_core_bit(core_bit: Option<u8>) -> Self {
        Self {
            core_bit,
            bit: AtomicU32::new(UNASSIGNED),
            interface: AtomicU32::new(UNASSIGNED),
            height: AtomicU32::new(0),
        }
    }

    // Relaxed loads suffice: whoever holds a table is ordered after the thread that built it.
    #[inline]
    pub(super) fn bit(&self) -> usize {
        self.bit.load(Ordering::Relaxed) as usize
    }

    #[inline]
    pub(super) fn interface(&self) -> usize {
        self.interface.load(Ordering::Relaxed) as usize
    }

    /// The length of the longest chain of implication that starts here.
    pub(super) fn height(&self) -> u32 {
        self.height.load(Ordering::Relaxed)
    }
}

impl Default for TraitSlot {
    fn default() -> Self {
        Self::new()
    }
}

impl TraitDef {
    /// Every trait, interface and list that a macro declared in this program, sorted by name.
    pub fn declared() -> &'static [&'static TraitDef] {
        static SORTED: Lazy<Vec<&'static TraitDef>> = Lazy::new(|| {
            let mut traits = DECLARED_TRAITS.to_vec();
            // Link order must not decide between two traits of one name.
            traits.sort_by_key(|def| (def.name, def.slot.core_bit.is_none(), def.doc));
            traits
        });
        &SORTED
    }

    /// The declared trait of this name.
    ///
    /// ```
    /// use implir_ir::{Trait, TraitDef, traits::SingleBlock};
    ///
    /// assert_eq!(TraitDef::named("SingleBlock"), Some(SingleBlock::DEF));
    /// assert_eq!(TraitDef::named("Unheard"), None);
    /// ```
    pub fn named(name: &str) -> Option<&'static TraitDef> {
        let traits = Self::declared();
        let first = traits.partition_point(|def| def.name < name);
        traits.get(first).copied().filter(|def| def.name == name)
    }

    /// The declared trait of this name, or else a plain trait that is created once for the name.
    pub fn named_or_new(name: &str) -> &'static TraitDef {
        static CREATED: Lazy<Mutex<HashMap<&str, &TraitDef>>> = Lazy::new(Mutex::default);
        Self::named(name).unwrap_or_else(|| {
            let mut created = lock(&CREATED);
            if let Some(def) = created.get(name) {
                return def;
            }
            let def = Self::new(name.to_owned().leak()).leak();
            created.insert(def.name, def);
            def
        })
    }

    /// Gives this trait, and all that it implies, a position.
    pub(super) fn register(&self) {
        static NEXT: Mutex<Positions> = Mutex::new(Positions {
            bit: CORE_BITS as u32,
            interface: 0,
        });
        if self.slot.bit.load(Ordering::Acquire) == UNASSIGNED {
            lock(&NEXT).assign(self);
        }
    }
}

struct Positions {
    bit: u32,
    interface: u32,
}

impl Positions {
    fn assign(&mut self, def: &TraitDef) {
        let slot = &def.slot;
        if slot.bit.load(Ordering::Relaxed) != UNASSIGNED {
            return;
        }
        for implied in def.implies {
            grow_stack(|| self.assign(implied.def));
            let height = implied.def.slot.height() + 1;
            slot.height.fetch_max(height, Ordering::Relaxed);
        }
        if def.role == TraitRole::Interface {
            slot.interface.store(self.interface, Ordering::Relaxed);
            self.interface += 1;
        }
        let bit = slot.core_bit.map_or(self.bit, u32::from);
        self.bit += u32::from(slot.core_bit.is_none());
        slot.bit.store(bit, Ordering::Release);
    }
}

/// The declared lists, each after the lists that it contains.
pub(super) fn lists() -> &'static [&'static TraitDef] {
    static LISTS: Lazy<Vec<&'static TraitDef>> = Lazy::new(|| {
        let declared = DECLARED_TRAITS.iter().copied();
        let mut lists: Vec<_> = declared.filter(|def| def.role == TraitRole::List).collect();
        lists.iter().for_each(|list| list.register());
        lists.sort_by_key(|list| (list.slot.height(), list.name));
        lists
    });
    &LISTS
}

/// Keeps one copy of each list that implication computes, so building many contexts leaks no more than one.
pub(super) struct Pool<T: 'static>(Lazy<Mutex<HashSet<&'static [T]>>>);

impl<T: Copy + Eq + std::hash::Hash> Pool<T> {
    pub(super) const fn new() -> Self {
        Self(Lazy::new(Mutex::default))
    }

    pub(super) fn keep(&self, items: Vec<T>) -> &'static [T] {
        let mut pool = lock(&self.0);
        if let Some(kept) = pool.get(items.as_slice()) {
            return kept;
        }
        let kept = items.leak();
        pool.insert(kept);
        kept
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_traits_share_a_core_bit() {
        let mut owners = [None; CORE_BITS];
        for def in TraitDef::declared() {
            if let Some(bit) = def.slot.core_bit {
                let earlier = owners[usize::from(bit)].replace(def.name);
                assert_eq!(earlier, None, "{} takes bit {bit} too", def.name);
            }
        }
    }

    #[test]
    fn a_name_creates_one_trait() {
        let created = TraitDef::named_or_new("Unheard");
        assert_eq!(created, TraitDef::named_or_new("Unheard"));
        assert_ne!(created, TraitDef::named_or_new("AlsoUnheard"));
    }
}
