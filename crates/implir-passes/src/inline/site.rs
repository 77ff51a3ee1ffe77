//! What legality needs to know of the place where a call stands.

use implir_analysis::calls::Node;
use implir_ir::{BlockId, Dominance, Ir, Op, OpId, Value};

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
    let mut dominance = Dominance::default();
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
            .all(|value| comes_first(value, call, &mut dominance));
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
fn comes_first(value: Value<'_>, call: Op<'_>, dominance: &mut Dominance) -> bool {
    let (home, region) = (value.parent_block(), value.parent_region());
    let mut around = std::iter::once(call).chain(call.ancestors());
    let Some(user) = around.find(|op| op.parent_region().is_some_and(|r| r.id() == region.id()))
    else {
        return false;
    };
    let block = user.parent_block().expect("the op is in a region").id();
    match value.defining_op() {
        Some(definition) if block == home.id() => definition.is_before(user),
        _ if block == home.id() || home.is_entry() => true,
        _ => {
            let cfg = dominance.cfg(region);
            cfg.is_reachable(home.id()) && cfg.dominates(home.id(), block)
        }
    }
}
