//! Asks ops for the facts that they contribute.

use implir_ir::traits::{
    Assertion, Assumption, BranchOpInterface, CountRange, EdgeFacts, ExitFacts, Fact,
    FunctionOpInterface, IsolatedFromAbove, LoopLikeOpInterface, Reading, RegionFacts,
};
use implir_ir::{Block, BlockId, Cfg, HashMap, Op, Region};

use super::Facts;
use crate::indexing::launch_facts;

impl<'a> Facts<'a> {
    /// What is known throughout a region of the op that these facts hold at.
    pub(super) fn in_region(&self, region: Region<'a>) -> Self {
        let op = region.parent_op();
        let mut facts = if op.might_have_trait::<IsolatedFromAbove>() {
            Facts::default()
        } else {
            self.clone()
        };
        if let Some(function) = op.interface::<FunctionOpInterface>() {
            facts.extend(launch_facts(function));
        }
        match op.interface::<RegionFacts>() {
            Some(op) => facts.extend(op.region_facts(region.number())),
            None => facts.extend(counted_range(region)),
        }
        facts
    }

    pub(super) fn add_assumptions(&mut self, block: Block<'a>) {
        let assumptions = block.ops().filter_map(|op| op.interface::<Assumption>());
        self.extend(assumptions.map(|op| Fact::Always(op.assumed())));
    }

    /// Adds what is known once `op` has finished.
    pub(super) fn add_exit(&mut self, op: Op<'a>) {
        if let Some(op) = op.interface::<Assertion>() {
            self.add(Fact::Predicate(op.asserted()));
        }
        if let Some(op) = op.interface::<ExitFacts>() {
            self.extend(op.exit_facts());
        }
    }

    /// Adds what is known in `block` because of the edges that lead there.
    pub(super) fn add_edges(&mut self, block: Block<'a>, edges: &Edges<'a>, cfg: &Cfg) {
        let Some(incoming) = edges.0.get(&block.id()) else {
            return;
        };
        // An edge that closes a cycle is taken only after one of the others.
        let mut entering = incoming
            .iter()
            .filter(|edge| !cfg.dominates(block.id(), edge.from));
        let (Some(edge), None) = (entering.next(), entering.next()) else {
            return;
        };
        if let Some(branch) = edge.branch.interface::<EdgeFacts>() {
            self.extend(branch.edge_facts(edge.index));
        }
        let binds_arguments = incoming.len() == 1 && !block.arguments().is_empty();
        if let Some(branch) = edge
            .branch
            .interface::<BranchOpInterface>()
            .filter(|_| binds_arguments)
        {
            self.extend(Fact::bindings(
                block.arguments(),
                branch.successor_operands(edge.index),
            ));
        }
    }
}

struct Edge<'a> {
    from: BlockId,
    branch: Op<'a>,
    index: usize,
}

/// The edges into each block of a region, from the blocks that can be reached.
pub(super) struct Edges<'a>(HashMap<BlockId, Vec<Edge<'a>>>);

impl<'a> Edges<'a> {
    pub fn new(region: Region<'a>, cfg: &Cfg) -> Self {
        let mut edges: HashMap<BlockId, Vec<Edge<'a>>> = HashMap::default();
        for block in region.blocks().filter(|block| cfg.is_reachable(block.id())) {
            let Some(branch) = block.last() else { continue };
            for (index, to) in branch.successors().iter().enumerate() {
                edges.entry(to.id()).or_default().push(Edge {
                    from: block.id(),
                    branch,
                    index,
                });
            }
        }
        Edges(edges)
    }
}

fn counted_range(region: Region<'_>) -> Option<Fact<'_>> {
    let counted = region
        .parent_op()
        .interface::<LoopLikeOpInterface>()?
        .counted()?;
    let value = counted
        .induction
        .filter(|_| counted.body.region() == region)?;
    let [lower, upper, step] =
        [counted.lower, counted.upper, counted.step].map(|bound| bound.term(value.ty()));
    let reading = if counted.unsigned {
        Reading::Unsigned
    } else {
        Reading::Signed
    };
    Some(Fact::Range(Box::new(CountRange {
        value,
        lower,
        upper,
        step,
        reading,
    })))
}
