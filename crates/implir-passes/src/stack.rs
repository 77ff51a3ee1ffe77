//! What ops do with stack memory.

use implir_ir::prelude::*;

/// The most bytes that a pass may add to a frame. LLVM hoists an allocation of fixed size into the
/// frame even out of a scope, so copies that no loop holds add up.
pub(crate) const FRAME_GROWTH: u64 = 256 << 10;

pub(crate) fn allocates_on_stack(op: Op<'_>) -> bool {
    op.has_trait::<StackAlloc>()
        || (op.has_trait::<MemoryEffectOpInterface>()
            && op
                .own_effects()
                .is_some_and(|all| all.iter().any(|e| e.kind == EffectKind::AllocateOnStack)))
}

/// MLIR frees nothing per iteration, so a loop never counts, whatever it declares.
pub(crate) fn frees_stack(op: Op<'_>) -> bool {
    op.has_trait::<AutomaticAllocationScope>() && !op.has_trait::<LoopLikeOpInterface>()
}

/// The bytes that a stack allocation takes, or 0 if types and constants do not fix that.
pub(crate) fn fixed_bytes(allocation: Op<'_>) -> u64 {
    let mut sizes = allocation.operands().iter().map(Value::constant_i64);
    let mut bytes_of = |mut ty: Type| {
        let mut count = 1u64;
        while let Some(shape) = ty.shape() {
            for &size in shape {
                let size = if size == DYNAMIC {
                    sizes.next()??
                } else {
                    size
                };
                count = count.saturating_mul(u64::try_from(size).ok()?);
            }
            ty = ty.element_type()?;
        }
        Some(count.saturating_mul(u64::from(ty.bit_width().unwrap_or(64).div_ceil(8))))
    };
    let results = allocation.results().types();
    results
        .filter_map(&mut bytes_of)
        .fold(0, u64::saturating_add)
}
