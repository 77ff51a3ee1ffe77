//! The patterns of `--lower-affine`.

use implir_ir::prelude::*;
use implir_ir::{AffineOp, DenseElements};
use implir_passes::conversion::{Applied, Conversion, Legality, Rewriter, Target, TypeConverter};

use super::{block_of, expand, reopen};
use crate::affine::*;
use crate::arith::{self, AtomicRmwKind, CmpIOp, CmpIPredicate, ConstantOp, MaxSIOp, MinSIOp};
use crate::{memref, scf};

/// Builds an op on two values.
type Combine = fn(&mut Builder<'_>, ValueId, ValueId) -> ValueId;

pub(super) fn conversion(context: &Context) -> Conversion {
    // A terminator goes with the op around it.
    let target = Target::default()
        .dialect("affine", Legality::Illegal)
        .op::<YieldOp>(Legality::Legal);
    Conversion::new(context, &target, TypeConverter::default())
        .on_op::<ApplyOp>(|r| lower_computation(r, MinSIOp::build))
        .on_op::<MinOp>(|r| lower_computation(r, MinSIOp::build))
        .on_op::<MaxOp>(|r| lower_computation(r, MaxSIOp::build))
        .on_op::<ForOp>(lower_for)
        .on_op::<IfOp>(lower_if)
        .on_op::<ParallelOp>(lower_parallel)
        .on_op::<LoadOp>(|r| lower_access(r, r.state(memref::LoadOp::DEF), 1))
        .on_op::<StoreOp>(|r| lower_access(r, r.state(memref::StoreOp::DEF), 2))
        .on_op::<VectorLoadOp>(|r| lower_vector_access(r, "vector.load", 1))
        .on_op::<VectorStoreOp>(|r| lower_vector_access(r, "vector.store", 2))
        .on_op::<PrefetchOp>(lower_prefetch)
        .on_op::<DmaStartOp>(lower_dma_start)
        .on_op::<DmaWaitOp>(lower_dma_wait)
        .on_op::<DelinearizeIndexOp>(lower_delinearize)
        .on_op::<LinearizeIndexOp>(lower_linearize)
}

fn map_named(r: &Rewriter<'_>, name: &str) -> &'static AffineMap {
    let map = r.source().attr(name).and_then(Attr::as_affine_map);
    map.expect("the verifier has found the map")
}

/// Computes the results of the map called `name`, taking its inputs from the front of `operands`.
fn take_results(r: &mut Rewriter<'_>, name: &str, operands: &mut &[ValueId]) -> ValueList {
    let map = map_named(r, name);
    let inputs = operands.split_off(..map.input_count());
    expand::map(r, map, inputs.expect("each input of a map has an operand"))
}

fn combine_all(b: &mut Builder<'_>, values: &[ValueId], combine: Combine) -> ValueId {
    let combined = values
        .iter()
        .copied()
        .reduce(|left, right| combine(b, left, right));
    combined.expect("the verifier has found a result")
}

fn lower_computation(r: &mut Rewriter<'_>, combine: Combine) -> Applied {
    let results = take_results(r, "map", &mut r.operands());
    let value = combine_all(r, &results, combine);
    r.replace(&[value])
}

fn lower_for(r: &mut Rewriter<'_>) -> Applied {
    let (step, mut operands) = (r.source_as::<ForOp>().step(), r.operands());
    let lower = take_results(r, "lowerBoundMap", &mut operands);
    let lower = combine_all(r, &lower, MaxSIOp::build);
    let upper = take_results(r, "upperBoundMap", &mut operands);
    let upper = combine_all(r, &upper, MinSIOp::build);
    let (step, types) = (ConstantOp::index(r, step), r.result_types()?);
    let state = scf::ForOp::state(r, &types, lower, upper, step, operands);
    replace_structured(r, state)
}

fn lower_if(r: &mut Rewriter<'_>) -> Applied {
    let set = r.source_as::<IfOp>().condition().as_integer_set();
    let (set, inputs) = (set.expect("the attribute is a set"), r.operands());
    let (zero, mut condition) = (ConstantOp::index(r, 0), None);
    for constraint in &set.constraints {
        let value = expand::expression(r, constraint.expr, set.dims, inputs);
        let predicate = if constraint.is_equality {
            CmpIPredicate::Eq
        } else {
            CmpIPredicate::Sge
        };
        let holds = CmpIOp::build(r, value, zero, predicate);
        condition = Some(condition.map_or(holds, |all| arith::AndIOp::build(r, all, holds)));
    }
    let (condition, types) = (
        condition.unwrap_or_else(|| ConstantOp::bool(r, true)),
        r.result_types()?,
    );
    let state = scf::IfOp::state(r, &types, condition);
    replace_structured(r, state)
}

/// Replaces the op with one of `scf` that takes over its regions and ends them in `scf.yield`.
fn replace_structured(r: &mut Rewriter<'_>, state: OpState) -> Applied {
    let new = r.create_with_regions(state);
    for index in 0..r.op(new).regions().len() {
        if let Some(last) = r.op(new).region(index).entry().and_then(Block::last) {
            let (block, loc) = (
                last.parent_block().expect("it came from a block").id(),
                last.loc(),
            );
            let (mut b, values) = reopen(r, block);
            scf::YieldOp::build(b.use_loc(loc), &values);
        }
    }
    r.replace_with(new)
}

/// The neutral value of a reduction and the op that carries it out, if `arith` has them.
pub(super) fn reduction(kind: Attr, ty: Type) -> Option<(Attr, Combine)> {
    let float = |value| ty.is_float().then(|| Attr::float(ty, value));
    let int = |value| ty.is_signless_integer().then(|| Attr::int(ty, value));
    let (neutral, combine): (Attr, Combine) = match AtomicRmwKind::decode(kind)? {
        AtomicRmwKind::AddF => (float(0.0)?, arith::AddFOp::build),
        AtomicRmwKind::MulF => (float(1.0)?, arith::MulFOp::build),
        AtomicRmwKind::MaximumF => (float(f64::NEG_INFINITY)?, arith::MaximumFOp::build),
        AtomicRmwKind::MinimumF => (float(f64::INFINITY)?, arith::MinimumFOp::build),
        AtomicRmwKind::AddI => (int(0)?, arith::AddIOp::build),
        AtomicRmwKind::MulI => (int(1)?, arith::MulIOp::build),
        AtomicRmwKind::AndI => (int(-1)?, arith::AndIOp::build),
        AtomicRmwKind::OrI => (int(0)?, arith::OrIOp::build),
        _ => return None,
    };
    // A format without infinities has no neutral value for an extremum.
    (!neutral.as_f64().is_some_and(f64::is_nan)).then_some((neutral, combine))
}

/// One bound for each loop of an `affine.parallel`, combined from a group of `results`.
fn grouped_bounds(
    b: &mut Builder<'_>,
    mut results: &[ValueId],
    groups: Attr,
    combine: Combine,
) -> ValueList {
    let sizes = groups
        .as_dense()
        .and_then(DenseElements::i64s)
        .into_iter()
        .flatten();
    let groups = sizes.filter_map(|size| results.split_off(..size as usize));
    groups.map(|group| combine_all(b, group, combine)).collect()
}

fn lower_parallel(r: &mut Rewriter<'_>) -> Applied {
    let (op, types, body) = (
        r.source_as::<ParallelOp>(),
        r.result_types()?,
        block_of(r, 0),
    );
    let reductions = op
        .reductions()
        .iter()
        .zip(&types)
        .map(|(kind, ty)| reduction(*kind, *ty));
    let reductions: Vec<_> = reductions.flatten().collect();
    let (lower_groups, upper_groups) = (op.lower_bounds_groups(), op.upper_bounds_groups());
    let (steps, mut operands) = (op.steps(), r.operands());
    let lower = take_results(r, "lowerBoundsMap", &mut operands);
    let mut lower = grouped_bounds(r, &lower, lower_groups, MaxSIOp::build);
    let upper = take_results(r, "upperBoundsMap", &mut operands);
    let mut upper = grouped_bounds(r, &upper, upper_groups, MinSIOp::build);
    let steps = steps.iter().filter_map(|step| step.as_i64());
    let mut steps: ValueList = steps.map(|step| ConstantOp::index(r, step)).collect();
    // A grid of no dimensions has one point, and `scf.parallel` needs a dimension.
    if steps.is_empty() {
        let loc = r.loc();
        r.add_argument(body, Type::INDEX, loc);
        for (list, number) in [(&mut lower, 0), (&mut upper, 1), (&mut steps, 1)] {
            list.push(ConstantOp::index(r, number));
        }
    }
    let neutral: ValueList = reductions
        .iter()
        .map(|(value, _)| ConstantOp::build(r, *value))
        .collect();
    let (mut b, values) = reopen(r, body);
    let mut reduce = scf::ReduceOp::state(&b, &values);
    for ((_, combine), ty) in reductions.iter().zip(&types) {
        let region = b.add_region(&mut reduce);
        let (block, loc) = (b.add_block(region, &[]), b.loc());
        let [left, right] = [(); 2].map(|()| b.add_argument(block, *ty, loc));
        let inside = &mut b.at(Position::End(block));
        let combined = combine(inside, left, right);
        scf::ReduceReturnOp::build(inside, combined);
    }
    b.create(reduce);
    let state = scf::ParallelOp::state(r, &types, &lower, &upper, &steps, &neutral);
    let new = r.create_with_regions(state);
    r.replace_with(new)
}

/// Replaces an access, whose map's inputs come after `leading` operands, with the op `state`.
fn lower_access(r: &mut Rewriter<'_>, mut state: OpState, leading: usize) -> Applied {
    let (leading, mut inputs) = r.operands().split_at(leading);
    state.operands.extend_from_slice(leading);
    state.operands.extend(take_results(r, "map", &mut inputs));
    state.results = r.source().results().type_list();
    let new = r.create(state);
    r.replace_with(new)
}

/// The `vector` dialect is not bundled, so its ops are there only if loaded or left unregistered.
pub(super) fn vector_kind<'a>(context: &'a Context, name: &str) -> Option<&'a OpKind> {
    let unregistered = || {
        context
            .allows_unregistered()
            .then(|| context.unregistered_kind(Name::new(name)))
    };
    context.kind_named(name).or_else(unregistered)
}

