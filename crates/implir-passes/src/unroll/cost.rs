//! How many ops unrolling makes, worked out before any is made.

use implir_ir::prelude::*;
use implir_ir::{HashMap, grow_stack};

use super::copy::whole_trip_count;
use crate::stack::{FRAME_GROWTH, allocates_on_stack, fixed_bytes};

#[derive(Clone, Copy, Default)]
struct Size {
    /// The ops in an op's regions.
    now: u64,
    /// How many they will be once the loops directly among them, and so on inwards, are unrolled.
    /// Loops under a condition are left out, since folding may erase them.
    unrolled: u64,
    /// The bytes of fixed-size stack allocations that there will be then.
    stack_bytes: u64,
}

#[derive(Default)]
pub(crate) struct Sizes(HashMap<OpId, Size>);

impl Sizes {
    /// Takes the copies of one loop's body from `budget`, unless the whole nest is sure to pass it.
    pub fn spend(&mut self, op: Op<'_>, trips: u64, budget: &mut u64) -> bool {
        if trips <= 1 {
            return true;
        }
        let size = self.inside(op);
        let fits = size
            .unrolled
            .max(1)
            .saturating_mul(trips)
            .saturating_sub(size.now)
            <= *budget;
        if fits {
            *budget = budget.saturating_sub(size.now.saturating_mul(trips - 1));
        }
        fits
    }

    /// Whether the copies of a loop's stack allocations would make the frame too large.
    pub fn overfills_frame(&mut self, op: Op<'_>, trips: u64) -> bool {
        trips > 1 && self.inside(op).stack_bytes.saturating_mul(trips) > FRAME_GROWTH
    }

    /// How many ops the regions of `op` hold.
    pub fn now(&mut self, op: Op<'_>) -> u64 {
        self.inside(op).now
    }

    /// The terminator is counted, and stands for the constant that each copy needs.
    fn inside(&mut self, op: Op<'_>) -> Size {
        let mut size = Size::default();
        if !op.has_regions() {
            return size;
        } else if let Some(known) = self.0.get(&op.id()) {
            return *known;
        }
        for op in op.regions().iter().flat_map(Region::ops) {
            let inner = grow_stack(|| self.inside(op));
            let trips = whole_trip_count(op);
            let unrolled = trips.map_or(0, |trips| inner.unrolled.saturating_mul(trips));
            let bytes = match allocates_on_stack(op) {
                true => fixed_bytes(op),
                false => inner.stack_bytes.saturating_mul(trips.unwrap_or(1)),
            };
            size.stack_bytes = size.stack_bytes.saturating_add(bytes);
            size.now += 1 + inner.now;
            size.unrolled = size.unrolled.saturating_add(unrolled.max(1 + inner.now));
        }
        self.0.insert(op.id(), size);
        size
    }
}
