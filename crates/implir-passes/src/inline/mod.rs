//! The inliner. It knows ops through traits and interfaces alone.
//!
//! Legality ([`Legality`]), policy ([`Policy`]) and mechanism are separate. Functions are summarised
//! and their calls decided callees first, without changing anything. Then only the functions that
//! survive are expanded, from templates of the unchanged callees, so the work is linear in
//! the size of the output.

mod affine;
mod decide;
mod dot;
mod expand;
mod legality;
mod pass;
mod reason;
mod rules;
mod schedule;
mod scopes;
mod site;
mod stack;
mod summary;
mod template;

pub use decide::{Candidate, Policy};
pub use legality::{Legality, Plan, legality};
pub use pass::{ExplainInline, Inline};
pub(crate) use reason::add_refusals;
pub use reason::{Reason, Refusal, StackHazard, explain};
pub use scopes::Wrap;

use implir_analysis::calls::CallGraph;
use implir_ir::traits::{CallOpInterface, CallableOpInterface};
use implir_ir::{Builder, Diagnostic, Ir, Loc, Op, OpId, Result, Visibility};

use crate::growth::default_budget;
use decide::Decisions;
use schedule::{Budget, Schedule};

/// How many ops the rounds may look at in all, per op of the budget. A function that is handed
/// itself yields a new call in every round, and this ends it long before the budget would.
const VISITS_PER_BUDGET: u64 = 50;
/// What a round costs however small the module is, in ops looked at.
const VISITS_PER_ROUND: u64 = 2_000;

/// How to inline.
#[derive(Clone, Copy, Default, Debug)]
#[non_exhaustive]
pub struct InlineOptions {
    /// Put a callee inside a scope op where only that makes inlining legal.
    pub wrap: bool,
    /// The most ops to create. By default the larger of 500,000 and 20 times the input.
    pub budget: Option<u64>,
    /// The most rounds. A further round inlines the calls whose targets the last one made known.
    pub max_rounds: Option<u32>,
    /// Inline only callees of at most this percentage of their caller's size.
    pub threshold: Option<u32>,
    /// For a caller that fails unless every call goes. Nothing is inlined unless the budget covers
    /// it all, and a call of an unknown function is not feared to hide recursion.
    pub(crate) must_finish: bool,
}

impl InlineOptions {
    fn budget_for(&self, graph: &CallGraph) -> Budget {
        Budget::new(self.budget.unwrap_or(default_budget(size_of(graph))))
    }

    fn admits(&self, candidate: Candidate<'_>) -> bool {
        self.threshold.is_none_or(|threshold| {
            // MLIR counts the callee's terminator.
            let percent = candidate.callee_size.saturating_add(1).saturating_mul(100)
                / candidate.caller_size.max(1);
            threshold > 0 && percent <= u64::from(threshold)
        })
    }
}

/// Inlines every call of a module that is legal, accepted and within the budget, and erases the
/// private functions that nothing names any more.
pub struct Inliner<'p> {
    options: InlineOptions,
    policy: Option<Box<dyn Policy + 'p>>,
    /// What is left. Several runs share it.
    budget: Option<Budget>,
    over_budget: Option<Loc>,
    /// How many ops further rounds of this run may look at.
    visits: Option<u64>,
}

/// What one round did.
struct Round {
    changed: bool,
    leaves_calls: bool,
    /// Whether it may have made a target known or a refused call acceptable, or left a function that nothing names.
    opens_more: bool,
}

/// Simplifies the given functions.
type CleanUp<'c> = &'c mut dyn FnMut(&mut Ir, &[OpId]) -> Result;

impl<'p> Inliner<'p> {
    /// An inliner that accepts every legal call.
    pub fn new(options: InlineOptions) -> Self {
        Inliner {
            options,
            policy: None,
            budget: None,
            over_budget: None,
            visits: None,
        }
    }

    /// Inlines only the legal calls that `policy` accepts.
    #[must_use]
    pub fn with_policy(self, policy: impl Policy + 'p) -> Self {
        Inliner {
            policy: Some(Box::new(policy)),
            ..self
        }
    }

    /// Inlines in the whole module, and says whether anything changed.
    pub fn run(&mut self, ir: &mut Ir) -> bool {
        self.run_on(ir, ir.module().id())
    }

    pub(crate) fn run_on(&mut self, ir: &mut Ir, module: OpId) -> bool {
        self.run_in(ir, module, None).is_ok_and(|changed| changed)
    }

    /// What is left of the budget, once it has run.
    pub(crate) fn budget_left(&self) -> Option<u64> {
        self.budget.map(Budget::left)
    }

    /// The place of the first call that the budget did not cover.
    pub fn over_budget(&self) -> Option<Loc> {
        self.over_budget
    }

