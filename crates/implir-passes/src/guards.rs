//! `--simplify-guards`: decides conditions from the facts at each of their uses.

use implir_analysis::facts::{Facts, Next, Prover, walk_with_facts};
use implir_analysis::indexing::IndexWidth;
use implir_ir::traits::{Assertion, Assumption, Decidable};
use implir_ir::{
    Attr, BlockId, Builder, HashMap, HashSet, Ir, Op, OpId, Position, Result, Type, Value, ValueId,
};

use crate::{Pass, PassContext, Scope};

/// Makes each use of a condition that the facts there decide into a use of `true` or `false`,
/// erases the [`Assertion`]s that hold, and settles the [`Decidable`] ops whose way is known.
/// Canonicalizing afterwards removes the code that is not reached.
///
/// It reads the [`IndexWidth`] that was given to [`PassManager::set`](crate::PassManager::set).
#[derive(Clone, Copy, Default, Debug)]
pub struct SimplifyGuards;

#[derive(Clone, Copy)]
enum Decision {
    Operand { index: usize, truth: bool },
    Holds,
    Outcome(usize),
}

impl Pass for SimplifyGuards {
    fn name(&self) -> &'static str {
        "simplify-guards"
    }

    fn summary(&self) -> &'static str {
        "Decides comparisons, branches and assertions from the facts in scope"
    }

    fn scope(&self) -> Scope {
        Scope::Local
    }

    fn run(&self, ir: &mut Ir, root: OpId, cx: &mut PassContext) -> Result {
        let decisions = decide_all(ir.op(root), cx.setting::<IndexWidth>().copied())?;
        let (mut constants, mut released) = (HashMap::default(), Vec::new());
        for (op, decision) in decisions {
            let operands = ir.op(op).operands();
            match decision {
                Decision::Operand { index, truth } => {
                    released.extend(sources(operands.get(index)));
                    let old = ir.op(op).operand(index).id();
                    if let Some(constant) = constant_for(ir, &mut constants, old, truth) {
                        ir.set_operand(op, index, constant);
                    }
                }
                Decision::Holds => {
                    released.extend(sources(operands.iter()));
                    ir.erase_op(op);
                }
                Decision::Outcome(outcome) => {
                    released.extend(sources(operands.iter()));
                    let decidable = ir
                        .op(op)
                        .interface::<Decidable>()
                        .expect("the op had outcomes");
                    (decidable.methods().settle)(&mut Builder::before(ir, op), op, outcome);
                }
            }
        }
        erase_dead(ir, released);
        Ok(())
    }
}

fn decide_all(root: Op<'_>, width: Option<IndexWidth>) -> Result<Vec<(OpId, Decision)>> {
    let (mut prover, mut decisions) = (Prover::new(width), Vec::new());
    let assuming = assuming_ops(root);
    walk_with_facts::<()>(root, |op, facts| {
        if op != root && !assuming.contains(&op.id()) {
            decide(op, facts, &mut prover, &mut |decision| {
                decisions.push((op.id(), decision))
            });
        }
        Ok(if op != root && op.owns_body() {
            Next::Skip
        } else {
            Next::Descend
        })
    })?;
    Ok(decisions)
}

fn decide<'a>(
    op: Op<'a>,
    facts: &Facts<'a>,
    prover: &mut Prover<'a>,
    record: &mut impl FnMut(Decision),
) {
    if let Some(assertion) = op.interface::<Assertion>() {
        match prover.decide(facts, &assertion.asserted()) {
            Some(true) => return record(Decision::Holds),
            Some(false) => {}
            None => return,
        }
    }
    for (index, operand) in op.operands().iter().enumerate() {
        if operand.ty() == Type::I1
            && operand.constant().is_none()
            && let Some(truth) = prover.decide(facts, &operand.into())
        {
            record(Decision::Operand { index, truth });
        }
    }
    let outcomes = op
        .interface::<Decidable>()
        .map(|op| op.outcomes())
        .unwrap_or_default();
    if let Some(outcome) = outcomes
        .iter()
        .position(|condition| prover.proves(facts, condition))
    {
        record(Decision::Outcome(outcome));
    }
}

/// The assumptions and the ops that compute their conditions. An assumption holds ahead of itself,
/// so simplifying these would prove it from itself and lose it.
fn assuming_ops(root: Op<'_>) -> HashSet<OpId> {
    let is_assumption = |op: &Op<'_>| op.has_trait::<Assumption>();
    let mut pending: Vec<Op<'_>> = match root.owns_body() {
        true => root.walk().filter(is_assumption).collect(),
        false => root
            .walk_outside_functions()
            .filter(is_assumption)
            .collect(),
    };
    let mut found = HashSet::new();
    while let Some(op) = pending.pop() {
        if found.insert(op.id()) {
            let conditions = op
                .operands()
                .iter()
                .filter(|operand| operand.ty() == Type::I1);
            pending.extend(conditions.filter_map(Value::defining_op));
        }
    }
    found
}

/// A constant at the start of the block that defines `old`, where it reaches every use of that.
fn constant_for(
    ir: &mut Ir,
    made: &mut HashMap<(BlockId, bool), Option<ValueId>>,
    old: ValueId,
    truth: bool,
) -> Option<ValueId> {
    let old = ir.value(old);
    let (block, loc, like) = (
        old.parent_block().id(),
        old.loc(),
        old.defining_op().map(|op| op.kind().id()),
    );
    *made.entry((block, truth)).or_insert_with(|| {
        Builder::new(ir, Position::Start(block), loc).constant(like, Attr::bool(truth), Type::I1)
    })
}

fn sources<'a>(values: impl IntoIterator<Item = Value<'a>>) -> impl Iterator<Item = OpId> {
    values
        .into_iter()
        .filter_map(Value::defining_op)
        .map(Op::id)
}

fn erase_dead(ir: &mut Ir, mut pending: Vec<OpId>) {
    while let Some(op) = pending.pop() {
        if ir.contains(op) && !ir.op(op).has_regions() && ir.op(op).is_trivially_dead() {
            pending.extend(sources(ir.op(op).operands().iter()));
            ir.erase_op(op);
        }
    }
}
