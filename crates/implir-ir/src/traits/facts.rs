//! The interfaces by which ops contribute facts and say what they compute.

use crate::traits::{Reading, Term, Terminator};
use crate::{Attr, Builder, OpId, Value, Values, op_trait};

/// Something that is known about values at a place in the program.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Fact<'a> {
    /// The value equals the term.
    Binding(Value<'a>, Term<'a>),
    /// A value counts through a range.
    Range(Box<CountRange<'a>>),
    /// The condition has been tested, and held.
    Predicate(Term<'a>),
    /// The condition is promised to hold throughout the block that states it.
    Always(Term<'a>),
}

/// `value` starts at `lower` and goes up by `step` for as long as it is below `upper`.
///
/// A count of type `index` never wraps around. The last step of any other may, as it does in machine
/// code, so it is known to stay at or above `lower` only where that cannot happen. A step that is
/// not positive says nothing.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct CountRange<'a> {
    /// The counter.
    pub value: Value<'a>,
    /// The first count.
    pub lower: Term<'a>,
    /// The bound, which is not reached.
    pub upper: Term<'a>,
    /// The step.
    pub step: Term<'a>,
    /// How the counter is compared with the bound.
    pub reading: Reading,
}

impl<'a> Fact<'a> {
    /// The range of a counter that is compared as a signed number.
    pub fn count(value: Value<'a>, lower: Term<'a>, upper: Term<'a>, step: Term<'a>) -> Self {
        Fact::Range(Box::new(CountRange {
            value,
            lower,
            upper,
            step,
            reading: Reading::Signed,
        }))
    }

    /// That each integer among `receivers` equals the value that is passed to it.
    pub fn bindings(receivers: Values<'a>, passed: Values<'a>) -> impl Iterator<Item = Self> {
        let pairs = receivers.iter().zip(passed.iter());
        let integers = pairs.filter(|(receiver, _)| receiver.ty().is_integer_or_index());
        integers.map(|(receiver, value)| Fact::Binding(receiver, value.into()))
    }

    /// `0 <= value < extent`, as for a thread's id.
    pub fn below(value: Value<'a>, extent: impl Into<Term<'a>>) -> Self {
        let [zero, one] = [0, 1].map(|number| Term::constant(value.ty(), number));
        Fact::count(value, zero, extent.into(), one)
    }
}

op_trait! {
    /// The op's one result is a function of other values.
    pub interface ComputesTerm shape { results 1 } {
        /// That function, if a term can express it.
        fn term(self) -> Option<Term<'a>>;
    }

    /// Something is known whenever a region of the op runs.
    ///
    /// A loop that is [counted](super::CountedLoop) needs this only to say more than its range.
    pub interface RegionFacts {
        /// What is known throughout the region at `index`.
        fn region_facts(self, index: usize) -> Vec<Fact<'a>>;
    }

    /// Something is known when the op goes on at a successor.
    pub interface EdgeFacts requires Terminator {
        /// What is known when it takes the edge at `index`.
        fn edge_facts(self, index: usize) -> Vec<Fact<'a>>;
    }

    /// Something is known once the op has finished, usually about its results.
    pub interface ExitFacts {
        /// What the ops after it may rely on.
        fn exit_facts(self) -> Vec<Fact<'a>>;
    }

    /// The op stops the program unless a condition holds, and does nothing else. The ops after it
    /// may rely on the condition, and it is erased if that is known already.
    pub interface Assertion shape { results 0, regions 0 } {
        /// The condition. By default its first operand.
        fn asserted(self) -> Term<'a> {
            self.operand(0).into()
        }
    }

    /// The op promises that a condition holds throughout its block, ahead of the op too.
    pub interface Assumption {
        /// The condition. By default its first operand.
        fn assumed(self) -> Term<'a> {
            self.operand(0).into()
        }
    }

    /// The op branches on a test of its own, rather than on an `i1` operand.
    pub interface Decidable {
        /// For each way that it can go, the condition under which it does.
        fn outcomes(self) -> Vec<Term<'a>>;

        /// Changes the op in place, so that it plainly goes the way at `outcome`.
        fn settle(b: &mut Builder<'_>, op: OpId, outcome: usize);
    }

    /// The op starts a function elsewhere with some of its operands, as a kernel launch does.
    pub interface LaunchesFunction {
        /// The reference to the function.
        fn launched(self) -> Attr;

        /// The operands that the function receives, which are one variadic field.
        fn launch_operands(self) -> Values<'a>;
    }
}
