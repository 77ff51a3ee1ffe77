//! `affine.apply`, `affine.min` and `affine.max`, and the simplification of any op's map.

use implir_ir::prelude::*;
use implir_ir::{AffineKind, HashSet};

use super::inputs::{Expressions, Gatherer, parse_inputs, print_applied};
use super::roles::{self, affine_operands};
use super::{ApplyOp, map_in, parse_dictionary, refuse};
use crate::numbers::{Constants, defined_by};

// Only a dimension is refused as a symbol, but any value that is no symbol might become one.
affine_operands!(ApplyOp: |op| roles::of_inputs(symbols(*op), 0), verify_symbols);

fn symbols(op: Op<'_>) -> Values<'_> {
    op.operands().slice(of(op).dims as usize..)
}

/// The map of an op whose first attribute is `map`.
pub(super) fn of(op: Op<'_>) -> &'static AffineMap {
    map_in(op.property(0).expect("the op has a map"))
}

fn parse_map(
    p: &mut OpParser<'_, '_>,
    state: &mut OpState,
) -> Result<(&'static AffineMap, [usize; 2])> {
    let (at, attr) = (p.offset(), p.attr()?);
    let map = attr
        .as_affine_map()
        .ok_or_else(|| p.error_at(at, "invalid kind of attribute specified"))?;
    let counts = parse_inputs(p, state)?;
    parse_dictionary(p, state)?;
    state.set_attr("map", attr);
    Ok((map, counts))
}

pub(super) fn parse_apply(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let (map, counts) = parse_map(p, state)?;
    if counts != [map.dims as usize, map.symbols as usize] {
        return refuse(state, "dimension or symbol index mismatch");
    }
    state.results.resize(map.results.len(), Type::INDEX);
    Ok(())
}

pub(super) fn parse_extremum(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    state.results.push(Type::INDEX);
    parse_map(p, state).map(drop)
}

pub(super) fn print(p: &mut OpPrinter<'_>, op: Op<'_>) {
    p.text(" ");
    print_applied(
        p,
        op.property(0).expect("the op has a map"),
        of(op).dims,
        op.operands(),
    );
    p.attr_dict(op, &["map"]);
}

/// Checks that there is an operand for each dimension and symbol of a map.
pub(super) fn verify_count(op: Op<'_>, inputs: usize, operands: Values<'_>) -> Result {
    if inputs == operands.len() {
        return Ok(());
    }
    Err(op.error("operand count and affine map dimension and symbol count must match"))
}

pub(super) fn verify_apply(op: Op<'_>) -> Result {
    let map = of(op);
    verify_count(op, map.input_count(), op.operands())?;
    if map.results.len() != 1 {
        return Err(op.error("mapping must produce one value"));
    }
    Ok(())
}

fn verify_symbols<'a>(op: Op<'a>, checker: &mut RoleChecker<'a>) -> Result {
    if symbols(op)
        .iter()
        .any(|value| !checker.fills(value, Role::Symbol) && checker.fills(value, Role::Dimension))
    {
        return Err(Diagnostic::error(
            op.loc(),
            "dimensional operand cannot be used as a symbol",
        ));
    }
    Ok(())
}

pub(super) fn verify_extremum(op: Op<'_>) -> Result {
    verify_count(op, of(op).input_count(), op.operands())?;
    if of(op).results.is_empty() {
        return Err(op.error("affine map expect at least one result"));
    }
    Ok(())
}

/// The operand that `expr` is, if it is just a dimension or a symbol.
pub(super) fn as_operand<'a>(
    expr: AffineExpr,
    dims: u32,
    operands: Values<'a>,
) -> Option<Value<'a>> {
    match expr.kind() {
        AffineKind::Dim(position) => operands.get(position as usize),
        AffineKind::Symbol(position) => operands.get(dims as usize + position as usize),
        _ => None,
    }
}

/// The value of `expr`, if the inputs that it mentions are known and it is defined for them.
pub(super) fn evaluate(
    expr: AffineExpr,
    dims: u32,
    input: impl Fn(usize) -> Option<i64>,
) -> Option<i64> {
    expr.reduce(
        |part, operands: Option<(Option<i64>, Option<i64>)>| match part.kind() {
            AffineKind::Dim(position) => input(position as usize),
            AffineKind::Symbol(position) => input(dims as usize + position as usize),
            AffineKind::Constant(value) => Some(value),
            AffineKind::Binary(op, ..) => operands.and_then(|(lhs, rhs)| op.apply(lhs?, rhs?)),
        },
    )
}

/// The result of `map` that `pick` prefers, if all are known.
pub(super) fn extremum(
    map: &AffineMap,
    input: impl Fn(usize) -> Option<i64>,
    pick: fn(i64, i64) -> i64,
) -> Option<i64> {
    let results = map
        .results
        .iter()
        .map(|&result| evaluate(result, map.dims, &input));
    results.reduce(|a, b| Some(pick(a?, b?)))?
}

