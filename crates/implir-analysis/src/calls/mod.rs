//! The call graph: who calls whom, which functions recurse, and which names are in use.

mod cycles;
mod flow;
mod scan;

use std::ops::Index;

use implir_ir::{HashMap, Name, Op, OpId, SymbolTables, share_out};

pub use cycles::Components;
use scan::{Call, Scan, scan};

/// A function in a [`CallGraph`]. Ids are dense, and in the order of the text level by level.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub struct NodeId(u32);

impl NodeId {
    /// Stands for the code outside any function.
    pub const OUTSIDE: NodeId = NodeId(0);

    /// Its position, for side tables.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// One call.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct CallSite {
    /// The op that calls.
    pub op: OpId,
    /// The function that it names, or that a constant gives it. `None` if that is not known.
    pub target: Option<NodeId>,
    /// For a dynamic call, a constant op whose value it calls, by whatever branches that arrives.
    pub constant: Option<OpId>,
}

/// A function, with what it calls and names. Functions nested in it have nodes of their own.
#[derive(Debug)]
#[non_exhaustive]
pub struct Node {
    /// The callable op, or the module for [`NodeId::OUTSIDE`].
    pub op: OpId,
    /// Its calls at any depth, in the order of the text.
    pub calls: Vec<CallSite>,
    /// The symbols that it may refer to in other ways than as the target of a static call.
    pub mentions: Vec<Name>,
    /// How many ops it holds.
    pub size: u64,
}

/// The functions of a module and the calls between them, found through traits alone.
/// It is a snapshot: make a new one after changing calls.
#[derive(Debug)]
pub struct CallGraph {
    nodes: Vec<Node>,
    ids: HashMap<OpId, NodeId>,
    components: Components,
}

impl CallGraph {
    /// Analyses a module, in linear time.
    pub fn new(module: Op<'_>) -> Self {
        let ir = module.ir();
        let symbols = SymbolTables::within(module);
        let mut scans: Vec<Scan> = Vec::new();
        let mut level = vec![module.id()];
        while !level.is_empty() {
            let done = scans.len();
            let scan = |(): &mut (), op: &mut OpId| scan(ir.op(*op), &symbols);
            scans.extend(share_out(
                &mut level,
                |op| ir.op(*op).body_size(),
                || (),
                scan,
            ));
            level = scans[done..]
                .iter()
                .flat_map(|scan| &scan.nested)
                .copied()
                .collect();
        }
        let ids: HashMap<OpId, NodeId> = scans
            .iter()
            .map(|scan| scan.op)
            .zip((0..).map(NodeId))
            .collect();
        let site = |(op, target, constant): Call| CallSite {
            op,
            target: target.and_then(|target| ids.get(&target).copied()),
            constant,
        };
        let node = |scan: Scan| Node {
            op: scan.op,
            calls: scan.calls.into_iter().map(site).collect(),
            mentions: scan.mentions,
            size: scan.size,
        };
        let nodes: Vec<Node> = scans.into_iter().map(node).collect();
        let callees = |node: usize| nodes[node].calls.iter().filter_map(|call| call.target);
        let components = Components::new(nodes.len(), callees);
        CallGraph {
            nodes,
            ids,
            components,
        }
    }

    /// All nodes, starting with [`NodeId::OUTSIDE`].
    pub fn ids(&self) -> impl ExactSizeIterator<Item = NodeId> + DoubleEndedIterator + use<> {
        (0..self.nodes.len() as u32).map(NodeId)
    }

    /// The node of a callable op.
    pub fn node_of(&self, op: OpId) -> Option<NodeId> {
        self.ids.get(&op).copied()
    }

    /// All nodes, each after those that it calls unless they are in one cycle.
    pub fn bottom_up(&self) -> &[NodeId] {
        self.components.order()
    }

    /// The functions that `node` calls and is called by, at any remove, with itself. Empty unless
    /// it is recursive.
    pub fn cycle_of(&self, node: NodeId) -> &[NodeId] {
        self.components.cycle_of(node)
    }
}

impl Index<NodeId> for CallGraph {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node.index()]
    }
}
