//! Deciding every call of a module, callees first. Nothing is changed.

use std::cell::LazyCell;

use implir_analysis::calls::{CallGraph, NodeId};
use implir_ir::traits::{CallOpInterface, CallOpInterfaceRef};
use implir_ir::{HashMap, Ir, Op, OpId, RegionId, share_out};

use super::InlineOptions;
use super::affine::RoleCheckers;
use super::reason::{Reason, Refusal};
use super::rules::Case;
use super::scopes::{Lent, Wrap};
use super::site::{Site, sites_of};
use super::stack::{StackCheck, reachable_indirectly, scope_of};
use super::summary::{Summary, body_of};

/// A call that may be inlined, for a [`Policy`] to accept or decline.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Candidate<'a> {
    /// The call.
    pub call: Op<'a>,
    /// The function that it calls.
    pub callee: Op<'a>,
    /// The ops of the caller, with the calls accepted so far inlined.
    pub caller_size: u64,
    /// The ops of the callee, with its accepted calls inlined.
    pub callee_size: u64,
}

/// Says which legal calls are worth inlining. It is asked callees first, in the order of the text.
pub trait Policy {
    /// Whether to inline this call.
    fn accepts(&mut self, candidate: Candidate<'_>) -> bool;
}

impl<F: FnMut(Candidate<'_>) -> bool> Policy for F {
    fn accepts(&mut self, candidate: Candidate<'_>) -> bool {
        self(candidate)
    }
}

/// How one call is inlined.
#[derive(Clone, Copy, Debug)]
pub(super) struct Choice {
    pub callee: NodeId,
    pub wrap: Wrap,
}

/// The verdict on every call of a module.
pub(super) struct Decisions {
    pub graph: CallGraph,
    pub summaries: Vec<Summary>,
    pub accepted: HashMap<OpId, Choice>,
    pub refused: HashMap<OpId, Vec<Refusal>>,
    pub lent: Lent,
}

/// A function whose expansion does no more than this many calls per op of its own may collapse.
const COLLAPSED_CALLS: u64 = 4;

impl Decisions {
    pub fn new(ir: &Ir, graph: CallGraph, options: InlineOptions, policy: &mut dyn Policy) -> Self {
        let mut is_called = vec![false; graph.ids().len()];
        for target in graph
            .ids()
            .flat_map(|node| &graph[node].calls)
            .filter_map(|call| call.target)
        {
            is_called[target.index()] = true;
        }
        let study = |(): &mut (), node: &mut NodeId| {
            ir.op(graph[*node].op).warm_body();
            let summary = is_called[node.index()].then(|| Summary::of(ir.op(graph[*node].op)));
            (summary.unwrap_or_default(), sites_of(ir, &graph[*node]))
        };
        let mut nodes: Vec<NodeId> = graph.ids().collect();
        let studies = share_out(&mut nodes, |node| graph[*node].size as usize, || (), study);
        let (summaries, sites): (Vec<Summary>, Vec<Vec<Site>>) = studies.into_iter().unzip();
        let accepted = HashMap::with_capacity(sites.iter().map(Vec::len).sum());
        let lent = Lent::new(ir.context());
        let reentered = reachable_indirectly(ir, &graph);
        let mut decisions = Decisions {
            graph,
            summaries,
            accepted,
            refused: HashMap::new(),
            lent,
        };
        for position in 0..nodes.len() {
            let node = decisions.graph.bottom_up()[position];
            let may_reenter = reentered[node.index()] && !options.must_finish;
            decisions.decide(
                ir,
                node,
                &sites[node.index()],
                may_reenter,
                options.wrap,
                policy,
            );
        }
        decisions
    }

