//! The custom forms that no format can express.

use implir_ir::prelude::*;

use super::{ExecuteRegionOp, ForOp, ForallOp, IfOp, InParallelOp, ParallelOp, WhileOp};
use crate::index_list::{parse_index_list_in, print_index_items};
use crate::structured::{
    parse_arms, parse_body, parse_carried, parse_counters, print_arms, print_body,
    print_bracketed_results, print_carried, print_list, print_results,
};

pub(super) fn parse_for(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    if p.eat_keyword("unsigned") {
        state.set_attr("unsignedCmp", Attr::UNIT);
    }
    let mut counter = p.argument_of(Type::INDEX)?;
    p.expect("=")?;
    let lower = p.operand()?;
    p.expect_keyword("to")?;
    let upper = p.operand()?;
    p.expect_keyword("step")?;
    let step = p.operand()?;
    let (mut arguments, initial) = parse_carried(p, state, "iter_args")?;
    if p.eat(":") {
        counter.ty = p.ty()?;
    }
    arguments.insert(0, counter);
    parse_body(p, state, &arguments)?;
    p.add_operands_of(state, &[lower, upper, step], counter.ty)?;
    p.add_operands(state, &initial, &state.results.clone())?;
    p.attr_dict(state)
}

pub(super) fn print_for(p: &mut OpPrinter<'_>, op: ForOp<'_>) {
    p.text(if op.unsigned_cmp() { " unsigned " } else { " " });
    p.value(op.induction());
    for (word, bound) in [" = ", " to ", " step "]
        .into_iter()
        .zip(op.operands().iter())
    {
        p.text(word);
        p.value(bound);
    }
    print_carried(p, " iter_args", op.carried(), op.init_args());
    if !op.induction().ty().is_index() {
        p.text("  : ");
        p.ty(op.induction().ty());
    }
    p.text(" ");
    print_body(p, op.body_region());
    p.attr_dict(op, &["unsignedCmp"]);
}

pub(super) fn parse_parallel(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let counters = parse_counters(p)?;
    p.expect("=")?;
    for keyword in [None, Some("to"), Some("step")] {
        keyword.map_or(Ok(()), |keyword| p.expect_keyword(keyword))?;
        let at = p.offset();
        let bounds = p.operands_in("(", ")")?;
        if bounds.len() != counters.len() {
            return Err(p.error_at(at, format_args!("expected {} operands", counters.len())));
        }
        p.add_operands_of(state, &bounds, Type::INDEX)?;
    }
    let initial = if p.eat_keyword("init") {
        p.operands_in("(", ")")?
    } else {
        OperandList::new()
    };
    state.results = p.optional_arrow_types()?;
    parse_body(p, state, &counters)?;
    let rank = counters.len() as i32;
    state.set_operand_segments(&[rank, rank, rank, initial.len() as i32]);
    p.add_operands(state, &initial, &state.results.clone())?;
    p.attr_dict(state)
}

pub(super) fn print_parallel(p: &mut OpPrinter<'_>, op: ParallelOp<'_>) {
    print_list(p, " (", op.body().arguments());
    print_list(p, " = (", op.lower_bound());
    print_list(p, " to (", op.upper_bound());
    print_list(p, " step (", op.step());
    if !op.init_vals().is_empty() {
        print_list(p, " init (", op.init_vals());
    }
    print_results(p, op.outputs());
    p.text(" ");
    p.region_as(op.body_region(), RegionStyle::WITHOUT_ARGUMENTS);
    p.attr_dict(op, &["operandSegmentSizes"]);
}

const FORALL_BOUNDS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];

pub(super) fn parse_forall(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let mut arguments = parse_counters(p)?;
    let list = |p: &mut OpParser<'_, '_>| parse_index_list_in(p, "(", ")");
    let all = |number: i64| {
        (
            OperandList::new(),
            Attr::i64_array(&vec![number; arguments.len()]),
        )
    };
    let bounds = if p.eat_keyword("in") {
        [all(0), list(p)?, all(1)]
    } else {
        p.expect("=")?;
        let lower = list(p)?;
        p.expect_keyword("to")?;
        let upper = list(p)?;
        p.expect_keyword("step")?;
        [lower, upper, list(p)?]
    };
    let (shared, outputs) = parse_carried(p, state, "shared_outs")?;
    let mut sizes = [outputs.len() as i32; 4];
    for ((name, (values, numbers)), size) in FORALL_BOUNDS.into_iter().zip(bounds).zip(&mut sizes) {
        p.add_operands_of(state, &values, Type::INDEX)?;
        state.set_attr(name, numbers);
        *size = values.len() as i32;
    }
    p.add_operands(state, &outputs, &state.results.clone())?;
    state.set_operand_segments(&sizes);
    arguments.extend(shared);
    parse_body(p, state, &arguments)?;
    p.attr_dict(state)
}

