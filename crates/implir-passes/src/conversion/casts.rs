//! Making and removing `unrealized_conversion_cast`.

use implir_ir::HashMap;
use implir_ir::builtin::UnrealizedConversionCastOp as CastOp;
use implir_ir::prelude::*;

use super::ops_inside;
use crate::{Pass, PassContext, Scope};

/// Removes the `unrealized_conversion_cast` ops that are unused, or that lead back to types that
/// their chain of casts already had.
#[derive(Clone, Copy, Default, Debug)]
pub struct ReconcileUnrealizedCasts;

impl Pass for ReconcileUnrealizedCasts {
    fn name(&self) -> &'static str {
        "reconcile-unrealized-casts"
    }

    fn summary(&self) -> &'static str {
        "Remove unrealized conversion casts that cancel or are unused"
    }

    fn scope(&self) -> Scope {
        Scope::Local
    }

    fn run(&self, ir: &mut Ir, op: OpId, _: &mut PassContext) -> Result {
        reconcile(ir, op);
        Ok(())
    }
}

/// `values` as values of `types`: themselves, what they were cast from, or else a new cast.
pub(super) fn bridge(b: &mut Builder<'_>, values: &[ValueId], types: &[Type]) -> ValueList {
    if values
        .iter()
        .map(|value| b.ty(*value))
        .eq(types.iter().copied())
    {
        return values.into();
    } else if types.is_empty() {
        return ValueList::new();
    }
    let inputs = maker(b, values).map(Op::operands);
    if let Some(inputs) = inputs.filter(|inputs| inputs.types().eq(types.iter().copied())) {
        return inputs.id_list();
    }
    let cast = CastOp::build(b, types, values);
    b.op(cast).results().id_list()
}

/// The cast whose results are exactly `values`.
fn maker<'a>(ir: &'a Ir, values: &[ValueId]) -> Option<Op<'a>> {
    let op = ir.value(*values.first()?).defining_op()?;
    (op.is::<CastOp>() && op.results().ids().eq(values.iter().copied())).then_some(op)
}

fn preceding(cast: Op<'_>) -> Option<Op<'_>> {
    maker(cast.ir(), &cast.operands().id_list())
}

/// Removes needless casts inside `root`, and returns those that remain.
pub(super) fn reconcile(ir: &mut Ir, root: OpId) -> Vec<OpId> {
    let casts = ops_inside(ir.op(root)).filter(|op| op.is::<CastOp>());
    let mut casts: Vec<OpId> = casts.map(Op::id).collect();
    let starts = casts
        .iter()
        .copied()
        .filter(|cast| preceding(ir.op(*cast)).is_none());
    for start in starts.collect::<Vec<_>>() {
        bypass_round_trips(ir, start);
    }
    let mut pending = casts.clone();
    while let Some(cast) = pending.pop() {
        if ir.contains(cast) && ir.op(cast).is_unused() {
            let makers = ir.op(cast).operands().iter().filter_map(Value::defining_op);
            pending.extend(makers.filter(|op| op.is::<CastOp>()).map(Op::id));
            ir.erase_op(cast);
        }
    }
    casts.retain(|cast| ir.contains(*cast));
    casts
}

/// Walks the tree of casts that grows from `start`, knowing each list of types on the way there.
fn bypass_round_trips(ir: &mut Ir, start: OpId) {
    enum Step {
        Enter(OpId),
        Forget(TypeList),
    }
    let inputs = ir.op(start).operands();
    let mut earlier = HashMap::new();
    earlier.insert(inputs.type_list(), inputs.id_list());
    let mut steps = vec![Step::Enter(start)];
    while let Some(step) = steps.pop() {
        let cast = match step {
            Step::Enter(cast) => ir.op(cast),
            Step::Forget(types) => {
                earlier.remove(&types);
                continue;
            }
        };
        let (types, results) = (cast.results().type_list(), cast.results().id_list());
        let known = earlier.get(&types).cloned();
        if known.is_none() {
            earlier.insert(types.clone(), results.clone());
            steps.push(Step::Forget(types));
        }
        // Earlier bypasses can close a cycle in a graph region, which leads back to the start.
        let follows =
            |op: &Op<'_>| op.is::<CastOp>() && op.id() != start && preceding(*op) == Some(cast);
        steps.extend(
            cast.result(0)
                .users()
                .filter(follows)
                .map(|op| Step::Enter(op.id())),
        );
        for (old, new) in results.into_iter().zip(known.unwrap_or_default()) {
            ir.replace_uses(old, new);
        }
    }
}
