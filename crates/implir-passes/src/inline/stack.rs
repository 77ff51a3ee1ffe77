//! Keeping stack allocations as short-lived as they were.

use implir_analysis::calls::{CallGraph, NodeId};
use implir_ir::traits::{CallOpInterface, LoopLikeOpInterface, RegionBranchOpInterface};
use implir_ir::{
    Block, BlockId, Dominance, HashMap, HashSet, Ir, Name, Op, OpId, RegionId, Visibility,
};

use super::reason::StackHazard;
use super::summary::body_of;
use crate::stack::{FRAME_GROWTH, allocates_on_stack, fixed_bytes, frees_stack};

/// The op that frees what is allocated at `call`.
pub(super) fn scope_of<'a>(call: Op<'a>, caller: Op<'a>) -> Op<'a> {
    call.ancestors()
        .find(|op| *op == caller || frees_stack(*op))
        .unwrap_or(caller)
}

/// Per node, whether a call of an unknown function may lead to it. That starts at a function whose
/// address is taken, or at one that code outside the module may hand a function to.
pub(super) fn reachable_indirectly(ir: &Ir, graph: &CallGraph) -> Vec<bool> {
    let mut reached = vec![false; graph.ids().len()];
    let mut calls = graph.ids().flat_map(|node| &graph[node].calls);
    if calls.all(|call| call.target.is_some()) {
        return reached;
    }
    let mentions = graph.ids().flat_map(|node| &graph[node].mentions);
    let named: HashSet<Name> = mentions.copied().collect();
    let is_start = |node: &NodeId| {
        let function = ir.op(graph[*node].op);
        let mut parameters = body_of(function)
            .into_iter()
            .flat_map(|body| body.arguments().types());
        function
            .symbol_name()
            .is_none_or(|name| named.contains(&name))
            || (function.visibility() != Visibility::Private
                && parameters.any(|ty| ty.as_function().is_some()))
    };
    let mut pending: Vec<NodeId> = graph.ids().skip(1).filter(is_start).collect();
    while let Some(node) = pending.pop() {
        if !std::mem::replace(&mut reached[node.index()], true) {
            pending.extend(graph[node].calls.iter().filter_map(|call| call.target));
        }
    }
    reached
}

/// Decides whether memory that a call freed on return may instead live until its scope ends.
/// It may if the call runs once, and nothing else in the scope could then need more stack.
#[derive(Default)]
pub(super) struct StackCheck {
    /// Per scope, whether more than one call in it takes stack memory.
    crowded: HashMap<OpId, bool>,
    /// Per region, the blocks that lie on a loop of branches.
    cyclic: HashMap<RegionId, HashSet<BlockId>>,
    dominance: Dominance,
    /// The bytes in the frame that scopes only seem to free.
    scoped_bytes: Option<u64>,
}

impl StackCheck {
    /// `is_leaf` says whether a call's callee takes no stack memory to speak of.
    pub fn hazard(
        &mut self,
        call: Op<'_>,
        scope: Op<'_>,
        is_leaf: impl Fn(Op<'_>) -> bool,
    ) -> Option<StackHazard> {
        if scope.parent_op().is_none() {
            return Some(StackHazard::NoScope);
        }
        let repeats = |op: Op<'_>| {
            op.parent_region().is_some_and(|region| {
                let parent = region.parent_op();
                parent != scope
                    && !(parent.has_trait::<RegionBranchOpInterface>()
                        && region.runs_at_most_once())
            })
        };
        if path(call, scope).any(repeats) || self.is_on_cycle(call, scope) {
            return Some(StackHazard::Loop);
        }
        let takes_stack = |op: &Op<'_>| {
            !op.is_registered() || (op.has_trait::<CallOpInterface>() && !is_leaf(*op))
        };
        let crowded = self.crowded.entry(scope.id());
        if *crowded.or_insert_with(|| scope.walk().filter(takes_stack).nth(1).is_some()) {
            return Some(StackHazard::OtherUsers);
        }
        // What is allocated ahead of the call was alive during the call already.
        let mut allocations = scope.walk().filter(|op| allocates_on_stack(*op));
        allocations
            .any(|op| !self.dominance.op_dominates(op, call))
            .then_some(StackHazard::OtherUsers)
    }

    /// How many of the `bytes` that `op` allocates may end up in the frame of `function`.
    pub fn frame_share(&mut self, op: Op<'_>, function: Op<'_>, bytes: u64) -> u64 {
        if bytes == 0 || self.is_in_loop(op, function) {
            0
        } else {
            bytes
        }
    }

    /// Whether the frame may grow by `bytes`. What earlier rounds have added counts too.
    pub fn has_room(&mut self, function: Op<'_>, bytes: u64) -> bool {
        let earlier = self.scoped_bytes.unwrap_or_else(|| {
            let scoped = function
                .walk()
                .filter(|op| allocates_on_stack(*op) && scope_of(*op, function) != function);
            scoped
                .map(|op| self.frame_share(op, function, fixed_bytes(op)))
                .fold(0, u64::saturating_add)
        });
        self.scoped_bytes = Some(earlier);
        earlier.saturating_add(bytes) <= FRAME_GROWTH
    }

    fn is_in_loop(&mut self, call: Op<'_>, function: Op<'_>) -> bool {
        let repeats = |op: Op<'_>| {
            let looping = op.interface::<LoopLikeOpInterface>();
            looping.is_some_and(|op| {
                let trips = op.counted().and_then(|counted| counted.trip_count());
                trips.is_none_or(|trips| trips > 1)
            })
        };
        path(call, function).any(repeats) || self.is_on_cycle(call, function)
    }

    fn is_on_cycle(&mut self, call: Op<'_>, scope: Op<'_>) -> bool {
        let blocks = path(call, scope).filter_map(Op::parent_block);
        blocks
            .filter(|block| !block.is_entry())
            .any(|block: Block<'_>| {
                let region = block.region();
                let find = || {
                    self.dominance
                        .cfg(region)
                        .cycles()
                        .into_iter()
                        .flatten()
                        .collect()
                };
                self.cyclic
                    .entry(region.id())
                    .or_insert_with(find)
                    .contains(&block.id())
            })
    }
}

/// `call` and the ops around it inside `scope`.
fn path<'a>(call: Op<'a>, scope: Op<'a>) -> impl Iterator<Item = Op<'a>> {
    let around = std::iter::once(call).chain(call.ancestors());
    around.take_while(move |op| *op != scope)
}
