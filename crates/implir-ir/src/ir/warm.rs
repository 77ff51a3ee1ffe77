//! Bringing a function into the cache ahead of a walk, which would wait for each line in turn.

use super::Op;

/// The processor fetches the rest of a longer arena ahead by itself.
const LINES: usize = 256;

/// Reads a word of each cache line. No read depends on another, so their misses overlap.
fn read<T>(arena: &[T], word: impl Fn(&T) -> u32) -> u32 {
    let lines = arena.iter().step_by(64 / size_of::<T>()).take(LINES);
    lines.fold(0, |sum, item| sum ^ word(item))
}

impl Op<'_> {
    /// Brings the body that it owns into the cache, with the attributes in it.
    #[doc(hidden)]
    pub fn warm_body(self) {
        if !self.owns_body() {
            return;
        }
        let body = self.ir.body(self.body.links(self.data()).region_body);
        let arenas = read(&body.properties, |attr| attr.is_some().into())
            ^ read(&body.regions, |region| region.len)
            ^ read(&body.blocks, |block| block.first)
            ^ read(&body.arguments, |argument| argument.value)
            ^ read(&body.links, |link| *link)
            ^ read(&body.values, |value| value.owner)
            ^ read(&body.uses, |operand| operand.value)
            ^ read(&body.ops, |op| op.next);
        let attributes = body.properties.iter().take(LINES).flatten();
        std::hint::black_box((arenas, attributes.filter(|attr| attr.needs_alias()).count()));
    }
}
