//! Which functions survive, which of their calls the budget covers, and in what order to edit them.

use std::cmp::Reverse;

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
        let mut schedule = Schedule::empty(decisions);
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

    /// Inlines the calls, and returns how many of the module's own calls that was.
    pub fn inline(&mut self, ir: &mut Ir) -> usize {
        let Decisions {
            graph,
            summaries,
            accepted,
            ..
        } = self.decisions;
        let library = Library::new(self.decisions);
        let mut serial = Expander::new(&library);
        let mut count = 0;
        for &node in graph.bottom_up() {
            let fate = self.fates[node.index()];
            if summaries[node.index()].collapses && (fate.is_copied || fate.survives) {
                let calls = graph[node]
                    .calls
                    .iter()
                    .filter_map(|call| Some((call.op, *accepted.get(&call.op)?)));
                let calls: Vec<(OpId, Choice)> = calls.collect();
                count += calls.len();
                serial.inline_all(ir, &calls);
            }
        }
        let copied = graph
            .ids()
            .filter(|node| self.fates[node.index()].is_copied);
        library.prepare(ir, &copied.collect::<Vec<NodeId>>());
        // A function is edited only after every copy of it has been made: callers go first.
        let wave = |(node, _): &Edit| {
            Reverse(if self.fates[node.index()].is_copied {
                summaries[node.index()].height
            } else {
                u32::MAX
            })
        };
        self.edits.sort_by_key(wave);
        for edits in self.edits.chunk_by(|a, b| wave(a) == wave(b)) {
            let (apart, shared): (Vec<&Edit>, Vec<&Edit>) = edits
                .iter()
                .partition(|(node, _)| ir.op(graph[*node].op).owns_body());
            for (_, calls) in shared {
                serial.inline_all(ir, calls);
            }
            let functions: Vec<OpId> = apart.iter().map(|(node, _)| graph[*node].op).collect();
            let calls: HashMap<OpId, &Edit> = functions.iter().copied().zip(apart).collect();
            ir.for_each_isolated(
                &functions,
                || Expander::new(&library),
                |expander, ir, function| {
                    expander.inline_all(ir, &calls[&function].1);
                },
            );
        }
        count
            + self
                .edits
                .iter()
                .map(|(_, calls)| calls.len())
                .sum::<usize>()
    }

    /// Erases the functions that nothing names any more, and returns how many.
    pub fn erase_dead(&self, ir: &mut Ir) -> usize {
        let graph = &self.decisions.graph;
        // Backwards, so that a nested function goes before the one around it.
        let dead = graph
            .ids()
            .rev()
            .filter(|node| !self.fates[node.index()].survives);
        dead.map(|node| ir.erase(graph[node].op)).count()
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
