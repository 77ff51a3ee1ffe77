//! Loop unrolling, for any op that describes itself as a [`CountedLoop`].

mod copy;
mod cost;

pub(crate) use copy::{forward_outer_values, inline_short_loop};
pub use copy::{unroll_by, unroll_whole};

use std::num::NonZeroU64;

use implir_analysis::Convergence;
use implir_ir::prelude::*;

use crate::behaviour::module_convergence;
use crate::growth::{BUDGET_HELP, default_budget};
use crate::{Need, Options, Pass, PassContext};
pub(crate) use copy::{count_at, counted_with};
use copy::{counted, whole_trip_count};
pub(crate) use cost::Sizes;

/// Unrolls every loop whose number of iterations is known, or each innermost loop by a factor.
#[derive(Clone, Copy, Default, Debug)]
#[non_exhaustive]
pub struct Unroll {
    /// How many iterations to put in one, or `None` for all.
    pub factor: Option<NonZeroU64>,
    /// The most ops to create. By default 500,000, or 20 times the input.
    pub budget: Option<u64>,
}

impl Pass for Unroll {
    fn name(&self) -> &'static str {
        "unroll"
    }

    fn summary(&self) -> &'static str {
        "Unroll loops with a known count wholly, or innermost loops by a factor"
    }

    fn options(&mut self, options: &mut Options<'_>) {
        options
            .add(
                "factor",
                "Iterations to put in one; a second loop runs the rest",
                &mut self.factor,
            )
            .add("budget", BUDGET_HELP, &mut self.budget);
    }

    fn needs(&self, _: &Context) -> Vec<Need> {
        self.factor
            .map(|_| Need::of::<Convergence>())
            .into_iter()
            .collect()
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        let default = || default_budget(ir.op(op).walk().count() as u64);
        let budget = self.budget.unwrap_or_else(default);
        let refused = match self.factor {
            None => unroll_all(ir, op, budget, cx),
            Some(factor) => unroll_innermost(ir, op, factor.get(), budget, &module_convergence(cx)),
        };
        if let Some(loc) = refused {
            let warning = Diagnostic::warning(
                loc,
                format_args!("unrolling this loop would pass the budget of {budget} ops"),
            );
            cx.emit(warning.help("raise it with --unroll=budget=N"));
        }
        Ok(())
    }
}

/// Outer loops go first, since their counts may decide the bounds of inner ones.
/// Returns the place of the first loop that was too large.
fn unroll_all(ir: &mut Ir, root: OpId, mut budget: u64, cx: &mut PassContext) -> Option<Loc> {
    let (mut sizes, mut refused) = (Sizes::default(), None);
    let mut pending: Vec<BlockId> = blocks_of(ir.op(root)).collect();
    pending.reverse();
    while let Some(block) = pending.pop() {
        let start = pending.len();
        let mut next = ir.block(block).first().map(Op::id);
        while let Some(op) = next {
            let (view, previous) = (ir.op(op), ir.op(op).previous().map(Op::id));
            if let Some(trips) = whole_trip_count(view) {
                if sizes.overfills_frame(view, trips) {
                    let message = "this loop is not unrolled: the copies of its stack allocations would make the frame too large";
                    cx.emit(Diagnostic::warning(view.loc(), message));
                } else if sizes.spend(view, trips, &mut budget) {
                    if unroll_whole(ir, op) {
                        next = previous
                            .map_or_else(|| ir.block(block).first(), |op| ir.op(op).next())
                            .map(Op::id);
                        continue;
                    }
                } else {
                    refused.get_or_insert(view.loc());
                }
            }
            pending.extend(blocks_of(ir.op(op)));
            next = ir.op(op).next().map(Op::id);
        }
        pending[start..].reverse();
    }
    refused
}

fn blocks_of(op: Op<'_>) -> impl Iterator<Item = BlockId> {
    op.regions().iter().flat_map(Region::blocks).map(Block::id)
}

fn unroll_innermost(
    ir: &mut Ir,
    root: OpId,
    factor: u64,
    mut budget: u64,
    convergence: &Convergence,
) -> Option<Loc> {
    let is_loop = |op: &Op<'_>| op.has_trait::<LoopLikeOpInterface>();
    let loops = ir.op(root).walk().skip(1).filter(is_loop);
    let innermost: Vec<OpId> = loops
        .filter(|op| !op.walk().skip(1).any(|op| is_loop(&op)))
        .map(Op::id)
        .collect();
    let mut refused = None;
    for op in innermost {
        let view = ir.op(op);
        if counted(view)
            .is_none_or(|counted| counted.trip_count().is_some_and(|trips| trips < factor))
        {
            continue;
        }
        match budget.checked_sub(factor.saturating_mul(view.walk().count() as u64)) {
            Some(left) if unroll_by(ir, op, factor, convergence) => budget = left,
            Some(_) => {}
            None => refused = refused.or(Some(ir.op(op).loc())),
        }
    }
    refused
}
