//! Builders that work out types and attributes.

use implir_ir::Shape;
use implir_ir::prelude::*;

use super::layout::{collapsed, expanded, permuted, sliced};
use super::{
    AllocOp, AllocaOp, CollapseShapeOp, DimOp, ExpandShapeOp, GlobalOp, SubViewOp, TransposeOp,
};

/// An offset, a size or a stride.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Extent {
    /// A number.
    Static(i64),
    /// A value of type `index`.
    Dynamic(ValueId),
}

/// The values among `extents`, and their numbers with a mark for each value.
fn split(extents: &[Extent]) -> (ValueList, Shape) {
    let mut values = ValueList::new();
    let numbers = extents.iter().map(|extent| match *extent {
        Extent::Static(number) => number,
        Extent::Dynamic(value) => {
            values.push(value);
            DYNAMIC
        }
    });
    let numbers = numbers.collect();
    (values, numbers)
}

fn reassociation(groups: &[usize]) -> Vec<Attr> {
    let mut dims = (0..).map(|dim| Attr::int(Type::I64, dim));
    groups
        .iter()
        .map(|length| Attr::array(&dims.by_ref().take(*length).collect::<Vec<_>>()))
        .collect()
}

impl AllocOp<'_> {
    /// Allocates a buffer of type `ty`, with a size for each dynamic dimension.
    pub fn of(b: &mut Builder<'_>, ty: Type, sizes: &[ValueId]) -> ValueId {
        AllocOp::build(b, ty, sizes, &[])
    }
}

impl AllocaOp<'_> {
    /// Allocates a buffer of type `ty` on the stack, with a size for each dynamic dimension.
    pub fn of(b: &mut Builder<'_>, ty: Type, sizes: &[ValueId]) -> ValueId {
        AllocaOp::build(b, ty, sizes, &[])
    }
}

impl GlobalOp<'_> {
    /// Defines a private buffer that holds `contents` and is never written.
    /// `None` if that is not a constant with a shape.
    pub fn table(b: &mut Builder<'_>, name: Name, contents: Attr) -> Option<OpId> {
        let tensor = contents.ty()?.as_tensor()?;
        let mut state = GlobalOp::state(b, name, Type::memref(&tensor.shape, tensor.element));
        state.set_attr("sym_visibility", Attr::string("private"));
        state.set_attr("constant", Attr::UNIT);
        state.set_attr("initial_value", contents);
        Some(b.create(state))
    }
}

impl DimOp<'_> {
    /// The size of dimension number `dim` of `source`.
    pub fn at(b: &mut Builder<'_>, source: ValueId, dim: u32) -> ValueId {
        let index = b.constant(None, Attr::int(Type::INDEX, dim.into()), Type::INDEX);
        DimOp::build(
            b,
            source,
            index.expect("arith, on which memref depends, has such constants"),
        )
    }
}

impl SubViewOp<'_> {
    /// A part of `source` with all its dimensions. `None` if that is not a strided memref.
    pub fn slice(
        b: &mut Builder<'_>,
        source: ValueId,
        offsets: &[Extent],
        sizes: &[Extent],
        strides: &[Extent],
    ) -> Option<ValueId> {
        let [offsets, sizes, strides] = [offsets, sizes, strides].map(split);
        let ty = sliced(b.ty(source).as_memref()?, &offsets.1, &sizes.1, &strides.1)?;
        Some(SubViewOp::build(
            b, ty, source, &offsets.0, &sizes.0, &strides.0, &offsets.1, &sizes.1, &strides.1,
        ))
    }
}

impl ExpandShapeOp<'_> {
    /// Splits dimension `i` of `source` into `groups[i]` dimensions, to give a view of `shape`.
    /// `None` if the source is not a strided memref.
    pub fn split(
        b: &mut Builder<'_>,
        source: ValueId,
        groups: &[usize],
        shape: &[Extent],
    ) -> Option<ValueId> {
        let (values, numbers) = split(shape);
        let ty = expanded(b.ty(source).as_memref()?, groups, &numbers)?;
        Some(ExpandShapeOp::build(
            b,
            ty,
            source,
            &values,
            &reassociation(groups),
            &numbers,
        ))
    }
}

impl CollapseShapeOp<'_> {
    /// Merges the first `groups[0]` dimensions of `source`, then the next `groups[1]`, and so on.
    /// `None` if its layout does not allow that.
    pub fn merge(b: &mut Builder<'_>, source: ValueId, groups: &[usize]) -> Option<ValueId> {
        let ty = collapsed(b.ty(source).as_memref()?, groups)?;
        Some(CollapseShapeOp::build(
            b,
            ty,
            source,
            &reassociation(groups),
        ))
    }
}

impl TransposeOp<'_> {
    /// A view whose dimension `i` is dimension `order[i]` of `source`.
    /// `None` if that is not a strided memref with such dimensions.
    pub fn permute(b: &mut Builder<'_>, source: ValueId, order: &[usize]) -> Option<ValueId> {
        let ty = permuted(b.ty(source).as_memref()?, order)?;
        let map = AffineMap::new(
            order.len() as u32,
            0,
            order.iter().map(|dim| AffineExpr::dim(*dim as u32)),
        );
        Some(TransposeOp::build(b, ty, source, Attr::affine_map(map)))
    }
}
