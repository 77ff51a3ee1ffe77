//! Which functions a value may hold, found by following it back to where it was made.

use implir_analysis::calls::{CallGraph, NodeId};
use implir_ir::prelude::*;
use implir_ir::{Dominance, HashMap, HashSet};
use once_cell::unsync::OnceCell;
use smallvec::SmallVec;

use super::{Constants, fold_with, is_choice};

/// A search gives up after this many values, which keeps the time for all calls linear.
const SEARCHED_VALUES: usize = 256;
/// How many ops deep a condition is worked out.
const FOLDED_DEPTH: u32 = 6;

/// What a call may call.
#[derive(Clone, Default, Debug)]
pub(super) struct Targets {
    pub functions: SmallVec<[NodeId; 2]>,
    /// Whether it may be some other function, or the choice is made in a way that is not known.
    is_open: bool,
    /// Whether the search went through a call, and so mixed up what different callers pass.
    is_mixed: bool,
}

impl Targets {
    pub fn exactly(function: Option<NodeId>) -> Self {
        Targets {
            functions: function.into_iter().collect(),
            is_open: function.is_none(),
            is_mixed: false,
        }
    }

    /// The function, if there is only one that it can be.
    pub fn resolved(&self) -> Option<NodeId> {
        match self.functions[..] {
            [only] if !self.is_open => Some(only),
            _ => None,
        }
    }

    /// The functions that count for recursion. A helper that each caller gives a different function
    /// does not call them all from every caller.
    pub fn direct(&self) -> &[NodeId] {
        match self.is_mixed && self.resolved().is_none() {
            true => &[],
            false => &self.functions,
        }
    }
}

/// The calls of a module, seen from the side of the callee.
struct Callers {
    calls: Vec<Vec<OpId>>,
    callees: HashMap<OpId, NodeId>,
    /// The names that are used other than to call them.
    escaped: HashSet<Name>,
}

pub(super) struct Resolver<'a> {
    module: Op<'a>,
    graph: &'a CallGraph,
    symbols: OnceCell<SymbolTables>,
    callers: OnceCell<Callers>,
    dominance: Dominance,
    known: HashMap<ValueId, Targets>,
}

/// One search in progress.
struct Search<'a> {
    pending: Vec<Value<'a>>,
    found: Targets,
}

impl<'a> Search<'a> {
    fn follow(&mut self, source: Option<Value<'a>>) {
        self.found.is_open |= source.is_none() || self.pending.len() > SEARCHED_VALUES;
        self.pending.extend(source);
    }
}

impl<'a> Resolver<'a> {
    pub fn new(module: Op<'a>, graph: &'a CallGraph) -> Self {
        Resolver {
            module,
            graph,
            symbols: OnceCell::new(),
            callers: OnceCell::new(),
            dominance: Dominance::default(),
            known: HashMap::new(),
        }
    }

    pub fn resolve(&mut self, user: Op<'a>, callee: Callee<'a>) -> Targets {
        match callee {
            Callee::Symbol(reference) => Targets::exactly(self.named(user, reference)),
            Callee::Value(value) => self.known.get(&value.id()).cloned().unwrap_or_else(|| {
                let found = self.search(value);
                self.known.insert(value.id(), found.clone());
                found
            }),
        }
    }

    fn named(&self, user: Op<'a>, reference: Attr) -> Option<NodeId> {
        let symbols = self.symbols.get_or_init(|| SymbolTables::new(user.ir()));
        self.graph.node_of(symbols.resolve(user, reference)?.id())
    }

    fn search(&mut self, start: Value<'a>) -> Targets {
        let mut search = Search {
            pending: vec![start],
            found: Targets::default(),
        };
        let mut seen = HashSet::new();
        while let Some(value) = search.pending.pop() {
            if seen.len() == SEARCHED_VALUES {
                search.found.is_open = true;
                break;
            } else if seen.insert(value.id()) {
                match value.defining_op() {
                    Some(op) => self.result(op, value, &mut search),
                    None => self.argument(value, &mut search),
                }
            }
        }
        search.found.functions.sort_unstable();
        search.found.functions.dedup();
        search.found
    }

    fn result(&self, op: Op<'a>, value: Value<'a>, search: &mut Search<'a>) {
        let folded = || Some(fold_with(op, constant_of)?[value.number()]);
        match op.constant().map(FoldResult::Constant).or_else(folded) {
            Some(FoldResult::Constant(reference)) => match self.named(op, reference) {
                Some(function) => search.found.functions.push(function),
                None => search.found.is_open = true,
            },
            Some(FoldResult::Value(same)) if same != value.id() => {
                search.follow(Some(op.ir().value(same)));
            }
            _ if op.has_trait::<CallOpInterface>() => self.returned(op, value, search),
            _ if op.has_regions() => forwarded(op, value, search),
            // A selection, a cast or a list gives one of the functions that it was given.
            _ => {
                search.found.is_open = true;
                let may_hold = |operand: &Value<'_>| operand.ty().bit_width().is_none();
                search.pending.extend(op.operands().iter().filter(may_hold));
            }
        }
    }

