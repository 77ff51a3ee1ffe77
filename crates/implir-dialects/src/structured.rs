//! The syntax and control flow that the loops and conditions of `scf` and `affine` share.

use implir_ir::Argument;
use implir_ir::prelude::*;
use smallvec::{SmallVec, smallvec};

pub(crate) type Arguments = SmallVec<[Argument; 4]>;

/// Reads a region that gets the op's implicit terminator even if it is written empty.
pub(crate) fn parse_body(
    p: &mut OpParser<'_, '_>,
    state: &mut OpState,
    arguments: &[Argument],
) -> Result {
    let region = p.region(arguments)?;
    p.ensure_terminator(region);
    state.regions.push(region);
    Ok(())
}

/// Writes a region, with its terminator only if the op has results.
pub(crate) fn print_body(p: &mut OpPrinter<'_>, region: Region<'_>) {
    let terminators = !region.parent_op().results().is_empty();
    p.region_as(
        region,
        RegionStyle {
            terminators,
            ..RegionStyle::BARE
        },
    );
}

/// Reads `{ ... }`, and then `else { ... }` if it comes next.
pub(crate) fn parse_arms(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    parse_body(p, state, &[])?;
    if p.eat_keyword("else") {
        return parse_body(p, state, &[]);
    }
    state.regions.push(p.empty_region());
    Ok(())
}

pub(crate) fn print_arms(p: &mut OpPrinter<'_>, then: Region<'_>, otherwise: Region<'_>) {
    p.text(" ");
    print_body(p, then);
    if !otherwise.is_empty() {
        p.text(" else ");
        print_body(p, otherwise);
    }
}

/// Reads `keyword(%a = %x) -> (types)` if it comes next. Sets the result types.
pub(crate) fn parse_carried(
    p: &mut OpParser<'_, '_>,
    state: &mut OpState,
    keyword: &str,
) -> Result<(Arguments, OperandList)> {
    if !p.eat_keyword(keyword) {
        return Ok(Default::default());
    }
    let (mut arguments, operands) = p.assignments()?;
    state.results = p.optional_arrow_types()?;
    if arguments.len() != state.results.len() {
        return Err(Diagnostic::error(
            state.loc,
            "mismatch in number of loop-carried values and defined values",
        ));
    }
    for (argument, ty) in arguments.iter_mut().zip(&state.results) {
        argument.ty = *ty;
    }
    Ok((arguments, operands))
}

pub(crate) fn print_carried(
    p: &mut OpPrinter<'_>,
    keyword: &str,
    arguments: Values<'_>,
    operands: Values<'_>,
) {
    if !operands.is_empty() {
        p.text(keyword);
        p.assignments(arguments, operands);
        print_bracketed_results(p, operands);
    }
}

pub(crate) fn print_bracketed_results(p: &mut OpPrinter<'_>, results: Values<'_>) {
    if !results.is_empty() {
        p.text(" -> (");
        p.types(results.types());
        p.text(")");
    }
}

pub(crate) fn print_results(p: &mut OpPrinter<'_>, results: Values<'_>) {
    if !results.is_empty() {
        p.text(" -> ");
        p.result_types(results.types());
    }
}

pub(crate) fn print_list(p: &mut OpPrinter<'_>, opening: &str, values: Values<'_>) {
    p.text(opening);
    p.values(values);
    p.text(")");
}

pub(crate) fn parse_counters(p: &mut OpParser<'_, '_>) -> Result<Arguments> {
    let mut counters = Arguments::new();
    p.parenthesized(|p| {
        p.argument_of(Type::INDEX)
            .map(|counter| counters.push(counter))
    })?;
    Ok(counters)
}

/// For an op that runs one of its regions once. An empty region stands for doing nothing.
pub(crate) fn one_of_regions<'a>(op: Op<'a>, from: Option<Region<'a>>) -> RegionTargets<'a> {
    let target = |region: Region<'a>| {
        if region.is_empty() {
            RegionTarget::leave(op)
        } else {
            RegionTarget::enter(region)
        }
    };
    match from {
        Some(_) => smallvec![RegionTarget::leave(op)],
        None => op.regions().iter().map(target).collect(),
    }
}

/// For such an op, where control goes if `choose` knows the position of the region that runs.
pub(crate) fn chosen_region<'a>(
    op: Op<'a>,
    from: Option<Region<'a>>,
    choose: impl FnOnce() -> Option<usize>,
) -> Option<RegionTarget<'a>> {
    let edge = if from.is_none() { choose()? } else { 0 };
    Some(one_of_regions(op, from)[edge])
}

/// For a loop that hands what its body yields to the arguments `carried`, or to its results.
pub(crate) fn loop_targets<'a>(op: Op<'a>, carried: Values<'a>) -> RegionTargets<'a> {
    let again = RegionTarget {
        region: Some(op.region(0)),
        inputs: carried,
    };
    smallvec![again, RegionTarget::leave(op)]
}

/// Makes the ops directly in the first block use `true` for `condition`, and those in the second `false`.
pub(crate) fn assume_condition(
    b: &mut Builder<'_>,
    condition: ValueId,
    blocks: [Option<BlockId>; 2],
) -> bool {
    if b.value(condition).has_one_use() || b.value(condition).constant().is_some() {
        return false;
    }
    let mut changed = false;
    for (block, truth) in blocks.into_iter().zip([true, false]) {
        let mut uses = Vec::new();
        for user in block.into_iter().flat_map(|block| b.block(block).ops()) {
            let operands = user.operands().ids().enumerate();
            uses.extend(
                operands
                    .filter(|(_, operand)| *operand == condition)
                    .map(|(index, _)| (user.id(), index)),
            );
        }
        if !uses.is_empty()
            && let Some(constant) = b.constant(None, Attr::bool(truth), Type::I1)
        {
            uses.into_iter()
                .for_each(|(user, index)| b.set_operand(user, index, constant));
            changed = true;
        }
    }
    changed
}
