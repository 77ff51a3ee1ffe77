//! The views that are given by offsets, sizes and strides.

use implir_ir::prelude::*;
use implir_ir::{HashMap, StridedLayout};
use smallvec::SmallVec;

use super::cast::{verify_same_space, verify_same_storage};
use super::layout::{dynamic_count, ranked, sliced};
use super::{ReinterpretCastOp, SubViewOp};
use crate::index_list::verify_index_list;

/// Checks the op's offsets, sizes and strides, of which there must be `wanted`.
fn verify_lists(op: Op<'_>, lists: [&[i64]; 3], wanted: [usize; 3]) -> Result {
    let names = ["offset", "size", "stride"];
    let values = |list: usize| op.operand_field(1 + list);
    for (list, name) in names.iter().enumerate() {
        let (found, marked) = (values(list).len(), dynamic_count(lists[list]));
        ensure!(
            op,
            found == marked,
            "expected the number of '{name}s' to match the number of dynamic entries in \
             'static_{name}s' ({found} vs {marked})"
        );
    }
    let has_one_offset = lists[0].len() == 1 && wanted[0] == 1;
    for list in usize::from(has_one_offset)..2 {
        let (this, next) = (lists[list].len(), lists[list + 1].len());
        ensure!(
            op,
            this == next,
            "expected mixed {}s rank to match mixed {}s rank ({this} vs {next}) so the rank of the \
             result type is well-formed.",
            names[list],
            names[list + 1]
        );
    }
    for (list, name) in names.iter().enumerate() {
        verify_index_list(op, name, wanted[list], values(list), lists[list])?;
    }
    for (name, numbers) in names.iter().zip(&lists[..2]) {
        for &number in *numbers {
            ensure!(
                op,
                number >= 0 || number == DYNAMIC,
                "expected {name}s to be non-negative, but got {number}"
            );
        }
    }
    Ok(())
}

pub(super) fn verify_reinterpret_cast(op: ReinterpretCastOp<'_>) -> Result {
    let result = ranked(op.result());
    let (offsets, sizes, strides) = (op.static_offsets(), op.static_sizes(), op.static_strides());
    verify_lists(
        *op,
        [offsets, sizes, strides],
        [1, result.shape.len(), result.shape.len()],
    )?;
    verify_same_storage(*op, "source")?;
    let layout = result
        .strides_and_offset()
        .expect("the result is a strided memref");
    let lists = [
        ("size", sizes, &result.shape[..]),
        ("offset", offsets, &[layout.offset]),
        ("stride", strides, &layout.strides),
    ];
    for (name, given, typed) in lists {
        let Some(dim) =
            (0..given.len()).find(|dim| typed[*dim] != DYNAMIC && typed[*dim] != given[*dim])
        else {
            continue;
        };
        let given = if given[dim] == DYNAMIC {
            "dynamic".to_owned()
        } else {
            given[dim].to_string()
        };
        let place = if name == "offset" {
            String::new()
        } else {
            format!(" in dim = {dim}")
        };
        let typed = typed[dim];
        return Err(op.error(format_args!(
            "expected result type with {name} = {given} instead of {typed}{place}"
        )));
    }
    Ok(())
}

pub(super) fn verify_subview(op: SubViewOp<'_>) -> Result {
    let (source, result) = (ranked(op.source()), ranked(op.result()));
    let (offsets, sizes, strides) = (op.static_offsets(), op.static_sizes(), op.static_strides());
    verify_lists(*op, [offsets, sizes, strides], [source.shape.len(); 3])?;
    verify_same_space(*op, "subview")?;
    let Some(whole) = sliced(source, offsets, sizes, strides) else {
        return Err(op.error(format_args!(
            "base type '{}' is not strided",
            op.source().ty()
        )));
    };
    let found = op.result().ty();
    if found != whole {
        let mismatch = |part: &str| {
            Err(op.error(format_args!(
                "expected result type to be '{whole}' or a rank-reduced version. (mismatch of result {part}), \
                 but got '{found}'"
            )))
        };
        ensure!(
            op,
            result.shape.len() <= sizes.len(),
            "expected result rank to be smaller or equal to the source rank, but got '{found}'"
        );
        if !lacks_only_ones(&result.shape, sizes) {
            return mismatch("sizes");
        }
        let element = source.element;
        ensure!(
            op,
            result.element == element,
            "expected result element type to be '{element}', but got '{found}'"
        );
        let layouts = whole
            .as_memref()
            .and_then(MemRefType::strides_and_offset)
            .zip(result.strides_and_offset());
        if !layouts.is_some_and(|(whole, reduced)| is_reduced_layout(&reduced, &whole, sizes)) {
            return mismatch("layout");
        }
    }
    verify_in_bounds(op)
}

/// Whether `reduced` is `whole` with some ones left out.
fn lacks_only_ones(reduced: &[i64], whole: &[i64]) -> bool {
    let mut kept = reduced.iter().peekable();
    whole
        .iter()
        .all(|size| kept.next_if_eq(&size).is_some() || *size == 1)
        && kept.next().is_none()
}

/// Whether `reduced` is `whole` without the strides of some dimensions of size one.
fn is_reduced_layout(reduced: &StridedLayout, whole: &StridedLayout, sizes: &[i64]) -> bool {
    // Sizes do not tell which of several such dimensions is gone. It is one whose stride is missed.
    let mut missed = HashMap::<i64, isize>::default();
    for (strides, weight) in [(&whole.strides, 1), (&reduced.strides, -1)] {
        strides
            .iter()
            .for_each(|stride| *missed.entry(*stride).or_default() += weight);
    }
    let mut kept = SmallVec::<[i64; 4]>::new();
    for (&stride, &size) in whole.strides.iter().zip(sizes) {
        match missed.get_mut(&stride) {
            Some(count) if size == 1 && *count > 0 => *count -= 1,
            _ => kept.push(stride),
        }
    }
    reduced.offset == whole.offset && kept[..] == reduced.strides[..]
}

fn verify_in_bounds(op: SubViewOp<'_>) -> Result {
    for (dim, &bound) in ranked(op.source()).shape.iter().enumerate() {
        let [offset, size, stride] =
            [op.static_offsets(), op.static_sizes(), op.static_strides()].map(|list| list[dim]);
        if bound == DYNAMIC || offset == DYNAMIC {
            continue;
        }
        ensure!(
            op,
            offset < bound,
            "offset {dim} is out-of-bounds: {offset} >= {bound}"
        );
        if size != DYNAMIC && stride != DYNAMIC {
            let last = i128::from(offset) + i128::from(size - 1) * i128::from(stride);
            ensure!(
                op,
                last < bound.into(),
                "slice along dimension {dim} runs out-of-bounds: {last} >= {bound}"
            );
        }
    }
    Ok(())
}