pub(super) fn fold(op: Op<'_>, constants: &Constants, pick: fn(i64, i64) -> i64) -> Option<Folded> {
    let map = of(op);
    if let [only] = *map.results
        && let Some(operand) = as_operand(only, map.dims, op.operands())
    {
        return Some(operand.into());
    }
    Some(
        Attr::int(
            Type::INDEX,
            extremum(map, |at| constants[at]?.as_i64(), pick)?,
        )
        .into(),
    )
}

/// Composing stops at this depth, since a chain of maps can double an expression at each step.
const MAX_COMPOSED_DEPTH: usize = 6;

/// `map` with constants and `affine.apply` ops moved into it, and with only the operands that it
/// needs. `None` if that changes no operand.
pub(super) fn simplified(map: &AffineMap, operands: Values<'_>) -> Option<Expressions> {
    let is_shallow = |map: &AffineMap| {
        map.results
            .iter()
            .all(|result| result.depth() < MAX_COMPOSED_DEPTH)
    };
    let mut all = Gatherer::default();
    let mut changed = false;
    let mut inputs = Vec::with_capacity(operands.len());
    for (operand, role) in roles::of_inputs(operands, map.dims) {
        let is_symbol = role == Role::Symbol;
        let inner = defined_by::<ApplyOp>(operand).filter(|inner| {
            let region = operand.parent_region();
            // Its dimensions may stand as symbols only at the top. In a graph it may be in a cycle.
            let keeps_roles = !is_symbol
                || of(**inner).dims == 0
                || region.parent_op().has_trait::<AffineScope>();
            keeps_roles && is_shallow(map) && is_shallow(of(**inner)) && !region.is_graph()
        });
        let constant = operand.constant_i64();
        changed |= constant.is_some() || inner.is_some();
        inputs.push(match (constant, inner) {
            (Some(constant), _) => AffineExpr::constant(constant),
            (None, Some(inner)) => {
                let sources = roles::of_inputs(inner.operands(), of(*inner).dims);
                let sources = sources.map(|(source, role)| {
                    all.input(source.id(), is_symbol || role == Role::Symbol)
                });
                let sources: Vec<_> = sources.collect();
                let (dims, symbols) = sources.split_at(of(*inner).dims as usize);
                of(*inner).results[0].substitute(dims, symbols)
            }
            (None, None) => all.input(operand.id(), is_symbol),
        });
    }
    let (dims, symbols) = inputs.split_at(map.dims as usize);
    // In a subscript, one value cannot be written both as a dimension and as a symbol.
    let promoted = all.dims_as_symbols();
    let results = map
        .results
        .iter()
        .map(|result| result.substitute(dims, symbols));
    all.gathered.results = results
        .map(|result| result.substitute(&promoted, &[]).simplified())
        .collect();
    let needed = without_unused(all.gathered);
    (changed || needed.dims.len() + needed.symbols.len() < operands.len()).then_some(needed)
}

fn without_unused(mut all: Expressions) -> Expressions {
    let mut used = HashSet::new();
    for result in &all.results {
        result.reduce(|part, _| used.insert(part));
    }
    let renumber = |values: &mut ValueList, input: fn(u32) -> AffineExpr| {
        let mut renamed = Vec::new();
        for (position, value) in (0..).zip(std::mem::take(values)) {
            renamed.push(input(values.len() as u32));
            values.extend(used.contains(&input(position)).then_some(value));
        }
        renamed
    };
    let (dims, symbols) = (
        renumber(&mut all.dims, AffineExpr::dim),
        renumber(&mut all.symbols, AffineExpr::symbol),
    );
    all.results
        .iter_mut()
        .for_each(|result| *result = result.substitute(&dims, &symbols));
    all
}

/// Simplifies the map in the attribute slot `slot`, whose inputs are the operand field `field`.
pub(super) fn simplify_field(b: &mut Builder<'_>, op: OpId, slot: usize, field: usize) -> bool {
    let simpler = b
        .op(op)
        .property(slot)
        .and_then(|map| simplified(map_in(map), b.op(op).operand_field(field)));
    let Some(simpler) = simpler else { return false };
    let (map, operands) = simpler.finish();
    b.set_operand_field(op, field, &operands);
    b.set_property(op, slot, Some(map));
    true
}

/// Simplifies the map of an op whose last operands are its inputs.
pub(super) fn simplify(b: &mut Builder<'_>, op: OpId) -> bool {
    let fields = b.op(op).kind().def().map_or(1, |def| def.operands.len());
    simplify_field(b, op, 0, fields - 1)
}