fn lower_vector_access(r: &mut Rewriter<'_>, name: &str, leading: usize) -> Applied {
    let kind = vector_kind(r.context(), name).expect("the op would have been kept");
    lower_access(r, OpState::new(kind, r.loc()), leading)
}

fn lower_prefetch(r: &mut Rewriter<'_>) -> Applied {
    let op = r.source_as::<PrefetchOp>();
    let mut state = r.state(memref::PrefetchOp::DEF);
    state.set_attr("isWrite", Attr::bool(op.is_write()));
    state.set_attr("localityHint", I32Attr::encode(op.locality_hint()));
    state.set_attr("isDataCache", Attr::bool(op.is_data_cache()));
    lower_access(r, state, 1)
}

/// Takes a memref and the inputs of its map from `operands`, and gives the memref and its indices.
fn take_element(r: &mut Rewriter<'_>, map: &str, operands: &mut &[ValueId]) -> ValueList {
    let memref = operands.split_off_first().copied();
    memref
        .into_iter()
        .chain(take_results(r, map, operands))
        .collect()
}

fn lower_dma_start(r: &mut Rewriter<'_>) -> Applied {
    let mut rest = r.operands();
    let [source, target, tag] =
        ["src_map", "dst_map", "tag_map"].map(|map| take_element(r, map, &mut rest));
    let (count, strides) = rest.split_at(1);
    memref::DmaStartOp::build(r, &[&source, &target, count, &tag, strides].concat());
    r.replace(&[])
}

