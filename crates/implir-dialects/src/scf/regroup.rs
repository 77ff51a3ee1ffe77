//! The bounds of an `scf.for` that is unrolled by a factor.

use implir_ir::prelude::*;

use super::ForOp;
use crate::arith::{
    self, AddIOp, CeilDivUIOp, CmpIOp, CmpIPredicate, MaxSIOp, MaxUIOp, MinUIOp, MulIOp, RemUIOp,
    SelectOp, SubIOp,
};

const LOWER: usize = 0;
const UPPER: usize = 1;
const STEP: usize = 2;

pub(super) fn regroup(
    b: &mut Builder<'_>,
    op: OpId,
    factor: u64,
    rest: Option<OpId>,
) -> Option<ValueList> {
    let kind = b.context().try_kind_of(arith::ConstantOp::DEF)?.id();
    let looping = b.op(op).cast::<ForOp>()?;
    let counted = looping.interface::<LoopLikeOpInterface>()?.counted()?;
    let (ty, body, induction) = (
        looping.step().ty(),
        looping.body().id(),
        looping.induction().id(),
    );
    let (known_step, trips) = (counted.step.constant(), counted.trip_count());
    let factor = i64::try_from(factor).ok()?;
    let stride = known_step.unwrap_or(1).checked_mul(factor)?;
    let width = ty.bit_width().unwrap_or(64).min(64);
    if stride <= 0 || stride >> (width - 1) != 0 {
        return None;
    }
    let known_split = trips
        .zip(counted.lower.constant())
        .zip(known_step)
        .filter(|_| width == ty.bit_width().unwrap_or(64));
    let known_split = known_split.map(|((trips, lower), step)| {
        lower.wrapping_add(step.wrapping_mul((trips - trips % factor as u64) as i64))
    });
    let ([lower, upper, step], unsigned) = (
        [LOWER, UPPER, STEP].map(|index| looping.operand(index).id()),
        counted.unsigned,
    );

    let constant = |b: &mut Builder<'_>, number| {
        b.constant(Some(kind), Attr::int(ty, number), ty)
            .expect("arith makes integers")
    };
    // A step whose multiple would overflow is cut short, and then the second loop does all the work.
    let short_step = known_step.is_none().then(|| {
        let largest = i64::MAX >> (64 - if ty.is_index() { 32 } else { width });
        let limit = constant(b, (largest / factor).max(1));
        MinUIOp::build(b, step, limit)
    });
    let steps = |b: &mut Builder<'_>, count: i64| match known_step {
        Some(step) => constant(b, step * count),
        None => {
            let count = constant(b, count);
            MulIOp::build(b, short_step.unwrap_or(step), count)
        }
    };
    if let Some(rest) = rest {
        let split = known_split
            .map(|split| constant(b, split))
            .unwrap_or_else(|| {
                let end = if unsigned {
                    MaxUIOp::build(b, lower, upper)
                } else {
                    MaxSIOp::build(b, lower, upper)
                };
                let span = SubIOp::build(b, end, lower);
                let (trips, factor) = (CeilDivUIOp::build(b, span, step), constant(b, factor));
                let left_over = RemUIOp::build(b, trips, factor);
                let grouped = SubIOp::build(b, trips, left_over);
                let length = MulIOp::build(b, grouped, step);
                let split = AddIOp::build(b, lower, length);
                short_step.map_or(split, |short| {
                    let fits = CmpIOp::build(b, short, step, CmpIPredicate::Eq);
                    SelectOp::build(b, fits, split, lower)
                })
            });
        b.set_operand(op, UPPER, split);
        b.set_operand(rest, LOWER, split);
    }
    let stride = steps(b, factor);
    b.set_operand(op, STEP, stride);
    let is_counted = !b.value(induction).is_unused();
    let offsets: ValueList = (1..factor)
        .filter(|_| is_counted)
        .map(|count| steps(b, count))
        .collect();
    let mut inside = b.at(Position::Start(body));
    Some(
        offsets
            .into_iter()
            .map(|offset| AddIOp::build(&mut inside, induction, offset))
            .collect(),
    )
}