    fn decide(
        &mut self,
        ir: &Ir,
        node: NodeId,
        sites: &[Site],
        may_reenter: bool,
        may_wrap: bool,
        policy: &mut dyn Policy,
    ) {
        if sites.is_empty() {
            return;
        }
        let Decisions {
            graph,
            summaries,
            accepted,
            refused,
            lent,
        } = self;
        let (calls, function) = (&graph[node].calls, ir.op(graph[node].op));
        function.warm_body();
        let mut caller = std::mem::take(&mut summaries[node.index()]);
        let own_ops = caller.ops;
        caller.reaches_unknown = calls.iter().any(|call| {
            call.target
                .is_none_or(|t| summaries[t.index()].reaches_unknown)
        });
        let caller_may_recurse =
            (caller.reaches_unknown && may_reenter) || !graph.cycle_of(node).is_empty();
        let caller_depth = function.ancestors().count() + 1;
        let mut caller_size = graph[node].size;
        let mut frame_growth = 0u64;
        let mut blocks_added = HashMap::<RegionId, u64>::new();
        let (mut stack, mut roles) = (StackCheck::default(), RoleCheckers::default());
        let targets = LazyCell::new(|| {
            let known = calls
                .iter()
                .filter_map(|call| Some((call.op, call.target?)));
            known.collect::<HashMap<_, _>>()
        });

        for (site, call) in sites.iter().zip(calls) {
            let op = ir
                .op(call.op)
                .interface::<CallOpInterface>()
                .expect("the graph holds calls");
            let region = op.parent_region().expect("a call is in a region").id();
            let bytes = call
                .target
                .map_or(0, |target| summaries[target.index()].frame_bytes);
            let bytes = stack.frame_share(*op, function, bytes);
            let unknown = || vec![Reason::UnknownTarget.at(op.loc())];
            let verdict = call.target.ok_or_else(unknown).and_then(|target| {
                let callee = &summaries[target.index()];
                let is_leaf = |other: Op<'_>| {
                    let target = targets.get(&other.id());
                    target.is_some_and(|target| summaries[target.index()].is_leaf())
                };
                let overfills_frame = bytes > 0
                    && !stack.has_room(function, frame_growth.saturating_add(bytes))
                    && stack.hazard(*op, function, is_leaf).is_some();
                let case = Case {
                    graph,
                    call: op,
                    site: *site,
                    target,
                    callee,
                    lent: *lent,
                    may_wrap,
                    caller_depth,
                    caller_may_recurse,
                    overfills_frame,
                    blocks_added: blocks_added.get(&region).copied().unwrap_or(0),
                };
                let wrap = case.judge(
                    || stack.hazard(*op, scope_of(*op, function), is_leaf),
                    &mut roles,
                )?;
                let candidate = Candidate {
                    call: *op,
                    callee: ir.op(graph[target].op),
                    caller_size,
                    callee_size: callee.ops,
                };
                if !policy.accepts(candidate) {
                    return Err(vec![Reason::Policy.at(op.loc())]);
                }
                Ok(Choice {
                    callee: target,
                    wrap,
                })
            });
            match verdict {
                Ok(choice) => {
                    let callee = &summaries[choice.callee.index()];
                    caller_size = caller_size.saturating_add(callee.ops).saturating_sub(1);
                    frame_growth = frame_growth.saturating_add(bytes);
                    if choice.wrap.count() == 0 && callee.added_blocks > 0 {
                        let added = blocks_added.entry(region).or_default();
                        *added = added.saturating_add(callee.added_blocks);
                    }
                    absorb(&mut caller, function, op, *site, callee, choice.wrap);
                    accepted.insert(call.op, choice);
                }
                Err(refusals) => {
                    caller.keep(*op, site.depth == 0);
                    caller.has_calls = true;
                    refused.insert(call.op, refusals);
                }
            }
        }
        caller.frame_bytes = caller.frame_bytes.saturating_add(frame_growth);
        // Otherwise a doubling tree of calls over an empty leaf would take forever to emit nothing.
        caller.collapses =
            caller.calls > 0 && caller.ops <= own_ops && caller.calls <= COLLAPSED_CALLS * own_ops;
        if caller.collapses {
            caller.calls = 0;
        }
        summaries[node.index()] = caller;
    }

    /// The ops that inlining a call creates, and the calls that it expands.
    pub fn cost(&self, choice: Choice) -> (u64, u64) {
        cost(&self.summaries[choice.callee.index()], choice.wrap)
    }
}

fn cost(callee: &Summary, wrap: Wrap) -> (u64, u64) {
    (
        callee.ops.saturating_add(2 * wrap.count() as u64),
        callee.calls.saturating_add(1),
    )
}

/// Makes the caller's summary that of the caller with this call inlined.
fn absorb(
    caller: &mut Summary,
    function: Op<'_>,
    call: CallOpInterfaceRef<'_>,
    site: Site,
    callee: &Summary,
    wrap: Wrap,
) {
    let (ops, calls) = cost(callee, wrap);
    caller.ops = caller.ops.saturating_sub(1).saturating_add(ops);
    caller.calls = caller.calls.saturating_add(calls);
    caller.depth = caller.depth.max(site.depth + wrap.count() + callee.depth);

    caller.has_effects |= callee.has_effects;
    caller.has_calls |= callee.has_calls;
    caller.allocation = caller.allocation.or(callee.allocation);
    if callee.frame_allocation.is_some() && !wrap.stack && scope_of(*call, function) == function {
        caller.frame_allocation = caller.frame_allocation.or(callee.frame_allocation);
    }
    if site.depth + wrap.count() == 0 {
        caller.blocks = caller.blocks.saturating_add(callee.added_blocks);
        caller.added_blocks = caller.added_blocks.saturating_add(callee.added_blocks);
        callee
            .anchored
            .iter()
            .for_each(|op| caller.anchor(call.ir().op(*op)));
    }
    if !callee.conditional.is_empty() {
        caller.conditional.extend(&callee.conditional);
        caller.conditional.sort_unstable();
        caller.conditional.dedup();
    }
    if let (Some(needs), Some(body)) = (&callee.affine, body_of(function)) {
        needs.add_to(&mut caller.affine, body, *call, call.call_arguments());
    }
}
