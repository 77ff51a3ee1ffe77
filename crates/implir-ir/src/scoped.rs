//! A hash table for what is in scope during a walk.

/// Large enough that most functions never make it grow.
const FIRST_SLOTS: usize = 256;

/// A hash table whose entries leave in the opposite order to that in which they came.
///
/// That order lets linear probing forget an entry by emptying its slot.
#[derive(Debug)]
#[doc(hidden)]
pub struct ScopedTable<T> {
    /// Each is 0, or a hash with one more than the position of its entry. At most half are in use.
    slots: Vec<u64>,
    entries: Vec<(u32, T)>,
}

impl<T> Default for ScopedTable<T> {
    fn default() -> Self {
        ScopedTable {
            slots: Vec::new(),
            entries: Vec::new(),
        }
    }
}

impl<T> ScopedTable<T> {
    /// The present moment, to [go back](Self::go_back) to. It is 0 when the table is empty.
    #[inline]
    pub fn mark(&self) -> usize {
        self.entries.len()
    }

    /// The entry that `matches`.
    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(&T) -> bool) -> Option<&T> {
        self.probe(hash, matches).ok()
    }

    /// The entry that `matches`. If there is none, `new` is put in.
    #[inline(always)]
    pub fn find_or_insert(&mut self, hash: u32, matches: impl Fn(&T) -> bool, new: T) -> Option<T>
    where
        T: Copy,
    {
        if 2 * self.entries.len() >= self.slots.len() {
            self.grow();
        }
        match self.probe(hash, matches) {
            Ok(found) => return Some(*found),
            Err(empty) => self.slots[empty] = word(hash, self.entries.len()),
        }
        self.entries.push((hash, new));
        None
    }

    /// Forgets what was put in since `mark`.
    pub fn go_back(&mut self, mark: usize) {
        if mark == 0 && self.slots.len() <= 32 * self.entries.len() {
            self.slots.fill(0);
            self.entries.clear();
        }
        while self.entries.len() > mark
            && let Some((hash, _)) = self.entries.pop()
        {
            let at = self.slot_with(hash, word(hash, self.entries.len()));
            self.slots[at] = 0;
        }
    }

    /// The entry that `matches`, or else the slot where it would go.
    #[inline(always)]
    fn probe(&self, hash: u32, matches: impl Fn(&T) -> bool) -> Result<&T, usize> {
        let mask = self.slots.len().wrapping_sub(1);
        let mut at = hash as usize & mask;
        while let Some(&word @ 1..) = self.slots.get(at) {
            if (word >> 32) as u32 == hash {
                let (_, entry) = &self.entries[word as u32 as usize - 1];
                if matches(entry) {
                    return Ok(entry);
                }
            }
            at = (at + 1) & mask;
        }
        Err(at)
    }

    #[inline]
    fn slot_with(&self, hash: u32, word: u64) -> usize {
        let mask = self.slots.len() - 1;
        let mut at = hash as usize & mask;
        while self.slots[at] != word {
            at = (at + 1) & mask;
        }
        at
    }

    #[cold]
    fn grow(&mut self) {
        let size = FIRST_SLOTS.max(2 * self.slots.len());
        self.slots.clear();
        self.slots.resize(size, 0);
        for (position, &(hash, _)) in self.entries.iter().enumerate() {
            let at = self.slot_with(hash, 0);
            self.slots[at] = word(hash, position);
        }
    }
}

#[inline]
fn word(hash: u32, position: usize) -> u64 {
    u64::from(hash) << 32 | (position as u64 + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_holds_what_a_stack_holds() {
        let mut random = fastrand::Rng::with_seed(1);
        let (mut table, mut stack) = (ScopedTable::default(), Vec::new());
        // Few hashes, near the end of the table, so that runs are long and wrap around.
        let hash = |number: u32| u32::MAX - number % 97;
        for _ in 0..20_000 {
            let number = random.u32(..1000);
            let expected = stack.contains(&number).then_some(number);
            assert_eq!(
                table.find(hash(number), |n| *n == number).copied(),
                expected
            );
            assert_eq!(
                table.find_or_insert(hash(number), |n| *n == number, number),
                expected
            );
            stack.extend(expected.is_none().then_some(number));
            if random.u32(..300) == 0 {
                stack.truncate(random.usize(..=stack.len()).saturating_sub(50));
                table.go_back(stack.len());
            }
            assert_eq!(table.mark(), stack.len());
        }
    }
}
