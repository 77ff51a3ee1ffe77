//! Unrolling loops of branches.
//!
//! Each iteration gets a copy of the loop's blocks, whose back edges lead to the next copy. The last
//! copy leads to the loop itself, which folding then finds to be dead.

use implir_ir::prelude::*;
use implir_ir::{Cfg, HashMap, HashSet};

use super::Constants;

/// A loop of branches that ends after a known number of iterations.
pub(super) struct Cycle {
    /// The header, and then each block after those that dominate it.
    pub blocks: Vec<BlockId>,
    /// For each iteration, what is known of the header's arguments.
    pub iterations: Vec<Constants>,
    /// What is known of its values once it has ended.
    pub last_values: HashMap<ValueId, Attr>,
    pub cost: u64,
}

/// Returns how many ops it created, or `None` if no loop could be unrolled. The loops of a region
/// must come in the order that they can run.
pub(super) fn peel_all(ir: &mut Ir, cycles: &[Cycle]) -> Option<u64> {
    let mut graphs = HashMap::<RegionId, Option<Cfg>>::new();
    let region_of = |ir: &Ir, cycle: &Cycle| ir.block(cycle.blocks[0]).region().id();
    let mut closed = Vec::new();
    for cycle in cycles {
        let region = region_of(ir, cycle);
        let cfg = graphs
            .entry(region)
            .or_insert_with(|| plain_cfg(ir.region(region)));
        if cfg
            .as_ref()
            .is_some_and(|cfg| pass_values_out(ir, cfg, cycle))
        {
            closed.push(cycle);
        }
    }
    // Backwards, so that the edges into each loop are still those that the graph knows.
    for cycle in closed.iter().rev() {
        let cfg = graphs[&region_of(ir, cycle)].as_ref();
        peel(ir, cfg.expect("the loop was closed with it"), cycle);
    }
    closed.iter().map(|cycle| cycle.cost).reduce(|a, b| a + b)
}

/// The graph of a region whose blocks are all reachable, and whose branches say what they pass.
fn plain_cfg(region: Region<'_>) -> Option<Cfg> {
    let cfg = Cfg::new(region);
    let is_plain = |op: Op<'_>| op.successors().is_empty() || op.has_trait::<BranchOpInterface>();
    let fits = |block: Block<'_>| cfg.is_reachable(block.id()) && block.last().is_none_or(is_plain);
    region.blocks().all(fits).then_some(cfg)
}

/// Makes the blocks after a loop take its values as arguments, since each copy has its own.
/// Returns `false`, and changes nothing, if an argument could not stand for one of them.
fn pass_values_out(ir: &mut Ir, cfg: &Cfg, cycle: &Cycle) -> bool {
    let blocks = &cycle.blocks;
    let (inside, region): (HashSet<BlockId>, _) = (
        blocks.iter().copied().collect(),
        ir.block(blocks[0]).region(),
    );
    let mut escapes = Vec::new();
    for value in blocks.iter().flat_map(|block| values_of(ir.block(*block))) {
        for used in value.uses() {
            let around = std::iter::once(used.op).chain(used.op.ancestors());
            let home = around
                .filter_map(Op::parent_block)
                .find(|block| block.region() == region);
            if let Some(home) = home.filter(|home| !inside.contains(&home.id())) {
                escapes.push((value.id(), used.op.id(), used.index, home.id()));
            }
        }
    }
    let mut uses_by_value = escapes.chunk_by(|a, b| a.0 == b.0);
    if uses_by_value.any(|uses| ir.value(uses[0].0).is_pinned()) {
        return false;
    }
    let mut exits = Exits {
        cfg,
        inside,
        gates: HashMap::new(),
        arguments: HashMap::new(),
        unfed: Vec::new(),
    };
    // Feeding an argument moves the operands of branches, so all uses are redirected before that.
    for &(value, user, index, home) in &escapes {
        // Folding would find the constant too, but only for one loop of a chain in each pass.
        let (ty, known) = (ir.ty(value), cycle.last_values.get(&value));
        let constant = known.and_then(|known| {
            let start = Position::Start(home);
            Builder::new(ir, start, ir.value(value).loc()).constant(None, *known, ty)
        });
        let passed = constant.unwrap_or_else(|| exits.value_in(ir, home, value));
        ir.set_operand(user, index, passed);
    }
    exits.feed(ir);
    true
}

