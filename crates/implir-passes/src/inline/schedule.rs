//! Which functions survive, which of their calls the budget covers, and the edits that follow.

use implir_analysis::calls::NodeId;
use implir_ir::{HashMap, Ir, Name, OpId, Visibility};

use super::decide::{Choice, Decisions};
use super::expand::{Expander, Library};
use super::summary::body_of;

/// What may still be spent. Calls are counted apart from ops, since some expand to nothing.
#[derive(Clone, Copy, Debug)]
pub(super) struct Budget {
    ops: u64,
    calls: u64,
}

impl Budget {
    pub fn new(amount: u64) -> Self {
        Budget {
            ops: amount,
            calls: amount,
        }
    }

    pub fn left(self) -> u64 {
        self.ops.min(self.calls)
    }

    /// Pays for a call, if there is enough.
    pub fn spend(&mut self, (ops, calls): (u64, u64)) -> bool {
        let left = self.ops.checked_sub(ops).zip(self.calls.checked_sub(calls));
        left.inspect(|&(ops, calls)| *self = Budget { ops, calls })
            .is_some()
    }
}

#[derive(Clone, Copy, Default)]
struct Fate {
    survives: bool,
    is_copied: bool,
}

/// A function, and the calls in it to inline.
type Edit = (NodeId, Vec<(OpId, Choice)>);

pub(super) struct Schedule<'d> {
    decisions: &'d Decisions,
    fates: Vec<Fate>,
    /// The functions whose fate is new, each with whether it is to survive or to be copied.
    pending: Vec<(NodeId, bool)>,
    edits: Vec<Edit>,
    /// Whether the functions that do not survive go.
    erases: bool,
    /// The first call that the budget did not cover.
    pub over_budget: Option<OpId>,
    /// Whether a private function survives because of a name that may be gone after inlining.
    pub keeps_named: bool,
}

impl<'d> Schedule<'d> {
    fn empty(decisions: &'d Decisions) -> Self {
        let fates = vec![Fate::default(); decisions.summaries.len()];
        Schedule {
            decisions,
            fates,
            pending: vec![],
            edits: vec![],
            erases: false,
            over_budget: None,
            keeps_named: false,
        }
    }

    /// For one call. No function is erased.
    pub fn for_call(decisions: &'d Decisions, caller: NodeId, call: OpId, choice: Choice) -> Self {
        let mut schedule = Schedule::empty(decisions);
        schedule.edits.push((caller, vec![(call, choice)]));
        schedule.mark(choice.callee, false);
        while let Some((node, _)) = schedule.pending.pop() {
            for choice in decisions.graph[node]
                .calls
                .iter()
                .filter_map(|call| decisions.accepted.get(&call.op))
            {
                schedule.mark(choice.callee, false);
            }
        }
        schedule
    }

    /// For a module: starts from what must stay, and follows what that calls and names.
    pub fn for_module(ir: &Ir, decisions: &'d Decisions, budget: &mut Budget) -> Self {
        let mut schedule = Schedule {
            erases: true,
            ..Schedule::empty(decisions)
        };
        let mut erasable = HashMap::<Name, smallvec::SmallVec<[NodeId; 1]>>::new();
        for node in decisions.graph.ids().rev() {
            let op = ir.op(decisions.graph[node].op);
            let may_go = node != NodeId::OUTSIDE
                && op.visibility() == Visibility::Private
                && op.is_unused()
                && body_of(op).is_some();
            match op.symbol_name().filter(|_| may_go) {
                Some(name) => erasable.entry(name).or_default().push(node),
                None => schedule.mark(node, true),
            }
        }
        while let Some((node, survives)) = schedule.pending.pop() {
            schedule.follow_calls(node, survives.then_some(&mut *budget));
            for name in &decisions.graph[node].mentions {
                for named in erasable.remove(name).unwrap_or_default() {
                    schedule.keeps_named = true;
                    schedule.mark(named, true);
                }
            }
        }
        schedule
    }

