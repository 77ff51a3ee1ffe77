//! Builders for loop nests and the accesses in them.

use implir_ir::prelude::*;

use super::{ForOp, LoadOp, StoreOp};

impl ForOp<'_> {
    /// Builds a loop from 0 up to each of `sizes`, the first outermost. `body` gets their counts.
    pub fn nest(
        b: &mut Builder<'_>,
        sizes: &[i64],
        body: impl FnOnce(&mut Builder<'_>, &[ValueId]),
    ) {
        let (mut after, mut counts) = (None, ValueList::new());
        let bound = |number| Attr::affine_map(AffineMap::constant(number));
        for &size in sizes {
            let op = ForOp::build(b, &[], &[], &[], &[], bound(0), bound(size), 1);
            after.get_or_insert(b.position());
            let (block, loc) = (
                b.op(op).region(0).entry().expect("it is built").id(),
                b.loc(),
            );
            counts.push(b.add_argument(block, Type::INDEX, loc));
            b.set_position(Position::Start(block));
        }
        body(b, &counts);
        if let Some(position) = after {
            b.set_position(position);
        }
    }
}

fn map_of(dims: &[ValueId], at: impl IntoIterator<Item = AffineExpr>) -> Attr {
    Attr::affine_map(AffineMap::new(dims.len() as u32, 0, at))
}

impl LoadOp<'_> {
    /// Reads the element whose indices are the expressions `at` of the dimensions `dims`.
    pub fn element(
        b: &mut Builder<'_>,
        memref: ValueId,
        dims: &[ValueId],
        at: impl IntoIterator<Item = AffineExpr>,
    ) -> ValueId {
        let element = b.ty(memref).element_or_self();
        LoadOp::build(b, element, memref, dims, map_of(dims, at))
    }

    /// Reads the element at `indices`.
    pub fn at(b: &mut Builder<'_>, memref: ValueId, indices: &[ValueId]) -> ValueId {
        Self::element(
            b,
            memref,
            indices,
            (0..indices.len() as u32).map(AffineExpr::dim),
        )
    }
}

impl StoreOp<'_> {
    /// Writes the element whose indices are the expressions `at` of the dimensions `dims`.
    pub fn element(
        b: &mut Builder<'_>,
        value: ValueId,
        memref: ValueId,
        dims: &[ValueId],
        at: impl IntoIterator<Item = AffineExpr>,
    ) -> OpId {
        StoreOp::build(b, value, memref, dims, map_of(dims, at))
    }

    /// Writes the element at `indices`.
    pub fn at(b: &mut Builder<'_>, value: ValueId, memref: ValueId, indices: &[ValueId]) -> OpId {
        Self::element(
            b,
            value,
            memref,
            indices,
            (0..indices.len() as u32).map(AffineExpr::dim),
        )
    }
}
