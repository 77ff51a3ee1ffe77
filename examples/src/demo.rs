//! A small out-of-tree dialect. No pass has heard of it.

use implir::prelude::*;

dialect! {
    /// Loops that know nothing of the inliner.
    dialect demo [Inlinable];

    /// Runs its body `count` times.
    op RepeatOp "repeat" [SingleBlockImplicitTerminator<YieldOp>] {
        operands { count: Index }
        regions { body_region }
        format "$count $body_region attr-dict"
    }

    /// Ends the body of a loop.
    op YieldOp "yield" [Pure, Terminator, HasParent<RepeatOp>] {
        format "attr-dict"
    }

    /// Shows a number.
    op PrintOp "print" [MemWrite] {
        operands { value: I64 }
        format "$value attr-dict"
    }
}

// `RepeatOp` never names this trait.
assert_trait!(RepeatOp: SingleBlock);

/// Two calls in one `demo.repeat`: of a function with one block, and of one with three.
pub const KERNEL: &str = include_str!("../inputs/demo.mlir");
