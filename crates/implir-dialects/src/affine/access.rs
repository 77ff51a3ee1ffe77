//! Loads, stores and prefetches.

use implir_ir::prelude::*;

use super::inputs::{Element, print_element};
use super::roles::{self, affine_operands};
use super::{
    LoadOp, PrefetchOp, StoreOp, VectorLoadOp, VectorStoreOp, map_in, parse_dictionary, refuse,
};

affine_operands!(LoadOp, StoreOp, VectorLoadOp, VectorStoreOp: |op| {
    roles::of_inputs(op.indices(), map_in(op.map()).dims)
});
affine_operands!(PrefetchOp: |op| roles::of_inputs(op.indices(), u32::MAX), verify_prefetch_roles);

/// The parts that every load and store has.
struct Access<'a> {
    /// What is read or written.
    value: Value<'a>,
    memref: Value<'a>,
    indices: Values<'a>,
    map: &'static AffineMap,
    is_store: bool,
    is_vector: bool,
}

impl<'a> Access<'a> {
    fn of(op: Op<'a>) -> Self {
        let is_store = op.results().is_empty();
        let first = usize::from(is_store);
        Access {
            value: if is_store {
                op.operand(0)
            } else {
                op.result(0)
            },
            memref: op.operand(first),
            indices: op.operands().slice(first + 1..),
            map: super::map::of(op),
            is_store,
            is_vector: op.is::<VectorLoadOp>() || op.is::<VectorStoreOp>(),
        }
    }
}

/// Reads the dictionary and `: memref<...>`.
fn parse_tail(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result<Type> {
    parse_dictionary(p, state)?;
    p.expect(":")?;
    let (at, ty) = (p.offset(), p.ty()?);
    if ty.as_memref().is_none() {
        let message =
            format!("invalid kind of type specified: expected builtin.memref, but found '{ty}'");
        return Err(p.error_at(at, message));
    }
    Ok(ty)
}

fn parse_value_type(p: &mut OpParser<'_, '_>, memref: Type, is_vector: bool) -> Result<Type> {
    if is_vector {
        p.expect(",").and_then(|()| p.ty())
    } else {
        Ok(memref.element_or_self())
    }
}

pub(super) fn parse_load(p: &mut OpParser<'_, '_>, state: &mut OpState, is_vector: bool) -> Result {
    let element = Element::parse(p)?;
    let memref = parse_tail(p, state)?;
    state.results.push(parse_value_type(p, memref, is_vector)?);
    element.add_to(p, state, memref, "map")
}

pub(super) fn parse_store(
    p: &mut OpParser<'_, '_>,
    state: &mut OpState,
    is_vector: bool,
) -> Result {
    let value = p.operand()?;
    p.expect(",")?;
    let element = Element::parse(p)?;
    let memref = parse_tail(p, state)?;
    let ty = parse_value_type(p, memref, is_vector)?;
    p.add_operands_of(state, &[value], ty)?;
    element.add_to(p, state, memref, "map")
}

pub(super) fn print(p: &mut OpPrinter<'_>, op: Op<'_>) {
    let Access {
        value,
        memref,
        indices,
        map,
        is_store,
        is_vector,
    } = Access::of(op);
    p.text(" ");
    if is_store {
        p.value(value);
        p.text(", ");
    }
    print_element(p, memref, map, indices);
    p.attr_dict(op, &["map"]);
    p.text(" : ");
    p.types(
        [memref.ty()]
            .into_iter()
            .chain(is_vector.then(|| value.ty())),
    );
}

pub(super) fn verify(op: Op<'_>) -> Result {
    let Access {
        value,
        memref,
        indices,
        map,
        is_store,
        is_vector,
    } = Access::of(op);
    let element = memref.ty().element_or_self();
    let problem = if is_vector && value.ty().element_or_self() != element {
        "requires memref and vector types of the same elemental type"
    } else if !is_vector && value.ty() != element && is_store {
        "value to store must have the same type as memref element type"
    } else if !is_vector && value.ty() != element {
        "result type must match element type of memref"
    } else if Some(map.results.len()) != memref.ty().rank() {
        "affine map num results must equal memref rank"
    } else if map.input_count() != indices.len() {
        "expects as many subscripts as affine map inputs"
    } else {
        return Ok(());
    };
    Err(op.error(problem))
}

/// The words for `false` and `true` in a prefetch.
const DIRECTIONS: [&str; 2] = ["read", "write"];
const CACHES: [&str; 2] = ["instr", "data"];

pub(super) fn parse_prefetch(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let element = Element::parse(p)?;
    p.expect(",")?;
    let direction = p.keyword()?;
    p.expect(",")?;
    p.expect_keyword("locality")?;
    p.expect("<")?;
    state.set_attr("localityHint", p.attr_of_type(Type::I32)?);
    p.expect(">")?;
    p.expect(",")?;
    let cache = p.keyword()?;
    if !DIRECTIONS.contains(&direction) {
        return refuse(state, "rw specifier has to be 'read' or 'write'");
    } else if !CACHES.contains(&cache) {
        return refuse(state, "cache type has to be 'data' or 'instr'");
    }
    state.set_attr("isWrite", Attr::bool(direction == DIRECTIONS[1]));
    state.set_attr("isDataCache", Attr::bool(cache == CACHES[1]));
    let memref = parse_tail(p, state)?;
    element.add_to(p, state, memref, "map")
}

pub(super) fn print_prefetch(p: &mut OpPrinter<'_>, op: PrefetchOp<'_>) {
    p.text(" ");
    print_element(p, op.memref(), map_in(op.map()), op.indices());
    p.text(", ");
    p.text(DIRECTIONS[usize::from(op.is_write())]);
    p.text(", locality<");
    p.integer(op.locality_hint().into());
    p.text(">, ");
    p.text(CACHES[usize::from(op.is_data_cache())]);
    p.attr_dict(op, &["map", "isWrite", "localityHint", "isDataCache"]);
    p.text(" : ");
    p.ty(op.memref().ty());
}

pub(super) fn verify_prefetch(op: PrefetchOp<'_>) -> Result {
    let map = map_in(op.map());
    if Some(map.results.len()) != op.memref().ty().rank() {
        Err(op.error("affine.prefetch affine map num results must equal memref rank"))
    } else if map.input_count() != op.indices().len() {
        Err(op.error("too few operands"))
    } else {
        Ok(())
    }
}

fn verify_prefetch_roles<'a>(op: Op<'a>, checker: &mut RoleChecker<'a>) -> Result {
    roles::verify_indices(op, checker, "index", op.operands().slice(1..))
}
