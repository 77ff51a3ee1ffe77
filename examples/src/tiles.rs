//! A dialect that tells the prover what it knows, so that its bounds checks can disappear.

use implir::prelude::*;

dialect! {
    /// Walks a buffer tile by tile.
    dialect tiles;

    /// Runs its body for each tile of `0..length`, with the tile's start and size. All but the last
    /// tile have `width` elements.
    op EachOp "each" [SingleBlock, NoTerminator, RecursiveMemoryEffects, RegionFacts] {
        operands { length: Index }
        attributes { width: IndexAttr }
        regions { body_region: SizedRegion<1> }
        format "$length `by` $width $body_region attr-dict"
        verify |op| match op.body().arguments().types().eq([Type::INDEX; 2]) {
            true => Ok(()),
            false => Err(op.error("needs a start and a size as the arguments of its body")),
        }
    }

    /// The position `offset` elements after `start`.
    op AtOp "at" [Pure, ComputesTerm] {
        operands { start: Index, offset: Index }
        results { position: Index }
        format "$start `[` $offset `]` attr-dict"
    }

    /// Stops the program unless `0 <= position < length`.
    op CheckOp "check" [MemWrite, Assertion] {
        operands { position: Index, length: Index }
        format "$position `in` $length attr-dict"
    }

    /// Promises a condition for the whole block.
    op AssumeOp "assume" [MemWrite, Assumption] {
        operands { condition: I1 }
        format "$condition attr-dict"
    }
}

impl<'a> RegionFactsImpl<'a> for EachOp<'a> {
    fn region_facts(self, _: usize) -> Vec<Fact<'a>> {
        let (start, size) = (self.body().argument(0), self.body().argument(1));
        let width = Term::constant(Type::INDEX, self.width());
        let rest = Term::from(self.length()) - start;
        vec![
            Fact::below(start, self.length()),
            Fact::Binding(size, rest.apply(Operator::Min(Reading::Signed), width)),
        ]
    }
}

impl<'a> ComputesTermImpl<'a> for AtOp<'a> {
    fn term(self) -> Option<Term<'a>> {
        Some(Term::from(self.start()) + self.offset())
    }
}

impl<'a> AssertionImpl<'a> for CheckOp<'a> {
    fn asserted(self) -> Term<'a> {
        let position = Term::from(self.position());
        position.clone().is_non_negative() & position.less(Reading::Signed, self.length())
    }
}

impl<'a> AssumptionImpl<'a> for AssumeOp<'a> {}

/// A tiled copy with two bounds checks, of which one always passes.
pub const KERNEL: &str = include_str!("../inputs/tiles.mlir");
