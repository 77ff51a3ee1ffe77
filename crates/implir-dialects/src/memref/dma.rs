//! Copies that run in the background.

use implir_ir::prelude::*;

use super::access::print_element;
use super::layout::ranked;
use super::{DmaStartOp, DmaWaitOp};

/// The operands of `memref.dma_start`, which only the ranks of its memrefs tell apart.
struct Transfer<'a> {
    /// The source, the destination and the tag, each with its indices.
    elements: [(Value<'a>, Values<'a>); 3],
    count: Value<'a>,
    stride: Values<'a>,
}

fn are_indices(values: Values<'_>) -> bool {
    values.types().all(Type::is_index)
}

impl<'a> Transfer<'a> {
    fn of(op: DmaStartOp<'a>) -> Result<Self> {
        let all = op.arguments();
        // Three memrefs and the count, and then the indices of each memref that has been seen.
        let mut least = 4;
        ensure!(op, all.len() >= least, "expected at least {least} operands");
        let mut element = |at: usize, role: &str| {
            let memref = op.operand(at);
            let Some(rank) = memref.ty().as_memref().map(|ty| ty.shape.len()) else {
                return Err(op.error(format_args!("expected {role} to be of memref type")));
            };
            least += rank;
            ensure!(op, all.len() >= least, "expected at least {least} operands");
            let end = at + 1 + rank;
            let indices = all.slice(at + 1..end);
            ensure!(
                op,
                are_indices(indices),
                "expected {role} indices to be of index type"
            );
            Ok(((memref, indices), end))
        };
        let (source, at) = element(0, "source")?;
        let (destination, at) = element(at, "destination")?;
        let count = op.operand(at);
        ensure!(
            op,
            count.ty().is_index(),
            "expected num elements to be of index type"
        );
        let (tag, at) = element(at + 1, "tag")?;
        let stride = all.slice(at..);
        ensure!(
            op,
            matches!(stride.len(), 0 | 2),
            "incorrect number of operands"
        );
        ensure!(
            op,
            are_indices(stride),
            "expected stride and num elements per stride to be of type index"
        );
        Ok(Transfer {
            elements: [source, destination, tag],
            count,
            stride,
        })
    }
}

pub(super) fn verify_start(op: DmaStartOp<'_>) -> Result {
    Transfer::of(op).map(drop)
}

pub(super) fn parse_start(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let element =
        |p: &mut OpParser<'_, '_>| -> Result<_> { Ok((p.operand()?, p.operands_in("[", "]")?)) };
    let source = element(p)?;
    p.expect(",")?;
    let mut destination = element(p)?;
    p.expect(",")?;
    destination.1.push(p.operand()?);
    p.expect(",")?;
    let mut tag = element(p)?;
    if p.eat(",") {
        let at = p.offset();
        let stride = p.operands()?;
        if stride.len() != 2 {
            return Err(p.error_at(at, "expected two stride related operands"));
        }
        tag.1.extend(stride);
    }
    p.attr_dict(state)?;
    p.expect(":")?;
    let at = p.offset();
    let types = p.types()?;
    if types.len() != 3 {
        return Err(p.error_at(at, "fewer/more types expected"));
    }
    for ((memref, indices), ty) in [source, destination, tag].into_iter().zip(types) {
        p.add_operands_of(state, &[memref], ty)?;
        p.add_operands_of(state, &indices, Type::INDEX)?;
    }
    Ok(())
}

pub(super) fn print_start(p: &mut OpPrinter<'_>, op: DmaStartOp<'_>) {
    let Ok(Transfer {
        elements,
        count,
        stride,
    }) = Transfer::of(op)
    else {
        return;
    };
    let [source, destination, tag] = elements;
    p.text(" ");
    p.comma_separated([source, destination], |p, (memref, indices)| {
        print_element(p, memref, indices)
    });
    p.text(", ");
    p.value(count);
    p.text(", ");
    print_element(p, tag.0, tag.1);
    if !stride.is_empty() {
        p.text(", ");
        p.values(stride);
    }
    p.attr_dict(op, &[]);
    p.text(" : ");
    p.types(elements.map(|(memref, _)| memref.ty()));
}

pub(super) fn verify_wait(op: DmaWaitOp<'_>) -> Result {
    let (found, wanted) = (op.tag_indices().len(), ranked(op.tag_mem_ref()).shape.len());
    ensure!(
        op,
        found == wanted,
        "expected tagIndices to have the same number of elements as the tagMemRef rank, \
         expected {wanted}, but got {found}"
    );
    Ok(())
}
