//! The bounds of an `affine.for` that is unrolled by a factor.

use implir_ir::prelude::*;

use super::inputs::Gatherer;
use super::{ApplyOp, ForOp};

/// The operand field and the attribute slot of each bound.
const LOWER: usize = 0;
const UPPER: usize = 1;

pub(super) fn regroup(
    b: &mut Builder<'_>,
    op: OpId,
    factor: u64,
    rest: Option<OpId>,
) -> Option<ValueList> {
    let looping = b.op(op).cast::<ForOp>()?;
    let (counted, step, factor) = (
        looping.counted()?,
        looping.step(),
        i64::try_from(factor).ok()?,
    );
    let stride = step.checked_mul(factor)?;
    let (body, induction) = (counted.body.id(), looping.induction());
    let (is_counted, induction) = (!induction.is_unused(), induction.id());
    if let Some(rest) = rest {
        let mut inputs = Gatherer::default();
        let [lower, upper] = [counted.lower, counted.upper].map(|bound| match bound {
            LoopBound::Constant(number) => AffineExpr::constant(number),
            LoopBound::Value(value) => inputs.input(value.id(), false),
        });
        let split = lower + (upper - lower).ceil_div(step).floor_div(factor) * stride;
        // Where the loop does not run at all, the split lies below its lower bound.
        let start = if split.as_constant().is_some() {
            vec![split]
        } else {
            vec![split, lower]
        };
        let operands = inputs.gathered.dims;
        for (op, end, results) in [(op, UPPER, vec![split]), (rest, LOWER, start)] {
            b.set_operand_field(op, end, &operands);
            b.set_property(
                op,
                end,
                Some(Attr::affine_map(AffineMap::new(
                    operands.len() as u32,
                    0,
                    results,
                ))),
            );
        }
    }
    b.set_attr(op, "step", Attr::int(Type::INDEX, stride));
    let mut inside = b.at(Position::Start(body));
    let counts = (1..factor).filter(|_| is_counted).map(|count| {
        let mut state = inside.state(ApplyOp::DEF);
        state.set_attr(
            "map",
            Attr::affine_map(AffineMap::new(1, 0, [AffineExpr::dim(0) + count * step])),
        );
        state.operands.push(induction);
        state.results.push(Type::INDEX);
        let apply = inside.create(state);
        inside.op(apply).result(0).id()
    });
    Some(counts.collect())
}
