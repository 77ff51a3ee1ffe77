//! Allocations, and the scope that ends those on the stack.

use implir_ir::prelude::*;

use super::cast::verify_same_storage;
use super::layout::{has_identity_layout, layout_symbol_count, ranked, verify_dynamic_sizes};
use super::{AllocaScopeOp, AllocaScopeReturnOp, ReallocOp};

pub(super) fn verify_allocation(op: Op<'_>) -> Result {
    verify_dynamic_sizes(op, op.operand_field(0))?;
    let (found, wanted) = (
        op.operand_field(1).len(),
        layout_symbol_count(op.result(0).ty()),
    );
    ensure!(
        op,
        found == wanted,
        "symbol operand count does not equal memref symbol count: expected {wanted}, got {found}"
    );
    Ok(())
}

pub(super) fn verify_alloca(op: Op<'_>) -> Result {
    let scoped = op.ancestors().any(|outer| {
        outer.has_trait::<AutomaticAllocationScope>() || outer.is_known_only_to_mlir()
    });
    ensure!(
        op,
        scoped,
        "requires an ancestor op with AutomaticAllocationScope trait"
    );
    verify_allocation(op)
}

pub(super) fn verify_realloc(op: ReallocOp<'_>) -> Result {
    for (role, value) in [("source", op.source()), ("result", op.resized())] {
        ensure!(
            op,
            has_identity_layout(ranked(value)),
            "unsupported layout for {role} memref type '{}'",
            value.ty()
        );
    }
    verify_same_storage(*op, "source memref")?;
    let ty = op.resized().ty();
    match (ty.has_static_shape(), op.dynamic_result_size()) {
        (false, None) => Err(op.error(format_args!(
            "missing dimension operand for result type '{ty}'"
        ))),
        (true, Some(_)) => Err(op.error(format_args!(
            "unnecessary dimension operand for result type '{ty}'"
        ))),
        _ => Ok(()),
    }
}

pub(super) fn parse_scope(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    state.results = p.optional_arrow_types()?;
    let body = p.region(&[])?;
    p.ensure_terminator(body);
    state.regions.push(body);
    p.attr_dict(state)
}

pub(super) fn print_scope(p: &mut OpPrinter<'_>, op: AllocaScopeOp<'_>) {
    p.text(" ");
    if !op.outputs().is_empty() {
        p.text(" -> (");
        p.types(op.outputs().types());
        p.text(")");
    }
    p.text(" ");
    p.region(op.body_region());
    p.attr_dict(op, &[]);
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for AllocaScopeOp<'a> {
    fn targets(self, from: Option<Region<'a>>) -> RegionTargets<'a> {
        RegionTargets::from_iter([match from {
            None => RegionTarget::enter(self.body_region()),
            Some(_) => RegionTarget::leave(self),
        }])
    }
}

impl<'a> InlineScopeImpl<'a> for AllocaScopeOp<'a> {
    fn build_scope(b: &mut Builder<'_>, results: &[Type]) -> OpId {
        b.create(AllocaScopeOp::state(b, results))
    }

    fn build_exit(b: &mut Builder<'_>, values: &[ValueId]) -> OpId {
        AllocaScopeReturnOp::build(b, values)
    }
}