    fn returned(&self, call: Op<'a>, value: Value<'a>, search: &mut Search<'a>) {
        let body = self.callers().callees.get(&call.id()).and_then(|callee| {
            let callee = call.ir().op(self.graph[*callee].op);
            callee.interface::<CallableOpInterface>()?.callable_body()
        });
        search.found.is_mixed = true;
        search.found.is_open |= body.is_none();
        for exit in body.into_iter().flat_map(Region::exits) {
            search.follow(exit.yielded().and_then(|all| all.get(value.number())));
        }
    }

    fn argument(&mut self, value: Value<'a>, search: &mut Search<'a>) {
        let (block, ir) = (value.parent_block(), value.ir());
        let holder = block.parent_op();
        if !block.is_entry() {
            for from in self.dominance.cfg(block.region()).predecessors(block.id()) {
                let branch = ir.block(from).last();
                let branch = branch.and_then(|op| op.interface::<BranchOpInterface>());
                for (edge, to) in ir.block(from).successors().enumerate() {
                    if to == block {
                        let passed = branch.map(|branch| branch.successor_operands(edge));
                        search.follow(passed.and_then(|all| all.get(value.number())));
                    }
                }
            }
        } else if let Some(function) = self.graph.node_of(holder.id()) {
            let Callers { calls, escaped, .. } = self.callers();
            let calls = &calls[function.index()];
            search.found.is_mixed = true;
            search.found.is_open |= holder.visibility() != Visibility::Private
                || holder.symbol_name().is_none_or(|n| escaped.contains(&n))
                || calls.len() > SEARCHED_VALUES;
            for call in calls.iter().take(SEARCHED_VALUES) {
                let call = ir.op(*call).interface::<CallOpInterface>();
                search.follow(call.and_then(|call| call.call_arguments().get(value.number())));
            }
        } else {
            forwarded(holder, value, search);
        }
    }

    fn callers(&self) -> &Callers {
        self.callers.get_or_init(|| {
            let mut callers = Callers {
                calls: vec![Vec::new(); self.graph.ids().len()],
                callees: HashMap::new(),
                escaped: HashSet::new(),
            };
            for call in self.graph.ids().flat_map(|node| &self.graph[node].calls) {
                if let Some(callee) = call.target {
                    callers.calls[callee.index()].push(call.op);
                    callers.callees.insert(call.op, callee);
                }
            }
            let mut mentions = HashMap::<Name, usize>::new();
            for name in self.graph.ids().flat_map(|node| &self.graph[node].mentions) {
                *mentions.entry(*name).or_default() += 1;
            }
            for constant in self.module.walk().filter(|op| is_only_called(*op)) {
                constant.for_each_symbol_use(|name| {
                    mentions.entry(name).and_modify(|count| *count -= 1);
                });
            }
            let others = mentions.into_iter().filter(|(_, count)| *count > 0);
            callers.escaped = others.map(|(name, _)| name).collect();
            callers
        })
    }
}

/// Whether `op` is a constant that is used only as the target of calls.
fn is_only_called(op: Op<'_>) -> bool {
    let calls = |user: Op<'_>| {
        user.interface::<CallOpInterface>().is_some_and(|call| {
            let mut passed = call.call_arguments().iter();
            call.target() == Callee::Value(op.result(0)) && !passed.any(|v| v == op.result(0))
        })
    };
    op.has_trait::<ConstantLike>() && op.result(0).users().all(calls)
}

/// Follows a result of `op`, or an argument of one of its regions.
fn forwarded<'a>(op: Op<'a>, value: Value<'a>, search: &mut Search<'a>) {
    let Some(flow) = op.interface::<RegionBranchOpInterface>() else {
        return search.follow(None);
    };
    let constants: Constants = op.operands().iter().map(constant_of).collect();
    let decided = flow.decided_target(None, &constants);
    let only = decided.and_then(|to| to.region).filter(|_| is_choice(flow));
    let regions = op.regions().iter();
    let regions = regions.filter(|region| only.is_none_or(|only| only == *region));
    let mut has_source = false;
    for from in std::iter::once(None).chain(regions.map(Some)) {
        for target in flow.targets(from) {
            let Some(index) = target.inputs.iter().position(|input| input == value) else {
                continue;
            };
            has_source = true;
            match from {
                None => search.follow(flow.entry_operands().get(index)),
                Some(region) => region
                    .exits()
                    .for_each(|exit| search.follow(exit.yielded().and_then(|all| all.get(index)))),
            }
        }
    }
    search.found.is_open |= !has_source;
}

/// The constant that a few folds would make of `value`.
fn constant_of(value: Value<'_>) -> Option<Attr> {
    fn within(value: Value<'_>, depth: u32) -> Option<Attr> {
        value.constant().or_else(|| {
            let depth = depth.checked_sub(1)?;
            let op = value.defining_op().filter(|op| op.operands().len() <= 3)?;
            match fold_with(op, |operand| within(operand, depth))?[value.number()] {
                FoldResult::Constant(constant) => Some(constant),
                FoldResult::Value(same) => within(value.ir().value(same), depth),
            }
        })
    }
    within(value, FOLDED_DEPTH)
}
