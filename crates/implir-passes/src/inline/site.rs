//! What legality needs to know of the place where a call stands.

use implir_analysis::calls::Node;
use implir_ir::{
    Block, BlockId, Dominance, HashMap, HashSet, Ir, Op, OpId, Region, RegionId, Value,
};

#[derive(Clone, Copy)]
pub(super) struct Site {
    /// How many regions lie between the call and the body of its function.
    pub depth: usize,
    /// An unregistered op around the call.
    pub unknown: Option<OpId>,
    /// Whether all operands are defined ahead of the call.
    pub is_ordered: bool,
}

/// The site of each call of a function.
pub(super) fn sites_of(ir: &Ir, node: &Node) -> Vec<Site> {
    let mut order = Order::default();
    let mut last: Option<(BlockId, Site)> = None;
    let site = |call: Op<'_>| {
        let block = call.parent_block().expect("a call is in a block").id();
        let surroundings = last
            .filter(|last| last.0 == block)
            .map(|last| last.1)
            .unwrap_or_else(|| {
                let around = call.ancestors().take_while(|op| op.id() != node.op);
                let unknown = around.clone().find(|op| !op.is_registered()).map(Op::id);
                Site {
                    depth: around.count(),
                    unknown,
                    is_ordered: true,
                }
            });
        last = Some((block, surroundings));
        let is_ordered = call
            .operands()
            .iter()
            .all(|value| order.comes_first(value, call));
        Site {
            is_ordered,
            ..surroundings
        }
    };
    node.calls
        .iter()
        .map(|call| ir.op(call.op))
        .map(site)
        .collect()
}

/// Dominance without its allowances for graph regions and unreachable blocks.
#[derive(Default)]
struct Order {
    dominance: Dominance,
    /// Per region, whether its unreachable blocks use only the values of earlier ones.
    is_forward: HashMap<RegionId, bool>,
}

impl Order {
    fn comes_first(&mut self, value: Value<'_>, call: Op<'_>) -> bool {
        let (home, region) = (value.parent_block(), value.parent_region());
        let Some((user, block)) = place_in(region, call) else {
            return false;
        };
        match value.defining_op() {
            Some(definition) if block == home => definition.is_before(user),
            _ if block == home || home.is_entry() => true,
            _ => {
                let cfg = self.dominance.cfg(region);
                let is_dead = |block: &Block<'_>| !cfg.is_reachable(block.id());
                let check = || uses_run_forward(region.blocks().filter(is_dead));
                !is_dead(&home) || *self.is_forward.entry(region.id()).or_insert_with(check)
            }
        }
    }
}

/// The op of `region` that is or holds `op`, and its block.
fn place_in<'a>(region: Region<'_>, op: Op<'a>) -> Option<(Op<'a>, Block<'a>)> {
    let mut around = std::iter::once(op).chain(op.ancestors());
    let op = around.find(|op| op.parent_region().is_some_and(|r| r.id() == region.id()))?;
    Some((op, op.parent_block()?))
}

/// Whether no value of these blocks is used in an earlier one. Otherwise a callee that returns its
/// argument could close a cycle, or bring a use ahead of its definition.
fn uses_run_forward<'a>(mut blocks: impl Iterator<Item = Block<'a>>) -> bool {
    let mut earlier = HashSet::new();
    blocks.all(|block| {
        let results = block.ops().flat_map(|op| op.results().iter());
        let users = block
            .arguments()
            .iter()
            .chain(results)
            .flat_map(Value::users);
        let mut places = users.filter_map(|user| place_in(block.region(), user));
        places.all(|(_, place)| !earlier.contains(&place.id())) && earlier.insert(block.id())
    })
}
