//! Remembers which signatures have passed, since most ops repeat one of a few.
//!
//! The checks of an op's fields, and of the traits that only relate types, depend on nothing but its
//! kind, its counts and its types, with those of its attributes. Only the constraints on attributes
//! look at their values.

use std::cell::Cell;

use super::fields;
use crate::{Attr, Op, OpKind, infer};

const SLOTS: usize = 256;

/// The kind and the counts, and then six words that are shifted in, which keeps them in registers.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Key(u64, u64, u128);

impl Key {
    const WORDS: usize = 6;

    #[inline(always)]
    fn push(&mut self, word: u32) {
        self.1 = self.1 << 32 | (self.2 >> 96) as u64;
        self.2 = self.2 << 32 | u128::from(word);
    }

    #[inline]
    fn slot(self) -> usize {
        let rest = self.1.rotate_left(11) ^ ((self.2 >> 64) as u64).rotate_left(17);
        let folded = self.0.rotate_left(23) ^ rest ^ self.2 as u64;
        (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2())) as usize
    }
}

/// Exact keys in a direct-mapped table.
pub(super) struct Signatures(Box<[Key; SLOTS]>);

thread_local! {
    static SPARE: Cell<Option<Signatures>> = const { Cell::new(None) };
}

/// `None` if the op is too large for a key, or has an attribute that breaks its constraint.
#[inline(always)]
fn key(op: Op<'_>) -> Option<Key> {
    let (kind, operands, results) = (op.kind(), op.operands(), op.results());
    let (mut key, mut words) = (Key::default(), operands.len() + results.len());
    let mut successors = 0;
    if !op.is_plain() {
        let is_simple = !op.has_regions() && op.attribute_dictionary().is_none();
        successors = u8::try_from(op.successors().len())
            .ok()
            .filter(|_| is_simple)?;
    }
    if words > Key::WORDS {
        return None;
    }
    operands.types().for_each(|ty| key.push(ty.raw()));
    results.types().for_each(|ty| key.push(ty.raw()));
    let mut unusual = 0u16;
    let properties = op.properties().iter().zip(kind.default_properties());
    for (slot, (&attr, &default)) in (0..).zip(properties) {
        if attr != default {
            key.push(attribute_word(kind, slot as usize, attr?)?);
            unusual |= 1u16.checked_shl(slot)?;
            words += 1;
        }
    }
    let counts = operands.len() as u64 | (results.len() as u64) << 4 | u64::from(successors) << 8;
    key.0 = u64::from(kind.serial()) << 32 | u64::from(unusual) << 16 | counts;
    (words <= Key::WORDS).then_some(key)
}

/// What the other checks see of an attribute that meets its constraint.
fn attribute_word(kind: &OpKind, slot: usize, attr: Attr) -> Option<u32> {
    let Some(field) = kind.def()?.attributes.get(slot) else {
        // Segment sizes.
        return Some(attr.raw());
    };
    let word = match attr.ty() {
        Some(ty) => ty.raw() << 1,
        None => attr.as_type().map_or(0, |ty| ty.raw() << 1 | 1),
    };
    field.constraint.accepts(attr).then_some(word)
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
        let slot = &mut self.0[key.slot()];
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
