//! `affine.delinearize_index` and `affine.linearize_index`.
//!
//! A basis has a size for each digit. That of the first bounds nothing here, and may be left out.

use implir_ir::AffineOp;
use implir_ir::prelude::*;

use super::{DelinearizeIndexOp, LinearizeIndexOp};
use crate::index_list::{index_items, parse_index_list_in, print_index_items};
use crate::numbers::Constants;

pub(super) fn parse_basis(p: &mut OpParser<'_, '_>) -> Result<(OperandList, Attr)> {
    parse_index_list_in(p, "(", ")")
}

pub(super) fn print_basis(p: &mut OpPrinter<'_>, _: Op<'_>, values: Values<'_>, numbers: Attr) {
    p.text("(");
    print_index_items(p, values, numbers.as_i64_array().unwrap_or_default());
    p.text(")");
}

/// MLIR keeps this flag as `unit` when it is set, and as `false` when it is not.
pub(super) fn parse_disjoint(p: &mut OpParser<'_, '_>) -> Result<Attr> {
    Ok(if p.eat_keyword("disjoint") {
        Attr::UNIT
    } else {
        Attr::FALSE
    })
}

pub(super) fn print_disjoint(p: &mut OpPrinter<'_>, _: Op<'_>, disjoint: Attr) {
    p.text(if disjoint == Attr::FALSE {
        ""
    } else {
        " disjoint"
    });
}

fn verify_basis(
    op: Op<'_>,
    digits: usize,
    values: Values<'_>,
    numbers: &[i64],
    rule: &str,
) -> Result {
    if digits != numbers.len() && digits != numbers.len() + 1 {
        Err(op.error(rule))
    } else if numbers.iter().filter(|&&size| size == DYNAMIC).count() != values.len() {
        Err(op.error(
            "mismatch between dynamic and static basis (kDynamic marker but no corresponding \
             dynamic basis entry)",
        ))
    } else {
        Ok(())
    }
}

pub(super) fn verify_split(op: DelinearizeIndexOp<'_>) -> Result {
    let rule = "should return an index for each basis element and up to one extra index";
    verify_basis(
        *op,
        op.results().len(),
        op.dynamic_basis(),
        op.static_basis(),
        rule,
    )?;
    if op
        .static_basis()
        .iter()
        .any(|&size| size < 1 && size != DYNAMIC)
    {
        return Err(op.error("no basis element may be statically non-positive"));
    }
    Ok(())
}

pub(super) fn verify_join(op: LinearizeIndexOp<'_>) -> Result {
    let rule = "should be passed a basis element for each index except possibly the first";
    verify_basis(
        *op,
        op.multi_index().len(),
        op.dynamic_basis(),
        op.static_basis(),
        rule,
    )
}

/// The sizes of all digits but the first, if they are known.
fn inner_sizes(digits: usize, values: Values<'_>, numbers: &[i64]) -> Option<Vec<i64>> {
    let sizes = index_items(values, numbers).skip(usize::from(numbers.len() == digits));
    sizes.map(LoopBound::constant).collect()
}

pub(super) fn fold_split(op: DelinearizeIndexOp<'_>, constants: &Constants) -> Option<Folded> {
    if op.results().len() <= 1 {
        return op.results().get(0).map(|_| op.linear_index().into());
    }
    let (mut rest, mut digits) = (constants[0]?.as_i64()?, Vec::new());
    for size in inner_sizes(op.results().len(), op.dynamic_basis(), op.static_basis())?
        .into_iter()
        .rev()
    {
        digits.push(AffineOp::Mod.apply(rest, size)?);
        rest = AffineOp::FloorDiv.apply(rest, size)?;
    }
    digits.push(rest);
    Some(
        digits
            .into_iter()
            .rev()
            .map(|digit| Attr::int(Type::INDEX, digit))
            .collect(),
    )
}

pub(super) fn fold_join(op: LinearizeIndexOp<'_>, constants: &Constants) -> Option<Folded> {
    let digits = op.multi_index();
    if digits.len() == 1 {
        return digits.get(0).map(Folded::from);
    }
    let sizes = inner_sizes(digits.len(), op.dynamic_basis(), op.static_basis())?;
    let mut steps = constants[..digits.len()]
        .iter()
        .zip([0].into_iter().chain(sizes));
    let sum = steps.try_fold(0_i64, |sum, (digit, size)| {
        sum.checked_mul(size)?.checked_add((*digit)?.as_i64()?)
    })?;
    Some(Attr::int(Type::INDEX, sum).into())
}
