//! What the range of a counter says, when its steps may wrap.

use implir_ir::Type;
use implir_ir::traits::{CountRange, Operator, Reading, Term};

/// The condition that the counter meets in every iteration.
pub(super) fn range_condition<'a>(range: &CountRange<'a>) -> Term<'a> {
    let CountRange {
        value,
        lower,
        upper,
        step,
        reading,
    } = range.clone();
    let number = |number| Term::constant(value.ty(), number);
    let counter = || Term::from(value);
    let past_a_step = |count: Term<'a>| {
        (count - lower.clone()).apply(Operator::Rem(Reading::Unsigned), step.clone())
    };
    let last_step_wraps = |last: Term<'a>| match value.ty().is_index() {
        true => Term::constant(Type::I1, 0),
        false => (last.clone() + step.clone()).less(reading, last),
    };

    let from_start = lower.clone().at_most(reading, counter());
    let highest = upper.clone() - number(1);
    let rest = match step.as_constant() {
        Some(1) => from_start,
        Some(stride) => {
            let wraps = last_step_wraps(highest.clone() - past_a_step(highest));
            let on_a_step = past_a_step(counter()).equals(number(0));
            // Wrapping subtracts a power of two, which keeps a counter on such a stride.
            if stride.count_ones() == 1 {
                (wraps | from_start) & on_a_step
            } else {
                wraps | (from_start & on_a_step)
            }
        }
        None => last_step_wraps(highest) | from_start,
    };
    // Even a constant step needs this test, since a narrow `index` may cut it off.
    !number(0).less(Reading::Signed, step.clone()) | (counter().less(reading, upper) & rest)
}