pub(super) fn values_of(block: Block<'_>) -> impl Iterator<Item = Value<'_>> {
    let results = block.ops().flat_map(|op| op.results().iter());
    block.arguments().iter().chain(results)
}

/// The arguments by which values leave one loop.
struct Exits<'c> {
    cfg: &'c Cfg,
    inside: HashSet<BlockId>,
    /// For a block after the loop, its highest dominator that is also after the loop.
    gates: HashMap<BlockId, BlockId>,
    arguments: HashMap<(BlockId, ValueId), ValueId>,
    /// The arguments that branches must pass, in the order that they were added.
    unfed: Vec<(BlockId, ValueId)>,
}

impl Exits<'_> {
    /// What stands for `value` in `block`.
    fn value_in(&mut self, ir: &mut Ir, block: BlockId, value: ValueId) -> ValueId {
        if self.inside.contains(&block) {
            return value;
        }
        let gate = *self.gates.entry(block).or_insert_with(|| {
            let chain = std::iter::successors(Some(block), |at| self.cfg.immediate_dominator(*at));
            chain
                .take_while(|at| !self.inside.contains(at))
                .last()
                .unwrap_or(block)
        });
        *self.arguments.entry((gate, value)).or_insert_with(|| {
            self.unfed.push((gate, value));
            ir.add_argument(gate, ir.ty(value), ir.value(value).loc())
        })
    }

    fn feed(&mut self, ir: &mut Ir) {
        let mut done = 0;
        while let Some(&(gate, value)) = self.unfed.get(done) {
            done += 1;
            for (branch, edge) in edges_into(ir, self.cfg, gate) {
                let from = Position::Before(branch).block(ir);
                let source = self.value_in(ir, from, value);
                let view = ir.op(branch).interface::<BranchOpInterface>();
                let view = view.expect("the region has only plain branches");
                let mut passed = view.successor_operands(edge).id_list();
                passed.push(source);
                (view.methods().set_successor_operands)(ir, branch, edge, &passed);
            }
        }
    }
}

fn edges_into(ir: &Ir, cfg: &Cfg, block: BlockId) -> Vec<(OpId, usize)> {
    let mut sources: Vec<BlockId> = cfg.predecessors(block).collect();
    sources.dedup();
    let branches = sources.into_iter().filter_map(|from| ir.block(from).last());
    let edges = branches.flat_map(|branch| {
        let edges = branch.successors().ids().enumerate();
        edges
            .filter(|(_, to)| *to == block)
            .map(move |(edge, _)| (branch.id(), edge))
    });
    edges.collect()
}

fn peel(ir: &mut Ir, cfg: &Cfg, cycle: &Cycle) {
    let (header, mut mapping) = (cycle.blocks[0], Mapping::default());
    let inside: HashSet<BlockId> = cycle.blocks.iter().copied().collect();
    let mut first = Vec::new();
    let mut start = copy_label(ir, header, header);
    for (trip, constants) in (1..).zip(&cycle.iterations) {
        let mut copies = vec![start];
        for &block in &cycle.blocks[1..] {
            copies.push(copy_label(ir, block, header));
        }
        for (&block, &copy) in cycle.blocks.iter().zip(&copies) {
            mapping.map_block(block, copy);
            let arguments = ir.block(block).arguments().ids();
            arguments
                .zip(ir.block(copy).arguments().ids())
                .for_each(|(a, b)| mapping.map(a, b));
        }
        // Folding would find these too, but only one iteration in each pass over the function.
        for (argument, constant) in ir
            .block(header)
            .arguments()
            .id_list()
            .into_iter()
            .zip(constants)
        {
            let (ty, loc) = (ir.ty(argument), ir.value(argument).loc());
            let mut b = Builder::new(ir, Position::End(start), loc);
            if let Some(constant) = constant.and_then(|constant| b.constant(None, constant, ty)) {
                mapping.map(argument, constant);
            }
        }
        start = if trip < cycle.iterations.len() {
            copy_label(ir, header, header)
        } else {
            header
        };
        mapping.map_block(header, start);
        for (&block, &copy) in cycle.blocks.iter().zip(&copies) {
            let mut next = ir.block(block).first().map(Op::id);
            while let Some(op) = next {
                ir.clone_op(op, Position::End(copy), &mut mapping);
                next = ir.op(op).next().map(Op::id);
            }
        }
        if trip == 1 {
            first = copies;
        }
    }
    for (&block, copy) in cycle.blocks.iter().zip(first) {
        for (branch, edge) in edges_into(ir, cfg, block) {
            if !inside.contains(&Position::Before(branch).block(ir)) {
                ir.set_successor(branch, edge, copy);
            }
        }
    }
}

/// An empty block ahead of `before`, with the arguments of `block`.
fn copy_label(ir: &mut Ir, block: BlockId, before: BlockId) -> BlockId {
    let types = ir.block(block).arguments().type_list();
    ir.insert_block(ir.block(block).region().id(), Some(before), &types)
}