fn lower_dma_wait(r: &mut Rewriter<'_>) -> Applied {
    let mut rest = r.operands();
    let tag = take_element(r, "tag_map", &mut rest);
    memref::DmaWaitOp::build(r, tag[0], &tag[1..], rest[0]);
    r.replace(&[])
}

/// The sizes of all of `digits` but the first.
fn inner_sizes(
    b: &mut Builder<'_>,
    digits: usize,
    numbers: &[i64],
    values: &[ValueId],
) -> ValueList {
    let numbers = &numbers[numbers.len() - digits.saturating_sub(1)..];
    let dynamic = numbers.iter().filter(|number| **number == DYNAMIC).count();
    expand::index_list(b, numbers, &mut &values[values.len() - dynamic..])
}

fn lower_delinearize(r: &mut Rewriter<'_>) -> Applied {
    let op = r.source_as::<DelinearizeIndexOp>();
    let (count, numbers, operands) = (op.results().len(), op.static_basis(), r.operands());
    let (mut rest, mut digits) = (operands[0], ValueList::new());
    for size in inner_sizes(r, count, numbers, &operands[1..])
        .into_iter()
        .rev()
    {
        digits.push(expand::binary(r, AffineOp::Mod, rest, size));
        rest = expand::binary(r, AffineOp::FloorDiv, rest, size);
    }
    digits.push(rest);
    digits.reverse();
    r.replace(&digits[..count])
}

fn lower_linearize(r: &mut Rewriter<'_>) -> Applied {
    let op = r.source_as::<LinearizeIndexOp>();
    let (numbers, (digits, values)) = (
        op.static_basis(),
        r.operands().split_at(op.multi_index().len()),
    );
    let sizes = inner_sizes(r, digits.len(), numbers, values);
    let mut sum = digits
        .first()
        .copied()
        .unwrap_or_else(|| ConstantOp::index(r, 0));
    for (digit, size) in digits.iter().skip(1).zip(sizes) {
        let scaled = expand::binary(r, AffineOp::Mul, sum, size);
        sum = expand::binary(r, AffineOp::Add, scaled, *digit);
    }
    r.replace(&[sum])
}
