//! `affine.parallel`.
//!
//! All loops share one map for each end. A *group* is the results that bound one loop.

use implir_ir::DenseElements;
use implir_ir::prelude::*;

use super::control::{ENDS, End};
use super::inputs::{Expressions, Gatherer, print_expressions};
use super::roles::{self, affine_operands};
use super::{ParallelOp, map, map_in, parse_dictionary, refuse};
use crate::arith::AtomicRmwKind;
use crate::structured::{
    parse_body, parse_counters, print_body, print_bracketed_results, print_list,
};

/// The attributes that hold the map and the groups, for each end.
const NAMES: [[&str; 2]; 2] = [
    ["lowerBoundsMap", "lowerBoundsGroups"],
    ["upperBoundsMap", "upperBoundsGroups"],
];

/// One end of all loops.
struct Bounds<'a> {
    end: &'static End,
    map: &'static AffineMap,
    groups: &'static DenseElements,
    operands: Values<'a>,
}

impl Bounds<'_> {
    fn group_sizes(&self) -> impl Iterator<Item = i64> {
        self.groups.i64s().into_iter().flatten()
    }
}

fn bounds(op: ParallelOp<'_>) -> [Bounds<'_>; 2] {
    let split = map_in(op.lower_bounds_map()).input_count();
    let bounds = |end, map, groups: Attr, operands| {
        let groups = groups.as_dense().expect("the groups are dense integers");
        Bounds {
            end,
            map: map_in(map),
            groups,
            operands,
        }
    };
    [
        bounds(
            &ENDS[0],
            op.lower_bounds_map(),
            op.lower_bounds_groups(),
            op.operands().slice(..split),
        ),
        bounds(
            &ENDS[1],
            op.upper_bounds_map(),
            op.upper_bounds_groups(),
            op.operands().slice(split..),
        ),
    ]
}

affine_operands!(ParallelOp: |op| {
    bounds(op).into_iter().flat_map(|bounds| roles::of_inputs(bounds.operands, bounds.map.dims))
});

impl<'a> LoopLikeOpInterfaceImpl<'a> for ParallelOp<'a> {}

/// Reads `(0, max(%a, %b))` for the lower (0) or upper (1) end.
fn parse_bounds(p: &mut OpParser<'_, '_>, state: &mut OpState, end: usize) -> Result {
    let (mut all, mut sizes) = (Gatherer::default(), Vec::new());
    p.parenthesized(|p| {
        let group = match p.eat_keyword(ENDS[end].keyword) {
            true => Expressions::parse_list(p, "(", ")")?,
            false => Expressions::parse(p, false)?,
        };
        sizes.push(group.results.len() as i64);
        all.append(&group);
        Ok(())
    })?;
    let [map, groups] = NAMES[end];
    all.gathered.add_to(state, map);
    state.set_attr(
        groups,
        Attr::dense_i64(Type::tensor(&[sizes.len() as i64], Type::I32), sizes),
    );
    Ok(())
}

pub(super) fn parse(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let counters = parse_counters(p)?;
    p.expect("=")?;
    parse_bounds(p, state, 0)?;
    p.expect_keyword("to")?;
    parse_bounds(p, state, 1)?;
    let steps = match p.eat_keyword("step") {
        true => Expressions::parse_list(p, "(", ")")?
            .results
            .iter()
            .map(|step| step.as_constant())
            .collect(),
        false => Some(vec![1; counters.len()]),
    };
    let Some(steps) = steps else {
        return refuse(state, "steps must be constant integers");
    };
    let steps: Vec<_> = steps
        .into_iter()
        .map(|step| Attr::int(Type::I64, step))
        .collect();
    state.set_attr("steps", Attr::array(&steps));
    let mut reductions = Vec::new();
    if p.eat_keyword("reduce") {
        p.parenthesized(|p| {
            let (at, word) = (p.offset(), p.string()?);
            let unknown = || {
                p.error_at(
                    at,
                    format_args!("invalid reduction value: {}", Attr::from_name(word)),
                )
            };
            reductions.push(
                AtomicRmwKind::from_keyword(word.as_str())
                    .ok_or_else(unknown)?
                    .into(),
            );
            Ok(())
        })?;
    }
    state.set_attr("reductions", Attr::array(&reductions));
    state.results = p.optional_arrow_types()?;
    parse_body(p, state, &counters)?;
    parse_dictionary(p, state)
}

