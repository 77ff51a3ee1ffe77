//! `affine.if`.

use implir_ir::IntegerSet;
use implir_ir::prelude::*;

use super::inputs::{parse_counted_inputs, print_applied};
use super::roles::{self, affine_operands};
use super::{IfOp, map, parse_dictionary};
use crate::structured::{chosen_region, one_of_regions, parse_arms, print_arms, print_results};

impl IfOp<'_> {
    fn set(self) -> &'static IntegerSet {
        self.condition()
            .as_integer_set()
            .expect("the attribute is an integer set")
    }

    /// The position of the region that runs, if the operands that `input` knows decide it.
    fn arm_for(self, input: impl Fn(usize) -> Option<i64> + Copy) -> Option<usize> {
        let mut outcomes = self.set().constraints.iter().map(|constraint| {
            let value = map::evaluate(constraint.expr, self.set().dims, input)?;
            Some(value == 0 || value > 0 && !constraint.is_equality)
        });
        match outcomes.clone().any(|holds| holds == Some(false)) {
            true => Some(1),
            false => outcomes.all(|holds| holds.is_some()).then_some(0),
        }
    }
}

affine_operands!(IfOp: |op| roles::of_inputs(op.operands(), op.set().dims));

impl<'a> RegionBranchOpInterfaceImpl<'a> for IfOp<'a> {
    fn targets(self, from: Option<Region<'a>>) -> RegionTargets<'a> {
        one_of_regions(*self, from)
    }

    fn decided_target(
        self,
        from: Option<Region<'a>>,
        constants: &[Option<Attr>],
    ) -> Option<RegionTarget<'a>> {
        chosen_region(*self, from, || {
            self.arm_for(|at| (*constants.get(at)?)?.as_i64())
        })
    }
}

pub(super) fn parse_if(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let (at, condition) = (p.offset(), p.attr()?);
    let set = condition
        .as_integer_set()
        .ok_or_else(|| p.error_at(at, "invalid kind of attribute specified"))?;
    parse_counted_inputs(p, state, "integer set", [set.dims, set.symbols])?;
    state.results = p.optional_arrow_types()?;
    parse_arms(p, state)?;
    parse_dictionary(p, state)?;
    state.set_attr("condition", condition);
    Ok(())
}

pub(super) fn print_if(p: &mut OpPrinter<'_>, op: IfOp<'_>) {
    p.text(" ");
    print_applied(p, op.condition(), op.set().dims, op.operands());
    print_results(p, op.results());
    print_arms(p, op.then_region(), op.else_region());
    p.attr_dict(op, &["condition"]);
}

pub(super) fn verify_if(op: IfOp<'_>) -> Result {
    if op.set().input_count() != op.operands().len() {
        return Err(op.error(
            "operand count and condition integer set dimension and symbol count must match",
        ));
    }
    Ok(())
}

/// Replaces a condition that constants decide with the region that runs.
pub(super) fn take_decided_arm(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(branch) = b.op(op).cast::<IfOp>() else {
        return false;
    };
    let Some(arm) = branch.arm_for(|at| branch.operands().get(at)?.constant_i64()) else {
        return false;
    };
    match branch
        .region(arm)
        .entry()
        .map(|block| (block.id(), block.may_replace_parent()))
    {
        Some((_, false)) => return false,
        Some((block, true)) => b.replace_parent(block, &[]),
        None => b.erase_op(op),
    }
    true
}
