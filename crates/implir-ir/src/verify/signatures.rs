//! Remembers which signatures have passed, since most ops repeat one of a few.
//!
//! The checks of an op's fields, and of the traits that only relate types, depend on nothing but its
//! kind, its types and its properties.

use std::cell::Cell;

use super::fields;
use crate::{Op, infer};

const SLOTS: usize = 256;

/// The kind, the counts, and then the types and properties.
type Key = [u32; 8];

/// Exact keys in a direct-mapped table.
pub(super) struct Signatures(Box<[Key; SLOTS]>);

thread_local! {
    static SPARE: Cell<Option<Signatures>> = const { Cell::new(None) };
}

#[inline]
fn key(op: Op<'_>) -> Option<Key> {
    let (operands, results, properties) = (op.operands(), op.results(), op.properties());
    let mut key = Key::default();
    if 2 + operands.len() + results.len() + properties.len() > key.len() || !op.is_plain() {
        return None;
    }
    key[0] = op.kind().serial();
    key[1] = (operands.len() | results.len() << 8) as u32;
    let mut next = 2;
    let mut push = |word: u32| {
        key[next % 8] = word;
        next += 1;
    };
    operands.types().for_each(|ty| push(ty.raw()));
    results.types().for_each(|ty| push(ty.raw()));
    properties
        .iter()
        .for_each(|attr| push(attr.map_or(0, |attr| attr.raw())));
    Some(key)
}

impl Signatures {
    /// Runs `work` with this thread's table.
    pub fn with<R>(work: impl FnOnce(&mut Signatures) -> R) -> R {
        let mut table = SPARE
            .take()
            .unwrap_or_else(|| Signatures(Box::new([Key::default(); SLOTS])));
        let result = work(&mut table);
        SPARE.set(Some(table));
        result
    }

    /// Whether the op passes all checks of its signature.
    #[inline]
    pub fn passes(&mut self, op: Op<'_>) -> bool {
        let Some(key) = key(op) else { return check(op) };
        let hash = key
            .iter()
            .fold(0u32, |hash, word| hash.rotate_left(5) ^ word);
        let slot = &mut self.0[(hash.wrapping_mul(0x9e37_79b9) >> 24) as usize % SLOTS];
        *slot == key
            || (check(op) && {
                *slot = key;
                true
            })
    }
}

#[inline(never)]
fn check(op: Op<'_>) -> bool {
    fields::verify(op).is_ok()
        && op.kind().verify_signature_traits(op).is_ok()
        && (!op.kind().has_derived_types() || infer::verify_derived(op).is_ok())
}