pub(super) fn print_forall(p: &mut OpPrinter<'_>, op: ForallOp<'_>) {
    let (lower, upper, step) = (
        op.static_lower_bound(),
        op.static_upper_bound(),
        op.static_step(),
    );
    let arguments = op.body().arguments();
    print_list(p, " (", arguments.slice(..lower.len()));
    let mut list = |opening: &str, values: Values<'_>, numbers: &[i64]| {
        p.text(opening);
        print_index_items(p, values, numbers);
        p.text(")");
    };
    if lower.iter().all(|number| *number == 0) && step.iter().all(|number| *number == 1) {
        list(" in (", op.dynamic_upper_bound(), upper);
    } else {
        list(" = (", op.dynamic_lower_bound(), lower);
        list(" to (", op.dynamic_upper_bound(), upper);
        list(" step (", op.dynamic_step(), step);
    }
    print_carried(
        p,
        " shared_outs",
        arguments.slice(lower.len()..),
        op.shared_outputs(),
    );
    p.text(" ");
    print_body(p, op.body_region());
    p.attr_dict_where(op, false, |name, _| {
        name != "operandSegmentSizes" && !FORALL_BOUNDS.contains(&name)
    });
}

pub(super) fn parse_in_parallel(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    parse_body(p, state, &[])?;
    p.attr_dict(state)
}

pub(super) fn print_in_parallel(p: &mut OpPrinter<'_>, op: InParallelOp<'_>) {
    p.text(" ");
    p.region(op.body_region());
    p.attr_dict(op, &[]);
}

pub(super) fn parse_while(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let (mut arguments, initial) = if p.at("(") {
        p.assignments()?
    } else {
        Default::default()
    };
    let at = p.offset();
    let signature = p
        .colon_type()?
        .as_function()
        .ok_or_else(|| p.error_at(at, "expected function type"))?;
    if signature.inputs.len() != initial.len() {
        let (wanted, found) = (initial.len(), signature.inputs.len());
        return Err(p.error_at(
            at,
            format_args!(
                "expected as many input types as operands (expected {wanted} got {found})"
            ),
        ));
    }
    state.results.extend_from_slice(&signature.results);
    p.add_operands(state, &initial, &signature.inputs)?;
    for (argument, ty) in arguments.iter_mut().zip(&signature.inputs) {
        argument.ty = *ty;
    }
    state.regions.push(p.region(&arguments)?);
    p.expect_keyword("do")?;
    state.regions.push(p.region(&[])?);
    p.attr_dict_with_keyword(state)
}

pub(super) fn print_while(p: &mut OpPrinter<'_>, op: WhileOp<'_>) {
    if !op.inits().is_empty() {
        p.text(" ");
        p.assignments(op.before().arguments(), op.inits());
    }
    p.text(" : ");
    p.function_type(op.inits().types(), op.outputs().types());
    p.text(" ");
    p.region_as(op.before(), RegionStyle::WITHOUT_ARGUMENTS);
    p.text(" do ");
    p.region(op.after());
    p.attr_dict_with_keyword(op, &[]);
}

pub(super) fn parse_if(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let condition = p.operand()?;
    p.add_operands_of(state, &[condition], Type::I1)?;
    state.results = p.optional_arrow_types()?;
    parse_arms(p, state)?;
    p.attr_dict(state)
}

pub(super) fn print_if(p: &mut OpPrinter<'_>, op: IfOp<'_>) {
    p.text(" ");
    p.value(op.condition());
    print_bracketed_results(p, op.outputs());
    print_arms(p, op.then_region(), op.else_region());
    p.attr_dict(op, &[]);
}

pub(super) fn parse_switch_cases(p: &mut OpParser<'_, '_>) -> Result<(Attr, Vec<RegionId>)> {
    let (mut numbers, mut regions) = (Vec::new(), Vec::new());
    while p.eat_keyword("case") {
        numbers.push(p.integer()?);
        regions.push(p.region(&[])?);
    }
    Ok((Attr::i64_array(&numbers), regions))
}

pub(super) fn print_switch_cases(
    p: &mut OpPrinter<'_>,
    _: Op<'_>,
    numbers: Attr,
    regions: Regions<'_>,
) {
    for (number, region) in numbers
        .as_i64_array()
        .unwrap_or_default()
        .iter()
        .zip(regions.iter())
    {
        p.newline();
        p.text("case ");
        p.integer(*number);
        p.text(" ");
        p.region_as(region, RegionStyle::WITHOUT_ARGUMENTS);
    }
}

pub(super) fn parse_execute_region(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    state.results = p.optional_arrow_types()?;
    if p.eat_keyword("no_inline") {
        state.set_attr("no_inline", Attr::UNIT);
    }
    state.regions.push(p.region(&[])?);
    p.attr_dict(state)
}

pub(super) fn print_execute_region(p: &mut OpPrinter<'_>, op: ExecuteRegionOp<'_>) {
    print_results(p, op.outputs());
    p.text(if op.no_inline() { " no_inline " } else { " " });
    p.region(op.body_region());
    p.attr_dict(op, &["no_inline"]);
}
