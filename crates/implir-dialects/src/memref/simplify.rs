//! Folders, canonicalizations and speculation.

use implir_ir::prelude::*;

use super::layout::dynamic_count;
use super::{
    AllocOp, AllocaOp, AllocaScopeOp, CastOp, CollapseShapeOp, DimOp, ExpandShapeOp, RankOp,
    StoreOp, SubViewOp, ViewOp,
};

impl DimOp<'_> {
    /// The dimension that it asks for, if that is a constant and the source is known to have it.
    pub fn known_dimension(self) -> Option<usize> {
        let dim = usize::try_from(self.index().constant_i64()?).ok()?;
        (dim < self.source().ty().rank()?).then_some(dim)
    }
}

impl<'a> ConditionallySpeculatableImpl<'a> for DimOp<'a> {
    fn may_speculate(self) -> bool {
        self.known_dimension().is_some()
    }
}

pub(super) fn fold_dim(op: DimOp<'_>, constants: &[Option<Attr>]) -> Option<Folded> {
    let dim = usize::try_from((*constants.get(1)?)?.as_i64()?).ok()?;
    let shape = op.source().ty().shape()?;
    if *shape.get(dim)? != DYNAMIC {
        return Some(Attr::int(Type::INDEX, shape[dim]).into());
    }
    // Each of these has a size operand for every dynamic dimension of its result, in order.
    let maker = op.source().defining_op()?;
    let sizes = (maker.cast::<AllocOp>().map(AllocOp::dynamic_sizes))
        .or_else(|| maker.cast::<AllocaOp>().map(AllocaOp::dynamic_sizes))
        .or_else(|| maker.cast::<ViewOp>().map(ViewOp::sizes))
        .or_else(|| maker.cast::<SubViewOp>().map(SubViewOp::sizes))?;
    Some(sizes.get(dynamic_count(&shape[..dim]))?.into())
}

pub(super) fn fold_rank(op: RankOp<'_>, _: &[Option<Attr>]) -> Option<Folded> {
    Some(Attr::int(Type::INDEX, op.memref().ty().rank()? as i64).into())
}

/// A cast to the same type, or back to the one that a cast of its kind started from, is not needed.
pub(super) fn fold_cast(op: Op<'_>, _: &[Option<Attr>]) -> Option<Folded> {
    let earlier = op
        .operand(0)
        .defining_op()
        .filter(|earlier| earlier.kind().id() == op.kind().id());
    let mut sources = std::iter::once(op)
        .chain(earlier)
        .map(|cast| cast.operand(0));
    Some(
        sources
            .find(|source| source.ty() == op.result(0).ty())?
            .into(),
    )
}

pub(super) fn fold_subview(op: SubViewOp<'_>, _: &[Option<Attr>]) -> Option<Folded> {
    let ty = op.source().ty();
    let is_whole = op.result().ty() == ty
        && ty.has_static_shape()
        && op.static_offsets().iter().all(|offset| *offset == 0)
        && op.static_strides().iter().all(|stride| *stride == 1);
    is_whole.then(|| op.source().into())
}

pub(super) fn fold_collapse(op: CollapseShapeOp<'_>, _: &[Option<Attr>]) -> Option<Folded> {
    let undone = op
        .src()
        .defining_op()
        .and_then(|earlier| earlier.cast::<ExpandShapeOp>());
    let undone = undone.filter(|expand| expand.reassociation() == op.reassociation());
    let mut sources = std::iter::once(op.src()).chain(undone.map(ExpandShapeOp::src));
    Some(
        sources
            .find(|source| source.ty() == op.result().ty())?
            .into(),
    )
}

/// Makes an op that works on any ranked memref use the source of a cast instead of its result.
pub(super) fn absorb_casts(b: &mut Builder<'_>, op: OpId) -> bool {
    let user = b.op(op);
    // What a store writes must keep its type, even if it is a memref.
    let first = usize::from(user.is::<StoreOp>());
    let found = (first..user.operands().len()).find_map(|index| {
        let operand = user.operand(index);
        // In a graph, casts may form a cycle.
        let cast = operand
            .defining_op()
            .filter(|_| !operand.parent_region().is_graph());
        let source = cast?.cast::<CastOp>()?.source();
        let is_usable = source.ty().rank()? >= usize::from(user.is::<DimOp>());
        is_usable.then(|| (index, source.id()))
    });
    found
        .map(|(index, source)| b.set_operand(op, index, source))
        .is_some()
}

/// Replaces a scope with its body if that is known to leave nothing on the stack.
pub(super) fn dissolve_needless_scope(b: &mut Builder<'_>, op: OpId) -> bool {
    let body = b
        .op(op)
        .region(0)
        .entry()
        .filter(|body| !may_allocate_on_stack(*body));
    let Some((body, exit)) = body.zip(body.and_then(Block::last)) else {
        return false;
    };
    let (block, exit, values) = (body.id(), exit.id(), exit.operands().id_list());
    b.erase_op(exit);
    b.inline_block(block, Position::Before(op), &[]);
    b.replace_op(op, &values);
    true
}

fn may_allocate_on_stack(body: Block<'_>) -> bool {
    let mut walk = body.walk();
    while let Some(op) = walk.next() {
        if op.is::<AllocaScopeOp>() {
            walk.skip_regions();
        } else if op.own_effects().is_none_or(|all| {
            all.iter()
                .any(|effect| effect.kind == EffectKind::AllocateOnStack)
        }) {
            return true;
        }
    }
    false
}
