//! The types of views, and arithmetic on sizes and strides that may be [`DYNAMIC`].

use implir_ir::prelude::*;
use implir_ir::{Shape, StridedLayout};

/// The type of a field that is constrained to be a ranked memref.
pub(super) fn ranked(value: Value<'_>) -> &'static MemRefType {
    value
        .ty()
        .as_memref()
        .expect("the field is a ranked memref")
}

/// A product, which is dynamic if it is unknown or does not fit.
pub(super) fn times(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

/// A sum, which is dynamic if it is unknown or does not fit.
pub(super) fn plus(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC {
        DYNAMIC
    } else {
        a.checked_add(b).unwrap_or(DYNAMIC)
    }
}

/// Whether two numbers may be equal at run time.
pub(super) fn may_equal(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

/// How many of the numbers are dynamic.
pub(super) fn dynamic_count(numbers: &[i64]) -> usize {
    numbers.iter().filter(|number| **number == DYNAMIC).count()
}

/// Whether the layout is the identity map, which `strided<[1]>` is too.
pub(super) fn has_identity_layout(memref: &MemRefType) -> bool {
    let is_unit_stride = |layout: &StridedLayout| layout.offset == 0 && layout.strides[..] == [1];
    memref
        .layout
        .is_none_or(|layout| layout.as_strided().is_some_and(is_unit_stride))
}

/// How many symbols the layout of a ranked memref has.
pub(crate) fn layout_symbol_count(ty: Type) -> usize {
    match ty
        .as_memref()
        .and_then(|memref| memref.layout)
        .map(Attr::kind)
    {
        Some(AttrKind::Strided(layout)) => {
            dynamic_count(&layout.strides) + dynamic_count(&[layout.offset])
        }
        Some(AttrKind::AffineMap(map)) => map.symbols as usize,
        _ => 0,
    }
}

/// Checks that there is a size for each dynamic dimension of the op's first result.
pub(crate) fn verify_dynamic_sizes(op: Op<'_>, sizes: Values<'_>) -> Result {
    let (found, wanted) = (sizes.len(), op.result(0).ty().dynamic_dim_count());
    ensure!(
        op,
        found == wanted,
        "incorrect number of dynamic sizes, has {found}, expected {wanted}"
    );
    Ok(())
}

fn view_of(source: &MemRefType, shape: &[i64], layout: Option<Attr>) -> Type {
    Type::memref_with(shape, source.element, layout, source.memory_space)
}

/// The type of a subview that keeps every dimension. `None` if the source is not strided.
pub(super) fn sliced(
    source: &MemRefType,
    offsets: &[i64],
    sizes: &[i64],
    steps: &[i64],
) -> Option<Type> {
    let StridedLayout {
        mut strides,
        mut offset,
    } = source.strides_and_offset()?;
    for ((stride, start), step) in strides.iter_mut().zip(offsets).zip(steps) {
        offset = plus(offset, times(*start, *stride));
        *stride = times(*stride, *step);
    }
    Some(view_of(
        source,
        sizes,
        Some(Attr::strided(&strides, offset)),
    ))
}

/// The type of a view whose dimension `i` is dimension `order[i]` of the source.
pub(super) fn permuted(source: &MemRefType, order: &[usize]) -> Option<Type> {
    let layout = source.strides_and_offset()?;
    let pick = |all: &[i64]| {
        order
            .iter()
            .map(|at| all.get(*at).copied())
            .collect::<Option<Shape>>()
    };
    let strides = Attr::strided(&pick(&layout.strides)?, layout.offset);
    Some(view_of(source, &pick(&source.shape)?, Some(strides)))
}

/// Consecutive ranges of dimensions with the given lengths.
fn ranges(lengths: &[usize]) -> impl Iterator<Item = std::ops::Range<usize>> {
    lengths.iter().scan(0, |start, length| {
        Some(std::mem::replace(start, *start + length)..*start)
    })
}

/// The type of a view of `shape` in which source dimension `i` has become `groups[i]` dimensions.
pub(super) fn expanded(source: &MemRefType, groups: &[usize], shape: &[i64]) -> Option<Type> {
    if has_identity_layout(source) {
        return Some(view_of(source, shape, None));
    }
    let layout = source.strides_and_offset()?;
    let mut strides = Shape::from_elem(1, shape.len());
    for (group, mut stride) in ranges(groups).zip(layout.strides) {
        for dim in group.rev() {
            *strides.get_mut(dim)? = stride;
            stride = times(stride, shape[dim]);
        }
    }
    Some(view_of(
        source,
        shape,
        Some(Attr::strided(&strides, layout.offset)),
    ))
}

/// The type of a view whose dimension `i` merges the next `groups[i]` dimensions of the source.
/// `None` if some of those are known to have gaps between them.
pub(super) fn collapsed(source: &MemRefType, groups: &[usize]) -> Option<Type> {
    let size = |sizes: &[i64]| match sizes.contains(&DYNAMIC) {
        true => DYNAMIC,
        false => sizes.iter().copied().fold(1, times),
    };
    let shape: Shape = ranges(groups)
        .map(|group| source.shape.get(group).map(size))
        .collect::<Option<_>>()?;
    if has_identity_layout(source) {
        return Some(view_of(source, &shape, None));
    }
    let layout = source.strides_and_offset()?;
    let strides = ranges(groups)
        .map(|group| merged_stride(&source.shape[group.clone()], &layout.strides[group]));
    let strides: Shape = strides.collect::<Option<_>>()?;
    Some(view_of(
        source,
        &shape,
        Some(Attr::strided(&strides, layout.offset)),
    ))
}

fn merged_stride(sizes: &[i64], strides: &[i64]) -> Option<i64> {
    // The stride of a dimension of size one means nothing, and a dynamic size may turn out to be one.
    let innermost = sizes.iter().rposition(|size| *size != 1).unwrap_or(0);
    let merged = if innermost > 0 && sizes[innermost] == DYNAMIC {
        DYNAMIC
    } else {
        *strides.get(innermost)?
    };
    let mut gapless = merged;
    for dim in (1..sizes.len()).rev() {
        gapless = times(gapless, sizes[dim]);
        if sizes[dim - 1] != 1 && !may_equal(gapless, strides[dim - 1]) {
            return None;
        }
    }
    Some(merged)
}
