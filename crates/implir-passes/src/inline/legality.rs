//! Asking whether a call may be inlined.

use std::sync::Arc;

use implir_analysis::calls::CallGraph;
use implir_ir::{Ir, Op, OpId};

use super::decide::{Choice, Decisions};
use super::reason::{Reason, Refusal};
use super::schedule::{Budget, Schedule};
use super::scopes::Wrap;
use super::{InlineOptions, Inliner};

/// Whether `call` may be inlined with the default options. It changes nothing.
///
/// This analyses the whole module. To ask about many calls, keep a [`Legality`].
pub fn legality(call: Op<'_>) -> Result<Plan, Vec<Refusal>> {
    Legality::new(call.ir(), InlineOptions::default()).of(call)
}

/// The verdicts on all calls of a module. Each callee is judged as it will be once its own legal
/// calls are inlined.
pub struct Legality<'a> {
    pub(super) ir: &'a Ir,
    pub(super) decisions: Arc<Decisions>,
    budget: Budget,
    revision: u64,
}

/// How to inline one call. Applying it cannot fail.
pub struct Plan {
    decisions: Arc<Decisions>,
    call: OpId,
    choice: Choice,
    revision: u64,
}

impl<'a> Legality<'a> {
    /// Analyses a module, in linear time.
    pub fn new(ir: &'a Ir, options: InlineOptions) -> Self {
        let graph = CallGraph::new(ir.module());
        let budget = options.budget_for(&graph);
        let decisions = Arc::new(Inliner::new(options).decide(ir, graph));
        Legality {
            ir,
            decisions,
            budget,
            revision: ir.revision(ir.module().id()),
        }
    }

    /// The call graph that it rests on.
    pub fn graph(&self) -> &CallGraph {
        &self.decisions.graph
    }

    /// A plan for `call`, or all that forbids inlining it.
    pub fn of(&self, call: Op<'_>) -> Result<Plan, Vec<Refusal>> {
        let refuse = |reason: Reason| vec![reason.at(call.loc())];
        let Some(&choice) = self.decisions.accepted.get(&call.id()) else {
            return Err(self
                .decisions
                .refused
                .get(&call.id())
                .cloned()
                .unwrap_or_else(|| refuse(Reason::NotAPlainCall)));
        };
        if !{ self.budget }.spend(self.decisions.cost(choice)) {
            return Err(refuse(Reason::Budget));
        }
        Ok(Plan {
            decisions: self.decisions.clone(),
            call: call.id(),
            choice,
            revision: self.revision,
        })
    }
}

impl Plan {
    /// The scopes that it puts around the callee's body.
    pub fn wrap(&self) -> Wrap {
        self.choice.wrap
    }

    /// How many ops it creates.
    pub fn ops(&self) -> u64 {
        self.decisions.cost(self.choice).0
    }

    /// Inlines the call, and the legal calls in its callee. The callee stays.
    ///
    /// # Panics
    /// If the IR has changed since the plan was made. To inline many chosen calls, give an
    /// [`Inliner`] a policy.
    pub fn apply(self, ir: &mut Ir) {
        assert!(
            ir.revision(ir.module().id()) == self.revision,
            "the IR has changed since this plan was made"
        );
        let graph = &self.decisions.graph;
        let caller = ir
            .op(self.call)
            .ancestors()
            .find_map(|op| graph.node_of(op.id()));
        Schedule::for_call(
            &self.decisions,
            caller.expect("a call is in a module"),
            self.call,
            self.choice,
        )
        .apply(ir);
    }
}

impl std::fmt::Debug for Plan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Plan")
            .field("call", &self.call)
            .field("wrap", &self.wrap())
            .field("ops", &self.ops())
            .finish()
    }
}
