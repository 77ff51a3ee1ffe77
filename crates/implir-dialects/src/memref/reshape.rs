//! The views that regroup or reorder dimensions.

use implir_ir::prelude::*;
use smallvec::SmallVec;

use super::layout::{collapsed, dynamic_count, expanded, has_identity_layout, permuted, ranked};
use super::{CollapseShapeOp, ExpandShapeOp, ReshapeOp, TransposeOp};

pub(super) fn verify_reshape(op: ReshapeOp<'_>) -> Result {
    let (source, result) = (op.source().ty(), op.result().ty());
    ensure!(
        op,
        source.element_type() == result.element_type(),
        "element types of source and destination memref types should be the same"
    );
    for (role, ty) in [("source", source), ("result", result)] {
        let is_plain = ty.as_memref().is_none_or(has_identity_layout);
        ensure!(
            op,
            is_plain,
            "{role} memref type should have identity affine map"
        );
    }
    if let Some(rank) = result.rank() {
        let length = ranked(op.shape()).shape[0];
        ensure!(
            op,
            length != DYNAMIC,
            "cannot use shape operand with dynamic length to reshape to statically-ranked memref type"
        );
        ensure!(
            op,
            length == rank as i64,
            "length of shape operand differs from the result's memref rank"
        );
    }
    Ok(())
}

/// Checks that `groups` leads from the shape `fine` to the shape `coarse`, and returns their lengths.
fn verify_groups(
    op: Op<'_>,
    groups: &[Attr],
    fine: &[i64],
    coarse: &[i64],
) -> Result<SmallVec<[usize; 4]>> {
    let (found, wanted) = (groups.len(), coarse.len());
    ensure!(
        op,
        found == wanted,
        "invalid number of reassociation groups: found {found}, expected {wanted}"
    );
    let (mut lengths, mut next) = (SmallVec::new(), 0);
    for (dim, (group, &size)) in groups.iter().zip(coarse).enumerate() {
        let start = next;
        for member in group.as_array().unwrap_or_default() {
            ensure!(
                op,
                member.as_i64() == Some(next as i64),
                "reassociation indices must be contiguous"
            );
            ensure!(
                op,
                next < fine.len(),
                "reassociation index {next} is out of bounds"
            );
            next += 1;
        }
        let parts = &fine[start..next];
        ensure!(
            op,
            parts.contains(&DYNAMIC) == (size == DYNAMIC),
            "collapsed dim ({dim}) must be dynamic if and only if reassociation group is dynamic"
        );
        let product = parts.iter().fold(1_i128, |product, part| {
            product.saturating_mul((*part).into())
        });
        ensure!(
            op,
            size == DYNAMIC || product == size.into(),
            "collapsed dim size ({size}) must equal reassociation group size ({product})"
        );
        lengths.push(parts.len());
    }
    if coarse.is_empty() {
        let all_ones = fine.iter().all(|size| *size == 1);
        ensure!(
            op,
            all_ones,
            "rank 0 memrefs can only be extended/collapsed with/from ones"
        );
    } else {
        let rank = fine.len();
        ensure!(
            op,
            next == rank,
            "expanded rank ({rank}) inconsistent with number of reassociation indices ({next})"
        );
    }
    Ok(lengths)
}

pub(super) fn verify_expand(op: ExpandShapeOp<'_>) -> Result {
    let (source, shape) = (ranked(op.src()), &ranked(op.result()).shape);
    let (from, to) = (source.shape.len(), shape.len());
    ensure!(
        op,
        from <= to,
        "has source rank {from} and result rank {to}. This is not an expansion ({from} > {to})."
    );
    let groups = verify_groups(*op, op.reassociation(), shape, &source.shape)?;
    let wanted =
        expanded(source, &groups, shape).ok_or_else(|| op.error("invalid source layout map"))?;
    let found = op.result().ty();
    ensure!(
        op,
        found == wanted,
        "expected expanded type to be '{wanted}' but found '{found}'"
    );
    let sizes = op.static_output_shape();
    ensure!(
        op,
        sizes.len() == to,
        "expected number of static shape bounds to be equal to the output rank ({to}) but found {} inputs instead",
        sizes.len()
    );
    let (marked, given) = (dynamic_count(sizes), op.output_shape().len());
    ensure!(
        op,
        marked == given,
        "mismatch in dynamic dims in output_shape and static_output_shape: static_output_shape has \
         {marked} dynamic dims while output_shape has {given} values"
    );
    for (dim, (typed, size)) in shape.iter().zip(sizes).enumerate() {
        ensure!(
            op,
            *typed == DYNAMIC || typed == size,
            "invalid output shape provided at pos {dim}"
        );
    }
    Ok(())
}

pub(super) fn verify_collapse(op: CollapseShapeOp<'_>) -> Result {
    let (source, shape) = (ranked(op.src()), &ranked(op.result()).shape);
    let (from, to) = (source.shape.len(), shape.len());
    ensure!(
        op,
        from >= to,
        "has source rank {from} and result rank {to}. This is not a collapse ({from} < {to})."
    );
    let groups = verify_groups(*op, op.reassociation(), &source.shape, shape)?;
    let Some(wanted) = collapsed(source, &groups) else {
        return Err(op.error("invalid source layout map or collapsing non-contiguous dims"));
    };
    let found = op.result().ty();
    ensure!(
        op,
        found == wanted,
        "expected collapsed type to be '{wanted}' but found '{found}'"
    );
    Ok(())
}

pub(super) fn verify_transpose(op: TransposeOp<'_>) -> Result {
    let source = ranked(op.source());
    let Some(order) = op
        .permutation()
        .as_affine_map()
        .and_then(AffineMap::as_permutation)
    else {
        return Err(op.error("expected a permutation map"));
    };
    let Some(wanted) = permuted(source, &order).filter(|_| order.len() == source.shape.len())
    else {
        return Err(op.error("expected a permutation map of same rank as the input"));
    };
    // A layout may be spelt in several ways.
    let meaning = |ty: Type| {
        ty.as_memref().map(|it| {
            (
                &it.shape,
                it.element,
                it.memory_space,
                it.strides_and_offset(),
            )
        })
    };
    let found = op.result().ty();
    ensure!(
        op,
        meaning(found) == meaning(wanted),
        "result type '{found}' is not equivalent to the canonical transposed input type '{wanted}'"
    );
    Ok(())
}

pub(super) fn parse_transpose(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let source = p.operand()?;
    let permutation = Attr::affine_map(p.affine_map()?);
    p.attr_dict(state)?;
    state.set_attr("permutation", permutation);
    let ty = p.colon_type()?;
    p.expect_keyword("to")?;
    state.results.push(p.ty()?);
    p.add_operands_of(state, &[source], ty)
}

pub(super) fn print_transpose(p: &mut OpPrinter<'_>, op: TransposeOp<'_>) {
    p.text(" ");
    p.value(op.source());
    if let Some(map) = op.permutation().as_affine_map() {
        p.text(" ");
        p.affine_map(map);
    }
    p.attr_dict(op, &["permutation"]);
    p.text(" : ");
    p.ty(op.source().ty());
    p.text(" to ");
    p.ty(op.result().ty());
}
