//! The facts of `affine`. Its arithmetic is taken to wrap, as it does once lowered.

use implir_ir::prelude::*;
use implir_ir::{AffineConstraint, AffineKind, AffineOp, IntegerSet, grow_stack};

use super::branches::arm;
use super::models;
use crate::affine::{ApplyOp, ForOp, IfOp, MaxOp, MinOp, ParallelOp};

const MIN: Operator = Operator::Min(Reading::Signed);
const MAX: Operator = Operator::Max(Reading::Signed);

fn number<'a>(number: i64) -> Term<'a> {
    Term::constant(Type::INDEX, number)
}

/// `expr` over `inputs`, which are `dims` dimensions and then the symbols.
fn term(expr: AffineExpr, dims: u32, inputs: Values<'_>) -> Option<Term<'_>> {
    Some(match expr.kind() {
        AffineKind::Constant(constant) => number(constant),
        AffineKind::Dim(at) => inputs.get(at as usize)?.into(),
        AffineKind::Symbol(at) => inputs.get(dims as usize + at as usize)?.into(),
        AffineKind::Binary(op, a, b) => {
            let operator = match op {
                AffineOp::Add => Operator::Add,
                AffineOp::Mul => Operator::Mul,
                AffineOp::Mod => Operator::Mod,
                AffineOp::FloorDiv => Operator::FloorDiv,
                AffineOp::CeilDiv => Operator::CeilDiv(Reading::Signed),
            };
            grow_stack(|| Some(term(a, dims, inputs)?.apply(operator, term(b, dims, inputs)?)))?
        }
    })
}

fn extremum<'a>(
    results: &[AffineExpr],
    dims: u32,
    inputs: Values<'a>,
    pick: Operator,
) -> Option<Term<'a>> {
    let mut terms = results.iter().map(|result| term(*result, dims, inputs));
    let first = terms.next()??;
    terms.try_fold(first, |best, next| Some(best.apply(pick, next?)))
}

fn applied(map: Attr, inputs: Values<'_>, pick: Operator) -> Option<Term<'_>> {
    let map = map.as_affine_map()?;
    extremum(&map.results, map.dims, inputs, pick)
}

models! {
    ComputesTermImpl::term -> Option<Term<'a>> {
        ApplyOp: |op| applied(op.map(), op.operands(), MIN),
        MinOp: |op| applied(op.map(), op.operands(), MIN),
        MaxOp: |op| applied(op.map(), op.operands(), MAX),
    }
}

fn loop_range(op: ForOp<'_>) -> Option<Fact<'_>> {
    let lower = applied(op.lower_bound_map(), op.lower_bound_operands(), MAX)?;
    let upper = applied(op.upper_bound_map(), op.upper_bound_operands(), MIN)?;
    Some(Fact::count(op.induction(), lower, upper, number(op.step())))
}

impl<'a> RegionFactsImpl<'a> for ForOp<'a> {
    fn region_facts(self, _: usize) -> Vec<Fact<'a>> {
        loop_range(self).into_iter().collect()
    }
}

/// One bound for each axis, from the group of the map's results that belongs to it.
fn grouped(map: Attr, groups: Attr, inputs: Values<'_>, pick: Operator) -> Option<Vec<Term<'_>>> {
    let map = map.as_affine_map()?;
    let mut results = &*map.results;
    let bounds = groups.as_dense()?.ints()?.map(|size| {
        let group = results.split_off(..usize::try_from(size.to_i64()?).ok()?)?;
        extremum(group, map.dims, inputs, pick)
    });
    bounds.collect()
}

fn parallel_ranges(op: ParallelOp<'_>) -> Option<Vec<Fact<'_>>> {
    let (lower_map, inputs) = (op.lower_bounds_map(), op.operands());
    let split = lower_map.as_affine_map()?.input_count();
    let lower = grouped(
        lower_map,
        op.lower_bounds_groups(),
        inputs.slice(..split),
        MAX,
    )?;
    let upper = grouped(
        op.upper_bounds_map(),
        op.upper_bounds_groups(),
        inputs.slice(split..),
        MIN,
    )?;
    let bounds = lower
        .into_iter()
        .zip(upper)
        .zip(op.attr("steps")?.as_array()?);
    let axes = op.region(0).arguments().iter().zip(bounds);
    axes.map(|(counter, ((lower, upper), step))| {
        Some(Fact::count(counter, lower, upper, number(step.as_i64()?)))
    })
    .collect()
}

impl<'a> RegionFactsImpl<'a> for ParallelOp<'a> {
    fn region_facts(self, _: usize) -> Vec<Fact<'a>> {
        parallel_ranges(self).unwrap_or_default()
    }
}

fn condition(op: IfOp<'_>) -> Option<Term<'_>> {
    let set = op.condition().as_integer_set()?;
    let constraints = set.constraints.iter().map(|constraint| {
        let value = term(constraint.expr, set.dims, op.operands())?;
        Some(if constraint.is_equality {
            value.equals(number(0))
        } else {
            value.is_non_negative()
        })
    });
    Some(Term::all(constraints.collect::<Option<Vec<_>>>()?))
}

impl<'a> RegionFactsImpl<'a> for IfOp<'a> {
    fn region_facts(self, index: usize) -> Vec<Fact<'a>> {
        condition(self)
            .map(|condition| arm(condition, index))
            .unwrap_or_default()
    }
}

impl<'a> DecidableImpl<'a> for IfOp<'a> {
    fn outcomes(self) -> Vec<Term<'a>> {
        condition(self)
            .map(|condition| vec![condition.clone(), !condition])
            .unwrap_or_default()
    }

    fn settle(b: &mut Builder<'_>, op: OpId, outcome: usize) {
        let is_zero = AffineConstraint {
            expr: AffineExpr::constant(outcome as i64),
            is_equality: true,
        };
        let set = IntegerSet {
            dims: 0,
            symbols: 0,
            constraints: Box::new([is_zero]),
        };
        b.set_attr(op, "condition", Attr::integer_set(set));
        b.set_operands(op, &[]);
    }
}
