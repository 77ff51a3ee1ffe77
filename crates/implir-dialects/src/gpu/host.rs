//! Asynchronous ops, and the host's handling of device memory.

use implir_ir::compatible_shapes;
use implir_ir::prelude::*;

use super::{AllocOp, AsyncTokenType, MemcpyOp};
use crate::memref::{layout_symbol_count, verify_dynamic_sizes};

/// Reads `async? [%tokens]?`, and returns the type of the op's own token if it has one.
pub(super) fn parse_async(p: &mut OpParser<'_, '_>) -> Result<(Option<Type>, OperandList)> {
    let at = p.offset();
    let is_async = p.eat_keyword("async");
    if is_async && !p.names_results() {
        return Err(p.error_at(at, "needs to be named when marked 'async'"));
    }
    let awaited = if p.at("[") {
        p.operands_in("[", "]")?
    } else {
        OperandList::new()
    };
    Ok((is_async.then(|| AsyncTokenType::new().into()), awaited))
}

pub(super) fn print_async(
    p: &mut OpPrinter<'_>,
    _: Op<'_>,
    token: Option<Type>,
    awaited: Values<'_>,
) {
    if token.is_some() {
        p.text("async");
    }
    if !awaited.is_empty() {
        p.text(if token.is_some() { " [" } else { "[" });
        p.values(awaited);
        p.text("]");
    }
}

pub(super) fn verify_alloc(op: AllocOp<'_>) -> Result {
    verify_dynamic_sizes(*op, op.dynamic_sizes())?;
    let counts_match = op.symbol_operands().len() == layout_symbol_count(op.memref().ty());
    ensure!(
        op,
        counts_match,
        "symbol operand count does not equal memref symbol count"
    );
    Ok(())
}

pub(super) fn verify_memcpy(op: MemcpyOp<'_>) -> Result {
    let (from, to) = (op.src().ty(), op.dst().ty());
    ensure!(
        op,
        from.element_type() == to.element_type(),
        "arguments have incompatible element type"
    );
    let shapes_match = from
        .shape()
        .zip(to.shape())
        .is_some_and(|(from, to)| compatible_shapes(from, to));
    ensure!(op, shapes_match, "arguments have incompatible shape");
    Ok(())
}
