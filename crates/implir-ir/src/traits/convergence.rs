//! The mark of ops that threads must reach together.

use crate::op_trait;

/// The unit attribute that marks a function or a call as convergent.
pub const CONVERGENT: &str = "convergent";

op_trait! {
    /// The op must not be made control-dependent on further values, since the threads that run it
    /// together communicate. It does not hinder inlining.
    pub trait Convergent core(20);

    /// Nothing says whether the op is [`Convergent`], so passes must assume that it is.
    pub trait MaybeConvergent core(21);
}