    /// A remark for each call in `module`, which says why it remains.
    pub fn explain(&mut self, module: Op<'_>) -> Vec<Diagnostic> {
        let decisions = self.decide(module.ir(), CallGraph::new(module));
        let stopped = if self.over_budget.is_some() {
            Reason::Budget
        } else {
            Reason::OutOfRounds
        };
        let calls = module.walk().filter(|op| op.has_trait::<CallOpInterface>());
        let remark = |call: Op<'_>| match decisions.refused.get(&call.id()) {
            Some(refusals) => explain(call, refusals),
            None => explain(call, &[stopped.clone().at(call.loc())]),
        };
        calls.map(remark).collect()
    }

    fn run_in(
        &mut self,
        ir: &mut Ir,
        module: OpId,
        mut clean_up: Option<CleanUp<'_>>,
    ) -> Result<bool> {
        let functions = |ir: &Ir, wanted: fn(Op<'_>) -> bool| -> Vec<OpId> {
            let all = ir
                .op(module)
                .walk_outside_functions()
                .filter(|op| op.has_trait::<CallableOpInterface>());
            all.filter(|op| wanted(*op)).map(Op::id).collect()
        };
        // A helper that is simplified first is simplified once, rather than in each of its copies.
        if let Some(clean_up) = &mut clean_up {
            let helpers = functions(ir, |op| op.visibility() != Visibility::Public);
            clean_up(ir, &helpers)?;
        }
        let mut changed = false;
        self.visits = None;
        for number in 0..self.options.max_rounds.unwrap_or(u32::MAX).max(1) {
            let round = self.round(ir, module);
            changed |= round.changed;
            let mut goes_on = round.changed && round.opens_more;
            if let Some(clean_up) = clean_up.as_mut().filter(|_| round.changed || number == 0) {
                let all = functions(ir, |_| true);
                clean_up(ir, &all)?;
                goes_on |= round.leaves_calls || round.opens_more;
            }
            if !goes_on {
                break;
            }
        }
        Ok(changed)
    }

    fn decide(&mut self, ir: &Ir, graph: CallGraph) -> Decisions {
        let (options, policy) = (self.options, &mut self.policy);
        let mut accepts = |candidate: Candidate<'_>| {
            options.admits(candidate)
                && policy
                    .as_mut()
                    .is_none_or(|policy| policy.accepts(candidate))
        };
        Decisions::new(ir, graph, options, &mut accepts)
    }

    fn round(&mut self, ir: &mut Ir, module: OpId) -> Round {
        let mut graph = CallGraph::new(ir.op(module));
        let made_static = make_calls_static(ir, &graph);
        if made_static {
            graph = CallGraph::new(ir.op(module));
        }
        let mut budget = self
            .budget
            .unwrap_or_else(|| self.options.budget_for(&graph));
        let size = size_of(&graph);
        let allowed = || VISITS_PER_BUDGET.saturating_mul(default_budget(size).max(budget.left()));
        let visits = self.visits.unwrap_or_else(allowed);
        self.visits = Some(visits.saturating_sub(size + VISITS_PER_ROUND));
        if visits == 0 {
            budget = Budget::new(0);
        }
        let decisions = self.decide(ir, graph);
        let schedule = Schedule::for_module(ir, &decisions, &mut budget);
        self.budget = Some(budget);
        self.over_budget = self
            .over_budget
            .or(schedule.over_budget.map(|call| ir.op(call).loc()));
        let gives_up = self.options.must_finish && schedule.over_budget.is_some();
        let edited = !gives_up && schedule.apply(ir);
        // What replaces a call's result may be an affine symbol, and a larger caller admits more.
        let may_change = |refusal: &Refusal| match refusal.reason {
            Reason::AffineRole(_) => true,
            Reason::Policy => self.options.threshold.is_some(),
            _ => false,
        };
        Round {
            changed: made_static || edited,
            leaves_calls: schedule.leaves_calls(),
            opens_more: schedule.keeps_named
                || decisions
                    .refused
                    .values()
                    .any(|all| all.iter().all(may_change))
                || decisions
                    .summaries
                    .iter()
                    .any(|summary| summary.reaches_unknown),
        }
    }
}

fn size_of(graph: &CallGraph) -> u64 {
    graph.ids().map(|node| graph[node].size).sum()
}

/// Turns dynamic calls of constant functions into static calls, and says whether there were any.
fn make_calls_static(ir: &mut Ir, graph: &CallGraph) -> bool {
    let mut changed = false;
    for call in graph.ids().flat_map(|node| &graph[node].calls) {
        let Some(constant) = call.constant.filter(|_| call.target.is_some()) else {
            continue;
        };
        let op = ir.op(call.op).interface::<CallOpInterface>();
        let Some((op, function)) = op.zip(ir.op(constant).constant()) else {
            continue;
        };
        let build = op.methods().build_static;
        if let Some(direct) = build(&mut Builder::before(ir, call.op), call.op, function) {
            ir.replace_op(call.op, &ir.op(direct).results().id_list());
            if ir.op(constant).is_trivially_dead() {
                ir.erase_op(constant);
            }
            changed = true;
        }
    }
    changed
}
