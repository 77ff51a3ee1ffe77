//! `cf.switch`, whose cases each have operands of their own.

use std::ops::Range;

use implir_ir::prelude::*;
use smallvec::SmallVec;

use super::SwitchOp;

impl SwitchOp<'_> {
    /// Builds a switch on `flag`. Each case has a number, a block and the block's arguments.
    pub fn with_cases(
        b: &mut Builder<'_>,
        flag: ValueId,
        default: (BlockId, &[ValueId]),
        cases: &[(i64, BlockId, &[ValueId])],
    ) -> OpId {
        let mut state = b.state(SwitchOp::DEF);
        state.operands.push(flag);
        state.operands.extend_from_slice(default.1);
        state
            .operands
            .extend(cases.iter().flat_map(|case| case.2).copied());
        state.successors.push(default.0);
        state.successors.extend(cases.iter().map(|case| case.1));
        let cases: Vec<(i64, i32)> = cases
            .iter()
            .map(|case| (case.0, case.2.len() as i32))
            .collect();
        describe_cases(&mut state, b.ty(flag), default.1.len(), &cases);
        b.create(state)
    }

    fn case_range(self, case: usize) -> Range<usize> {
        let mut sizes = self
            .case_operand_segments()
            .iter()
            .map(|size| *size.max(&0) as usize);
        let start = sizes.by_ref().take(case).sum();
        start..start + sizes.next().unwrap_or(0)
    }

    /// The number of each case.
    pub fn case_numbers(self) -> impl Iterator<Item = ApInt> {
        self.case_values()
            .and_then(|values| values.as_dense()?.ints())
            .into_iter()
            .flatten()
    }
}

/// Sets the attributes of a switch from the number and the operand count of each case.
fn describe_cases(state: &mut OpState, flag: Type, default_operands: usize, cases: &[(i64, i32)]) {
    let sizes: Vec<i32> = cases.iter().map(|case| case.1).collect();
    if !cases.is_empty() {
        let ty = Type::vector(&[cases.len() as i64], flag);
        state.set_attr(
            "case_values",
            Attr::dense_i64(ty, cases.iter().map(|case| case.0)),
        );
    }
    state.set_attr("case_operand_segments", Attr::i32_array(&sizes));
    state.set_operand_segments(&[1, default_operands as i32, sizes.iter().sum()]);
}

impl<'a> BranchOpInterfaceImpl<'a> for SwitchOp<'a> {
    fn successor_operands(self, index: usize) -> Values<'a> {
        match index.checked_sub(1) {
            None => self.default_operands(),
            Some(_) if self.case_operands().is_empty() => self.case_operands(),
            Some(case) => self.case_operands().slice(self.case_range(case)),
        }
    }

    fn set_successor_operands(ir: &mut Ir, op: OpId, index: usize, values: &[ValueId]) {
        let Some(case) = index.checked_sub(1) else {
            return ir.set_operand_field(op, 1, values);
        };
        let switch = ir.op(op).cast::<SwitchOp>().expect("the op is a switch");
        let mut operands: Vec<ValueId> = switch.case_operands().ids().collect();
        operands.splice(switch.case_range(case), values.iter().copied());
        let mut sizes = switch.case_operand_segments().to_vec();
        sizes[case] = values.len() as i32;
        ir.set_attr(op, "case_operand_segments", Attr::i32_array(&sizes));
        ir.set_operand_field(op, 2, &operands);
    }

    fn all_successor_operands(self) -> SmallVec<[Values<'a>; 2]> {
        let mut rest = self.case_operands();
        let cases = self.case_operand_segments().iter().map(|size| {
            let (all, size) = (rest, *size.max(&0) as usize);
            rest = all.slice(size..);
            all.slice(..size)
        });
        std::iter::once(self.default_operands())
            .chain(cases)
            .collect()
    }

    fn set_all_successor_operands(ir: &mut Ir, op: OpId, values: &[ValueList]) {
        let sizes: Vec<i32> = values[1..].iter().map(|case| case.len() as i32).collect();
        let operands: Vec<ValueId> = values[1..].iter().flatten().copied().collect();
        ir.set_attr(op, "case_operand_segments", Attr::i32_array(&sizes));
        ir.set_operand_field(op, 1, &values[0]);
        ir.set_operand_field(op, 2, &operands);
    }

    fn decided_successor(self, constants: &[Option<Attr>]) -> Option<usize> {
        if self.case_destinations().is_empty() {
            return Some(0);
        }
        let flag = constants.first().copied()??.as_int()?;
        Some(
            self.case_numbers()
                .position(|number| number == *flag)
                .map_or(0, |case| case + 1),
        )
    }
}