fn print_bounds(p: &mut OpPrinter<'_>, bounds: &Bounds<'_>) {
    let mut rest = &bounds.map.results[..];
    p.comma_separated(bounds.group_sizes(), |p, size| {
        let group = rest.split_off(..size as usize).unwrap_or_default();
        if size != 1 {
            p.text(bounds.end.keyword);
            p.text("(");
        }
        print_expressions(p, group, bounds.map.dims, bounds.operands);
        p.text(if size != 1 { ")" } else { "" });
    });
}

pub(super) fn print(p: &mut OpPrinter<'_>, op: ParallelOp<'_>) {
    print_list(p, " (", op.body().arguments());
    for (opening, bounds) in [" = (", " to ("].into_iter().zip(bounds(op)) {
        p.text(opening);
        print_bounds(p, &bounds);
        p.text(")");
    }
    if op.steps().iter().any(|step| step.as_i64() != Some(1)) {
        p.text(" step (");
        p.comma_separated(op.steps(), |p, &step| p.attr_without_type(step));
        p.text(")");
    }
    if !op.results().is_empty() {
        p.text(" reduce (");
        p.comma_separated(reductions(op), |p, kind| {
            p.string(Name::new(kind.keyword()))
        });
        p.text(")");
        print_bracketed_results(p, op.results());
    }
    p.text(" ");
    print_body(p, op.body_region());
    p.attr_dict(op, op.kind().property_names());
}

fn reductions(op: ParallelOp<'_>) -> impl Iterator<Item = AtomicRmwKind> {
    op.reductions()
        .iter()
        .filter_map(|&kind| AtomicRmwKind::decode(kind))
}

/// Whether MLIR 22 lets `kind` reduce values of type `ty`.
fn reduces(kind: AtomicRmwKind, ty: Type) -> bool {
    use AtomicRmwKind::*;
    match kind {
        Assign => true,
        AddF | MulF | MaximumF | MinimumF => ty.is_float(),
        AddI | MulI | AndI | OrI => ty.is_integer(),
        MaxS | MinS => ty.is_signed_integer(),
        MaxU | MinU => ty.is_unsigned_integer(),
        MaxNumF | MinNumF | XorI => false,
    }
}

pub(super) fn verify(op: ParallelOp<'_>) -> Result {
    let (bounds, counters) = (bounds(op), op.body().arguments());
    let [lower, upper] = bounds.each_ref().map(|bounds| bounds.groups.len());
    let (loops, steps) = (counters.len(), op.steps().len());
    if [lower, upper, steps] != [loops; 3] {
        return Err(op.error(format_args!(
            "the number of region arguments ({loops}) and the number of map groups for lower \
             ({lower}) and upper bound ({upper}), and the number of steps ({steps}) must all match"
        )));
    } else if !counters.types().all(Type::is_index) {
        return Err(op.error("expected arguments for the induction variables to be of index type"));
    }
    for bounds in &bounds {
        let (name, wanted) = (bounds.end.name, bounds.group_sizes().sum::<i64>());
        if bounds.group_sizes().any(|size| size < 1) {
            return Err(bounds.end.lacks_results(*op));
        } else if wanted != bounds.map.results.len() as i64 {
            return Err(op.error(format_args!(
                "expected {name} bounds map to have {wanted} results"
            )));
        }
        map::verify_count(*op, bounds.map.input_count(), bounds.operands)?;
    }
    if op.reductions().len() != op.results().len() {
        return Err(op.error("a reduction must be specified for each output"));
    } else if !reductions(op)
        .zip(op.results().types())
        .all(|(kind, ty)| reduces(kind, ty))
    {
        return Err(op.error("result type cannot match reduction attribute"));
    }
    Ok(())
}
