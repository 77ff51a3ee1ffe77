//! The ops that give a view another type, state facts about it or take it apart.

use implir_ir::compatible_shapes;
use implir_ir::prelude::*;

use super::layout::{has_identity_layout, may_equal, ranked, verify_dynamic_sizes};
use super::{
    AssumeAlignmentOp, CastOp, DistinctObjectsOp, ExtractStridedMetadataOp, MemorySpaceCastOp,
    ViewOp,
};

impl<'a> CastOpInterfaceImpl<'a> for CastOp<'a> {
    fn can_convert(inputs: &[Type], outputs: &[Type]) -> bool {
        let (&[from], &[to]) = (inputs, outputs) else {
            return false;
        };
        let alike = from.is_memref()
            && to.is_memref()
            && from.element_type() == to.element_type()
            && from.memory_space() == to.memory_space();
        alike
            && match (from.as_memref(), to.as_memref()) {
                (Some(from), Some(to)) => {
                    compatible_shapes(&from.shape, &to.shape) && layouts_may_agree(from, to)
                }
                (None, None) => false,
                _ => true,
            }
    }
}

fn layouts_may_agree(a: &MemRefType, b: &MemRefType) -> bool {
    a.layout == b.layout
        || (a.strides_and_offset().zip(b.strides_and_offset())).is_some_and(|(a, b)| {
            may_equal(a.offset, b.offset) && compatible_shapes(&a.strides, &b.strides)
        })
}

impl<'a> CastOpInterfaceImpl<'a> for MemorySpaceCastOp<'a> {
    fn can_convert(inputs: &[Type], outputs: &[Type]) -> bool {
        let (&[from], &[to]) = (inputs, outputs) else {
            return false;
        };
        let parts = |ty: Type| {
            (
                ty.element_type(),
                ty.as_memref().map(|memref| (&memref.shape, memref.layout)),
            )
        };
        from.is_memref() && to.is_memref() && parts(from) == parts(to)
    }
}

/// Checks that the op's first operand and its result agree in memory space and element type.
pub(super) fn verify_same_storage(op: Op<'_>, source: &str) -> Result {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    let difference = if from.memory_space() != to.memory_space() {
        "memory spaces"
    } else if from.element_type() != to.element_type() {
        "element types"
    } else {
        return Ok(());
    };
    Err(op.error(format_args!(
        "different {difference} specified for {source} type '{from}' and result memref type '{to}'"
    )))
}

/// Checks that the op's result is in the memory space of its first operand.
pub(super) fn verify_same_space(op: Op<'_>, view: &str) -> Result {
    let (from, to) = (op.operand(0).ty(), op.result(0).ty());
    ensure!(
        op,
        from.memory_space() == to.memory_space(),
        "different memory spaces specified for base memref type '{from}' and {view} memref type '{to}'"
    );
    Ok(())
}

pub(super) fn verify_view(op: ViewOp<'_>) -> Result {
    for (role, value) in [("base", op.source()), ("result", op.result())] {
        ensure!(
            op,
            has_identity_layout(ranked(value)),
            "unsupported map for {role} memref type '{}'",
            value.ty()
        );
    }
    verify_same_space(*op, "view")?;
    verify_dynamic_sizes(*op, op.sizes())
}

pub(super) fn verify_assumed_alignment(op: AssumeAlignmentOp<'_>) -> Result {
    ensure!(
        op,
        op.alignment().count_ones() == 1,
        "alignment must be power of 2"
    );
    Ok(())
}

pub(super) fn infer_distinct_objects(ir: &Ir, state: &OpState) -> Result<TypeList> {
    Ok(state
        .operands
        .iter()
        .map(|operand| ir.ty(*operand))
        .collect())
}

pub(super) fn verify_distinct_objects(op: DistinctObjectsOp<'_>) -> Result {
    ensure!(
        op,
        op.inputs().types().eq(op.outputs().types()),
        "operand types and result types must match"
    );
    ensure!(op, !op.inputs().is_empty(), "expected at least one operand");
    Ok(())
}

pub(super) fn infer_metadata(ir: &Ir, state: &OpState) -> Result<TypeList> {
    let Some(source) = state
        .operands
        .first()
        .and_then(|source| ir.ty(*source).as_memref())
    else {
        return Err(Diagnostic::error(
            state.loc,
            "expected the source to be a ranked memref",
        ));
    };
    let buffer = Type::memref_with(&[], source.element, None, source.memory_space);
    let numbers = std::iter::repeat_n(Type::INDEX, 1 + 2 * source.shape.len());
    Ok(std::iter::once(buffer).chain(numbers).collect())
}

pub(super) fn name_metadata(op: ExtractStridedMetadataOp<'_>, names: &mut Namer) {
    names.name(0, "base_buffer");
    names.name(1, "offset");
    if !op.sizes().is_empty() {
        names.name(2, "sizes");
        names.name(2 + op.sizes().len(), "strides");
    }
}