/// Reads `^block(%a : type)`, and returns the number of operands.
fn parse_edge(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result<usize> {
    p.expect(":")?;
    state.successors.push(p.successor()?);
    if !p.eat("(") {
        return Ok(0);
    }
    let operands = p.operands()?;
    p.expect(":")?;
    let types = p.types()?;
    p.expect(")")?;
    p.add_operands(state, &operands, &types)?;
    Ok(operands.len())
}

pub(super) fn parse_switch(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let flag = p.operand()?;
    let at = p.offset();
    let ty = p.colon_type()?;
    if !ty.is_integer() {
        return Err(p.error_at(
            at,
            format_args!("'cf.switch' op operand #0 must be integer, but got '{ty}'"),
        ));
    }
    p.add_operands_of(state, &[flag], ty)?;
    p.expect(",")?;
    p.expect("[")?;
    p.expect_keyword("default")?;
    let default_operands = parse_edge(p, state)?;
    let mut cases = Vec::new();
    while p.eat(",") {
        cases.push((p.integer()?, parse_edge(p, state)? as i32));
    }
    p.expect("]")?;
    describe_cases(state, ty, default_operands, &cases);
    p.attr_dict(state)
}

fn print_edge(p: &mut OpPrinter<'_>, block: Block<'_>, operands: Values<'_>) {
    p.text(": ");
    p.successor(block);
    if !operands.is_empty() {
        p.text("(");
        p.values(operands);
        p.text(" : ");
        p.types(operands.types());
        p.text(")");
    }
}

pub(super) fn print_switch(p: &mut OpPrinter<'_>, op: SwitchOp<'_>) {
    p.text(" ");
    p.value(op.flag());
    p.text(" : ");
    p.ty(op.flag().ty());
    p.text(", [");
    p.newline();
    p.text("  default");
    print_edge(p, op.default_destination(), op.default_operands());
    let mut operands = op.case_operands();
    let cases = op.case_numbers().zip(op.case_destinations().iter());
    for ((number, block), size) in cases.zip(op.case_operand_segments()) {
        p.text(",");
        p.newline();
        p.text("  ");
        // MLIR writes the number unsigned, even where it then cannot read it back.
        match number
            .to_u64()
            .and_then(|n| i64::try_from(n).ok())
            .or(number.to_i64())
        {
            Some(number) => p.integer(number),
            None => p.text(&number.unsigned().to_string()),
        }
        print_edge(p, block, operands.slice(..*size as usize));
        operands = operands.slice(*size as usize..);
    }
    if op.case_values().is_some() {
        p.newline();
    }
    p.text("]");
    p.attr_dict(
        op,
        &[
            "case_values",
            "case_operand_segments",
            "operandSegmentSizes",
        ],
    );
}

pub(super) fn verify_switch(op: SwitchOp<'_>) -> Result {
    let (sizes, cases) = (op.case_operand_segments(), op.case_destinations().len());
    let total: i64 = sizes.iter().map(|size| i64::from(*size)).sum();
    if sizes.iter().any(|size| *size < 0)
        || total != op.case_operands().len() as i64
        || sizes.len() != cases
    {
        return Err(op.error(
            "attribute 'case_operand_segments' does not match the cases and their operands",
        ));
    }
    let values = op.case_values().map(|values| {
        let dense = values.as_dense().filter(|dense| dense.ints().is_some());
        dense.ok_or_else(|| {
            op.error(
                "attribute 'case_values' failed to satisfy constraint: integer elements attribute",
            )
        })
    });
    let values = values.transpose()?;
    let (flag, count) = (op.flag().ty(), values.map_or(0, |values| values.len()));
    match values.map(|values| values.ty().element_or_self()) {
        Some(ty) if ty != flag => Err(op.error(format_args!(
            "'flag' type ('{flag}') should match case value type ('{ty}')"
        ))),
        _ if count != cases => Err(op.error(format_args!(
            "number of case values ({count}) should match number of case destinations ({cases})"
        ))),
        _ => Ok(()),
    }
}