    fn mark(&mut self, node: NodeId, survives: bool) {
        let fate = &mut self.fates[node.index()];
        if !std::mem::replace(
            if survives {
                &mut fate.survives
            } else {
                &mut fate.is_copied
            },
            true,
        ) {
            self.pending.push((node, survives));
        }
    }

    /// A survivor pays for its calls. Those of a function that is copied were paid for with it.
    fn follow_calls(&mut self, node: NodeId, budget: Option<&mut Budget>) {
        let decisions = self.decisions;
        let mut budget = budget.filter(|_| !decisions.summaries[node.index()].collapses);
        let mut inlined = Vec::new();
        for call in &decisions.graph[node].calls {
            let mut choice = decisions.accepted.get(&call.op).copied();
            if let (Some(accepted), Some(budget)) = (choice, &mut budget) {
                if budget.spend(decisions.cost(accepted)) {
                    inlined.push((call.op, accepted));
                } else {
                    self.over_budget.get_or_insert(call.op);
                    choice = None;
                }
            }
            if let Some(target) = call.target {
                self.mark(target, choice.is_none());
            }
        }
        if !inlined.is_empty() {
            self.edits.push((node, inlined));
        }
    }

    /// Inlines the calls and erases the functions that nothing names any more. Says whether there were any.
    pub fn apply(&self, ir: &mut Ir) -> bool {
        let graph = &self.decisions.graph;
        let library = Library::new(self.decisions);
        let mut serial = Expander::new(&library);
        let collapsed = self.collapse(ir, &library, &mut serial);
        let copied = graph
            .ids()
            .filter(|node| self.fates[node.index()].is_copied);
        library.prepare(ir, copied);
        // Erasing comes first, so that the copies can take the memory.
        // Backwards, so that a nested function goes before the one around it.
        let dead = graph
            .ids()
            .rev()
            .filter(|node| self.erases && !self.fates[node.index()].survives);
        let erased = dead.map(|node| ir.erase_op(graph[node].op)).count();

        let (mut functions, mut calls_in) = (Vec::new(), HashMap::new());
        for (node, calls) in &self.edits {
            let function = graph[*node].op;
            if !ir.contains(function) {
                continue;
            }
            if ir.op(function).owns_body() {
                functions.push(function);
                calls_in.insert(function, calls);
            } else {
                serial.inline_all(ir, calls);
            }
        }
        ir.for_each_isolated(
            &functions,
            || Expander::new(&library),
            |expander, ir, function| expander.inline_all(ir, calls_in[&function]),
        );
        collapsed || erased > 0 || !self.edits.is_empty()
    }

    /// Expands in place, callees first, the functions that do not grow by it.
    fn collapse(&self, ir: &mut Ir, library: &Library<'_>, expander: &mut Expander<'_>) -> bool {
        let Decisions {
            graph,
            summaries,
            accepted,
            ..
        } = self.decisions;
        let mut changed = false;
        for &node in graph.bottom_up() {
            let fate = self.fates[node.index()];
            if summaries[node.index()].collapses && (fate.is_copied || fate.survives) {
                let calls = graph[node]
                    .calls
                    .iter()
                    .filter_map(|call| Some((call.op, *accepted.get(&call.op)?)));
                let calls: Vec<(OpId, Choice)> = calls.collect();
                library.prepare(ir, calls.iter().map(|(_, choice)| choice.callee));
                expander.inline_all(ir, &calls);
                changed = true;
            }
        }
        changed
    }

    /// Whether a call is left in a function that survives.
    pub fn leaves_calls(&self) -> bool {
        let Decisions {
            graph, summaries, ..
        } = self.decisions;
        self.over_budget.is_some()
            || graph
                .ids()
                .any(|node| self.fates[node.index()].survives && summaries[node.index()].has_calls)
    }
}
