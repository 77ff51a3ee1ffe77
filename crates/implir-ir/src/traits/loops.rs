//! Loops.

use crate::{Attr, Block, Builder, OpId, Value, ValueList, Values, op_trait};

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
#[derive(Clone, Copy, Debug)]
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

impl<'a> CountedLoop<'a> {
    /// A loop that runs `body`, which has no arguments, `count` times.
    pub fn repeating(body: Block<'a>, count: LoopBound<'a>) -> Self {
        let (lower, step, none) = (
            LoopBound::Constant(0),
            LoopBound::Constant(1),
            body.arguments().slice(..0),
        );
        CountedLoop {
            body,
            induction: None,
            lower,
            upper: count,
            step,
            unsigned: false,
            carried: none,
            initial: none,
        }
    }

    /// How many times the body runs, if the bounds say so and the count does not wrap around.
    pub fn trip_count(&self) -> Option<u64> {
        if self.lower == self.upper {
            return Some(0);
        }
        let typed = [self.lower, self.upper]
            .into_iter()
            .find_map(|bound| match bound {
                LoopBound::Value(value) => Some(value),
                LoopBound::Constant(_) => None,
            });
        let width = self
            .induction
            .or(typed)
            .and_then(|value| value.ty().bit_width())
            .unwrap_or(64);
        // Bounds of wider types are known only as far as they fit 64 bits.
        let range = 1i128 << width.clamp(1, 100);
        let read = |bound: LoopBound<'_>| {
            let number = i128::from(bound.constant()?);
            match self.unsigned && number < 0 {
                true => (width <= 64).then_some(number + range),
                false => Some(number),
            }
        };
        let (lower, upper) = (read(self.lower)?, read(self.upper)?);
        if lower >= upper {
            return Some(0);
        }
        let step = read(self.step).filter(|step| *step > 0)?;
        let trips = (upper - lower + step - 1) / step;
        let limit = if self.unsigned { range } else { range / 2 };
        u64::try_from(trips)
            .ok()
            .filter(|_| lower + trips * step < limit)
    }
}

op_trait! {
    /// The op runs its regions any number of times.
    pub interface LoopLikeOpInterface core(68) {
        /// The loop as a count, if it is that simple.
        fn counted(self) -> Option<CountedLoop<'a>> {
            None
        }

        /// The same if its first operands were these constants. Only a loop that computes its bounds from
        /// its operands needs this.
        fn counted_with(self, constants: &[Option<Attr>]) -> Option<CountedLoop<'a>> {
            let _ = constants;
            self.counted()
        }

        /// Prepares a counted loop for unrolling by `factor`: changes its bounds so that it runs once
        /// for each whole group of that many iterations. `rest` is a copy of it, given unless
        /// nothing is left over, whose bounds must be set to run the other iterations.
        ///
        /// Returns the counts of a group's iterations after the first, built at the start of the
        /// body; none if the body does not use its count. `None`, with nothing changed, declines.
        fn regroup(b: &mut Builder<'_>, op: OpId, factor: u64, rest: Option<OpId>) -> Option<ValueList> {
            let _ = (b, op, factor, rest);
            None
        }
    }
}
