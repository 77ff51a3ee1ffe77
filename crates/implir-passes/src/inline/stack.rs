//! Keeping stack allocations as short-lived as they were.

use implir_analysis::calls::{CallGraph, NodeId};
use implir_ir::traits::{
    AutomaticAllocationScope, CallOpInterface, EffectKind, LoopLikeOpInterface,
    MemoryEffectOpInterface, RegionBranchOpInterface, StackAlloc,
};
use implir_ir::{Block, Dominance, HashMap, HashSet, Ir, Name, Op, OpId, Visibility};

use super::reason::StackHazard;
use super::summary::body_of;

pub(super) fn allocates_on_stack(op: Op<'_>) -> bool {
    op.has_trait::<StackAlloc>()
        || (op.has_trait::<MemoryEffectOpInterface>()
            && op
                .own_effects()
                .is_some_and(|all| all.iter().any(|e| e.kind == EffectKind::AllocateOnStack)))
}

/// MLIR frees nothing per iteration, so a loop never counts, whatever it declares.
pub(super) fn frees_stack(op: Op<'_>) -> bool {
    op.has_trait::<AutomaticAllocationScope>() && !op.has_trait::<LoopLikeOpInterface>()
}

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
        let path = || {
            std::iter::once(call)
                .chain(call.ancestors())
                .take_while(|op| *op != scope)
        };
        let repeats = |op: Op<'_>| {
            op.parent_region().is_some_and(|region| {
                let parent = region.parent_op();
                parent != scope
                    && !(parent.has_trait::<RegionBranchOpInterface>()
                        && region.runs_at_most_once())
            })
        };
        if path().any(repeats) {
            return Some(StackHazard::Loop);
        }
        let takes_stack = |op: &Op<'_>| {
            !op.is_registered() || (op.has_trait::<CallOpInterface>() && !is_leaf(*op))
        };
        let crowded = self.crowded.entry(scope.id());
        if *crowded.or_insert_with(|| scope.walk().filter(takes_stack).nth(1).is_some()) {
            return Some(StackHazard::OtherUsers);
        }
        let mut dominance = Dominance::default();
        let mut is_on_cycle = |block: Block<'_>| {
            !block.is_entry()
                && dominance
                    .cfg(block.region())
                    .cycles()
                    .concat()
                    .contains(&block.id())
        };
        if path().filter_map(Op::parent_block).any(&mut is_on_cycle) {
            return Some(StackHazard::Loop);
        }
        // What is allocated ahead of the call was alive during the call already.
        let mut allocations = scope.walk().filter(|op| allocates_on_stack(*op));
        allocations
            .any(|op| !dominance.op_dominates(op, call))
            .then_some(StackHazard::OtherUsers)
    }
}
