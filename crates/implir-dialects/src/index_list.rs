//! Lists that mix numbers and values, such as `[%i, 4]`.
//!
//! They are stored as a dense array in which [`DYNAMIC`] marks the place of each operand.

use implir_ir::prelude::*;

/// Reads `[...]`, for `custom<DynamicIndexList>($values, $numbers)`.
pub fn parse_dynamic_index_list(p: &mut OpParser<'_, '_>) -> Result<(OperandList, Attr)> {
    parse_index_list_in(p, "[", "]")
}

/// Writes what [`parse_dynamic_index_list`] reads.
pub fn print_dynamic_index_list(
    p: &mut OpPrinter<'_>,
    _: Op<'_>,
    values: Values<'_>,
    numbers: Attr,
) {
    p.text("[");
    print_index_items(p, values, numbers.as_i64_array().unwrap_or_default());
    p.text("]");
}

/// Reads a list between other brackets.
pub fn parse_index_list_in(
    p: &mut OpParser<'_, '_>,
    open: &str,
    close: &str,
) -> Result<(OperandList, Attr)> {
    let (mut values, mut numbers) = (OperandList::new(), Vec::new());
    p.expect(open)?;
    let mut more = !p.at(close);
    while more {
        if p.at_operand() {
            values.push(p.operand()?);
            numbers.push(DYNAMIC);
        } else {
            let number = p.optional_integer()?;
            numbers.push(number.ok_or_else(|| p.error("expected SSA value or integer"))?);
        }
        more = p.eat(",");
    }
    p.expect(close)?;
    Ok((values, Attr::i64_array(&numbers)))
}

/// Writes the items of a list, without brackets.
pub fn print_index_items(p: &mut OpPrinter<'_>, values: Values<'_>, numbers: &[i64]) {
    p.comma_separated(index_items(values, numbers), |p, item| match item {
        LoopBound::Constant(number) => p.integer(number),
        LoopBound::Value(value) => p.value(value),
    });
}

/// The items of a list, each a number or a value.
pub fn index_items<'a>(values: Values<'a>, numbers: &[i64]) -> impl Iterator<Item = LoopBound<'a>> {
    let mut values = values.iter();
    numbers.iter().map(move |&number| {
        let value = if number == DYNAMIC {
            values.next()
        } else {
            None
        };
        value.map_or(LoopBound::Constant(number), LoopBound::Value)
    })
}

/// Checks that a list has `wanted` items, and a value for each dynamic one.
pub fn verify_index_list(
    op: Op<'_>,
    name: &str,
    wanted: usize,
    values: Values<'_>,
    numbers: &[i64],
) -> Result {
    let dynamic = numbers.iter().filter(|number| **number == DYNAMIC).count();
    if numbers.len() != wanted {
        Err(op.error(format_args!(
            "expected {wanted} {name} values, got {}",
            numbers.len()
        )))
    } else if values.len() != dynamic {
        Err(op.error(format_args!("expected {dynamic} dynamic {name} values")))
    } else {
        Ok(())
    }
}
