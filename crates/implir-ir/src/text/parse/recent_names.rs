//! Knows an op's name again by its bytes, without scanning or hashing them one at a time.

use crate::KindId;

const SLOTS: usize = 128;
const ONES: u128 = u128::MAX / 0xFF;

/// Up to 15 bytes that a space or a line ending follows.
#[derive(Clone, Copy)]
pub(super) struct ShortName {
    bytes: u128,
    pub len: usize,
}

impl ShortName {
    #[inline(always)]
    pub fn at_start_of(text: &[u8]) -> Option<Self> {
        let bytes = u128::from_le_bytes(*text.first_chunk()?);
        // The lowest bit that is set belongs to the first byte that is at most a space.
        let blanks = bytes.wrapping_sub(ONES * 0x21) & !bytes & (ONES * 0x80);
        let len = blanks.trailing_zeros() as usize / 8;
        (len < 16).then(|| ShortName {
            bytes: bytes & ((1 << (8 * len)) - 1),
            len,
        })
    }

    #[inline]
    fn slot(self) -> usize {
        let folded = self.bytes as u64 ^ ((self.bytes >> 64) as u64).rotate_left(7);
        (folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - SLOTS.ilog2())) as usize
    }
}

/// Full names, two to a slot, so that two common ones do not keep evicting each other.
pub(super) struct RecentNames([[Option<(u128, KindId)>; 2]; SLOTS]);

impl Default for RecentNames {
    fn default() -> Self {
        RecentNames([[None; 2]; SLOTS])
    }
}

impl RecentNames {
    #[inline]
    pub fn get(&self, name: ShortName) -> Option<KindId> {
        let mut known = self.0[name.slot()].iter().flatten();
        known
            .find(|known| known.0 == name.bytes)
            .map(|known| known.1)
    }

    pub fn insert(&mut self, name: ShortName, kind: KindId) {
        let slot = &mut self.0[name.slot()];
        *slot = [Some((name.bytes, kind)), slot[0]];
    }
}
