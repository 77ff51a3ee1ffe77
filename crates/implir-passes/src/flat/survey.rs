//! Which functions the public ones reach, in what way, and which of those recurse.

use implir_analysis::calls::{CallGraph, Components, NodeId};
use implir_ir::prelude::*;

use super::targets::{Resolver, Targets};
use super::{name_of, ops_of};

/// A cycle is named by at most this many members.
const NAMED_MEMBERS: usize = 64;
/// The calls of this many members are shown.
const SHOWN_CALLS: usize = 8;

/// How an op comes to run a function.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Via {
    StaticCall,
    DynamicCall,
    HigherOrder,
    /// It is given a function, and says nothing of what it does.
    Unknown,
}

/// An op that runs a function.
pub(super) struct Link {
    pub op: OpId,
    pub via: Via,
    pub targets: Targets,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Debug)]
pub(super) enum Reach {
    Never,
    /// A kernel may run it, but only through a call that is itself not flat.
    Called,
    /// It must be flat.
    Kernel,
}

pub(super) struct Survey {
    graph: CallGraph,
    /// By node, in the order of the text. Empty for a function that is not reached.
    links: Vec<Vec<Link>>,
    reach: Vec<Reach>,
    components: Components,
}

impl Survey {
    pub fn new(module: Op<'_>) -> Self {
        let (graph, ir) = (CallGraph::new(module), module.ir());
        let mut resolver = Resolver::new(module, &graph);
        let mut links: Vec<Vec<Link>> = graph.ids().map(|_| Vec::new()).collect();
        let mut reach = vec![Reach::Never; links.len()];
        let is_root = |node: &NodeId| {
            let op = ir.op(graph[*node].op);
            op.has_trait::<CallableOpInterface>() && op.visibility() != Visibility::Private
        };
        let roots = graph.ids().filter(is_root);
        let mut pending: Vec<_> = roots.map(|node| (node, Reach::Kernel)).collect();
        while let Some((node, how)) = pending.pop() {
            let before = reach[node.index()];
            if before >= how {
                continue;
            } else if before == Reach::Never {
                links[node.index()] = links_of(ir, &graph, node, &mut resolver);
            }
            reach[node.index()] = how;
            for Link { via, targets, .. } in &links[node.index()] {
                let how = match via {
                    Via::Unknown => how,
                    Via::DynamicCall | Via::HigherOrder if targets.resolved().is_some() => how,
                    _ => Reach::Called,
                };
                pending.extend(targets.functions.iter().map(|target| (*target, how)));
            }
        }
        let edges = |node: usize| links[node].iter().flat_map(|l| l.targets.direct()).copied();
        Survey {
            components: Components::new(links.len(), edges),
            graph,
            links,
            reach,
        }
    }

    /// The functions that are reached at least so, with the ops in each that run others.
    pub fn functions(&self, least: Reach) -> impl Iterator<Item = (OpId, &[Link])> {
        let nodes = self.graph.ids();
        let reached = nodes.filter(move |node| self.reach[node.index()] >= least);
        reached.map(|node| (self.op_of(node), &self.links[node.index()][..]))
    }

    pub fn op_of(&self, node: NodeId) -> OpId {
        self.graph[node].op
    }

    /// Whether a kernel may run `op`.
    pub fn reaches(&self, op: Op<'_>) -> bool {
        let function = op.ancestors().find_map(|op| self.graph.node_of(op.id()));
        function.is_some_and(|node| self.reach[node.index()] > Reach::Never)
    }

    pub fn is_recursive(&self, function: Op<'_>) -> bool {
        let node = self.graph.node_of(function.id());
        node.is_some_and(|node| !self.components.cycle_of(node).is_empty())
    }

    /// An error for each cycle that a kernel reaches.
    pub fn recursion(&self, ir: &Ir) -> Vec<Diagnostic> {
        let leads = |node: &NodeId| self.components.cycle_of(*node).first() == Some(node);
        let cycles = self.graph.ids().filter(leads);
        cycles.map(|first| self.describe_cycle(ir, first)).collect()
    }

    fn describe_cycle(&self, ir: &Ir, first: NodeId) -> Diagnostic {
        let cycle = self.components.cycle_of(first);
        let name = |node: &NodeId| name_of(ir.op(self.op_of(*node)));
        let names: Vec<String> = cycle.iter().take(NAMED_MEMBERS).map(name).collect();
        let what = match (names.join(", "), cycle.len() - names.len()) {
            (names, _) if cycle.len() == 1 => format!("{names} calls itself"),
            (names, 0) => format!("{names} call each other"),
            (names, more) => format!("{names} and {more} more call each other"),
        };
        let mut calls = cycle.iter().take(SHOWN_CALLS).filter_map(|member| {
            self.links[member.index()].iter().find_map(|link| {
                let mut targets = link.targets.direct().iter();
                let next = targets.find(|next| cycle.binary_search(next).is_ok())?;
                let note = format!("{} calls {} here", name(member), name(next));
                Some((ir.op(link.op).loc(), note))
            })
        });
        let (loc, note) = calls.next().expect("a member of a cycle calls another");
        let error = Diagnostic::error(loc, format_args!("recursion is not flat: {what}"))
            .note(note)
            .help("write it as a loop with constant bounds, which --flatten unrolls");
        calls.fold(error, |error, (loc, note)| error.note_at(loc, note))
    }
}

fn links_of<'a>(
    ir: &'a Ir,
    graph: &CallGraph,
    node: NodeId,
    resolver: &mut Resolver<'a>,
) -> Vec<Link> {
    let (mut links, mut sites) = (Vec::new(), graph[node].calls.iter().peekable());
    for op in ops_of(ir.op(graph[node].op)) {
        let mut add = |via, targets| {
            let op = op.id();
            links.push(Link { op, via, targets });
        };
        if let Some(call) = op.interface::<CallOpInterface>() {
            let site = sites.next_if(|site| site.op == op.id());
            let targets = match site.and_then(|site| site.target) {
                None => resolver.resolve(op, call.target()),
                known => Targets::exactly(known),
            };
            match op.has_trait::<StaticCall>() {
                true => add(Via::StaticCall, targets),
                false => add(Via::DynamicCall, targets),
            }
        } else if let Some(higher) = op.interface::<HigherOrder>() {
            for callee in higher.functions() {
                add(Via::HigherOrder, resolver.resolve(op, callee));
            }
        } else if op.operands().types().any(|ty| ty.as_function().is_some())
            && op.own_effects().is_none()
            && !op.has_trait::<Terminator>()
        {
            for callee in op.function_operands() {
                add(Via::Unknown, resolver.resolve(op, callee));
            }
        }
    }
    links
}
