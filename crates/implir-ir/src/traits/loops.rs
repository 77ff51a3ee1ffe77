//! Loops.

use crate::{Block, Value, Values, op_trait};

/// A bound or the step of a loop.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum LoopBound<'a> {
    /// A number that the op itself holds.
    Constant(i64),
    /// A value.
    Value(Value<'a>),
}

impl LoopBound<'_> {
    /// The number, if it is known. A value's is sign-extended.
    pub fn constant(self) -> Option<i64> {
        match self {
            LoopBound::Constant(number) => Some(number),
            LoopBound::Value(value) => value.constant_i64(),
        }
    }
}

/// A loop that runs one block in order for `lower`, `lower + step`, and so on while below `upper`.
/// The block's terminator yields the next carried values; the last of them are the op's results.
#[derive(Clone, Copy)]
pub struct CountedLoop<'a> {
    /// The block.
    pub body: Block<'a>,
    /// The argument that counts, if the body has one.
    pub induction: Option<Value<'a>>,
    /// The first count.
    pub lower: LoopBound<'a>,
    /// The bound, which is not reached.
    pub upper: LoopBound<'a>,
    /// The step.
    pub step: LoopBound<'a>,
    /// Whether counts are compared as unsigned numbers.
    pub unsigned: bool,
    /// The arguments that are carried from one iteration to the next.
    pub carried: Values<'a>,
    /// Their values in the first iteration.
    pub initial: Values<'a>,
}

op_trait! {
    /// The op runs its regions any number of times.
    pub interface LoopLikeOpInterface core(68) {
        /// The loop as a count, if it is that simple.
        fn counted(self) -> Option<CountedLoop<'a>> {
            None
        }
    }
}
