//! The ops that touch one element.

use implir_ir::prelude::*;

use super::layout::ranked;
use super::{AtomicRmwOp, AtomicYieldOp, GenericAtomicRmwOp, LoadOp, PrefetchOp, StoreOp};
use crate::arith::AtomicRmwKind;

fn rank(memref: Value<'_>) -> usize {
    ranked(memref).shape.len()
}

pub(super) fn verify_load(op: LoadOp<'_>) -> Result {
    let (found, wanted) = (op.indices().len(), rank(op.memref()));
    ensure!(
        op,
        found == wanted,
        "incorrect number of indices for load, expected {wanted} but got {found}"
    );
    Ok(())
}

pub(super) fn verify_store(op: StoreOp<'_>) -> Result {
    ensure!(
        op,
        op.indices().len() == rank(op.memref()),
        "store index operand count not equal to memref rank"
    );
    Ok(())
}

pub(super) fn verify_prefetch(op: PrefetchOp<'_>) -> Result {
    let (found, wanted) = (op.indices().len(), rank(op.memref()));
    ensure!(
        op,
        found == wanted,
        "too {} indices",
        if found < wanted { "few" } else { "many" }
    );
    Ok(())
}

pub(super) fn parse_prefetch(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let memref = p.operand()?;
    let indices = p.operands_in("[", "]")?;
    state.set_attr(
        "isWrite",
        parse_choice(
            p,
            ["write", "read"],
            "rw specifier has to be 'read' or 'write'",
        )?,
    );
    p.expect(",")?;
    p.expect_keyword("locality")?;
    p.expect("<")?;
    state.set_attr("localityHint", p.attr_of_type(Type::I32)?);
    p.expect(">")?;
    state.set_attr(
        "isDataCache",
        parse_choice(
            p,
            ["data", "instr"],
            "cache type has to be 'data' or 'instr'",
        )?,
    );
    p.attr_dict(state)?;
    let ty = p.colon_type()?;
    p.add_operands_of(state, &[memref], ty)?;
    p.add_operands_of(state, &indices, Type::INDEX)
}

/// Reads a comma and one of two words, as a boolean.
fn parse_choice(p: &mut OpParser<'_, '_>, [yes, no]: [&str; 2], complaint: &str) -> Result<Attr> {
    p.expect(",")?;
    let chosen = p.eat_keyword(yes);
    if chosen || p.eat_keyword(no) {
        Ok(Attr::bool(chosen))
    } else {
        Err(p.error(complaint))
    }
}

pub(super) fn print_prefetch(p: &mut OpPrinter<'_>, op: PrefetchOp<'_>) {
    p.text(" ");
    print_element(p, op.memref(), op.indices());
    p.text(if op.is_write() {
        ", write, locality<"
    } else {
        ", read, locality<"
    });
    p.integer(op.locality_hint().into());
    p.text(if op.is_data_cache() {
        ">, data"
    } else {
        ">, instr"
    });
    p.attr_dict(op, &["isWrite", "localityHint", "isDataCache"]);
    p.text(" : ");
    p.ty(op.memref().ty());
}

/// Writes `%memref[%i, %j]`.
pub(super) fn print_element(p: &mut OpPrinter<'_>, memref: Value<'_>, indices: Values<'_>) {
    p.value(memref);
    p.text("[");
    p.values(indices);
    p.text("]");
}

pub(super) fn verify_atomic(op: AtomicRmwOp<'_>) -> Result {
    use AtomicRmwKind::{AddF, Assign, MaxNumF, MaximumF, MinNumF, MinimumF, MulF};

    let ranks_match = op.indices().len() == rank(op.memref());
    ensure!(
        op,
        ranks_match,
        "expects the number of subscripts to be equal to memref rank"
    );
    let (kind, is_float) = (op.kind(), op.value().ty().is_float());
    match kind {
        Assign => {}
        AddF | MulF | MaximumF | MaxNumF | MinimumF | MinNumF => {
            ensure!(
                op,
                is_float,
                "with kind '{kind}' expects a floating-point type"
            );
        }
        _ => ensure!(op, !is_float, "with kind '{kind}' expects an integer type"),
    }
    Ok(())
}

pub(super) fn verify_generic_atomic(op: GenericAtomicRmwOp<'_>) -> Result {
    let arguments = op.atomic_body().arguments();
    ensure!(
        op,
        arguments.len() == 1,
        "expected single number of entry block arguments"
    );
    ensure!(
        op,
        arguments.types().eq([op.result().ty()]),
        "expected block argument of the same type result type"
    );
    Ok(())
}

pub(super) fn verify_atomic_body(op: GenericAtomicRmwOp<'_>) -> Result {
    for inner in op.atomic_body().ops() {
        ensure!(
            inner,
            inner.is_memory_effect_free() || inner.is_known_only_to_mlir(),
            "body of 'memref.generic_atomic_rmw' should contain only operations with no side effects"
        );
    }
    Ok(())
}

pub(super) fn verify_atomic_yield(op: AtomicYieldOp<'_>) -> Result {
    let found = op.value().ty();
    for wanted in op
        .parent_op()
        .into_iter()
        .flat_map(|parent| parent.results().types())
    {
        ensure!(
            op,
            found == wanted,
            "types mismatch between yield op: '{found}' and its parent: '{wanted}'"
        );
    }
    Ok(())
}
