//! Unrolling the loops of one function as a rehearsal has planned.

use implir_ir::prelude::*;

use super::peel::peel_all;
use super::rehearsal::Plans;
use crate::{Greedy, Patterns, unroll_whole};

/// Unrolls and simplifies. Returns how many ops that created, or `None` if no loop could be unrolled.
pub(super) fn expand(
    ir: &mut Ir,
    function: OpId,
    plans: Plans,
    greedy: &mut Greedy,
    patterns: &Patterns,
) -> Option<u64> {
    let mut created = peel_all(ir, &plans.cycles);
    let mut pay = |cost: u64| *created.get_or_insert(0) += cost;
    for path in &plans.paths {
        if follow(ir, path.op, &path.regions) {
            pay(path.cost);
        }
    }
    // The driver comes back to a loop once the loops before it have made its bounds constant.
    let simplified = greedy.run_expanding(ir, function, patterns, &mut |ir, op| {
        let cost = plans.counted.get(&op).filter(|_| unroll_whole(ir, op));
        cost.copied().map(&mut pay).is_some()
    });
    created.or(simplified.then_some(0))
}

/// Replaces `op` with a copy of each of the regions that it runs, unless they cannot leave it.
fn follow(ir: &mut Ir, op: OpId, regions: &[u32]) -> bool {
    let view = ir.op(op);
    let Some(flow) = view.interface::<RegionBranchOpInterface>() else {
        return false;
    };
    let may_move = view
        .regions()
        .iter()
        .flat_map(Region::blocks)
        .all(Block::may_move_out);
    if !may_move || view.results().iter().any(Value::is_pinned) {
        return false;
    }
    let mut values = flow.entry_operands().id_list();
    let (mut b, mut mapping) = (Builder::before(ir, op), Mapping::default());
    for &number in regions {
        let block = b.op(op).region(number as usize).entry();
        let block = block.expect("the rehearsal ran this block");
        for (argument, value) in block.arguments().ids().zip(&values) {
            mapping.map(argument, *value);
        }
        let yielded = block.yielded().map(Values::id_list).unwrap_or_default();
        let mut next = block.first().map(Op::id);
        while let Some(inner) = next.filter(|inner| !b.op(*inner).has_trait::<Terminator>()) {
            b.copy(inner, &mut mapping);
            next = b.op(inner).next().map(Op::id);
        }
        values = yielded.iter().map(|value| mapping.value(*value)).collect();
    }
    ir.replace_op(op, &values);
    true
}
