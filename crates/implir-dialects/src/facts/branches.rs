//! The facts of `cf`, and what its switch shares with that of `scf`.

use implir_ir::HashSet;
use implir_ir::prelude::*;

use crate::cf::{AssertOp, CondBranchOp, SwitchOp};

/// That the way at `index` is taken, of two of which the first is for a true `condition`.
pub(super) fn arm<'a>(condition: Term<'a>, index: usize) -> Vec<Fact<'a>> {
    vec![Fact::Predicate(if index == 0 {
        condition
    } else {
        !condition
    })]
}

/// An op that tests its first operand. Way 0 is the default, and the cases follow.
pub(super) trait Switch<'a>: TypedOp<'a> {
    fn case_count(self) -> usize;

    /// The number of a case, if it means the same on every target.
    fn case(self, index: usize) -> Option<i64>;

    fn matches(self, case: usize) -> Option<Term<'a>> {
        let flag = self.operand(0);
        Some(Term::from(flag).equals(Term::constant(flag.ty(), self.case(case)?)))
    }

    fn way_facts(self, way: usize) -> Vec<Fact<'a>> {
        match way.checked_sub(1) {
            Some(case) => self
                .matches(case)
                .map(Fact::Predicate)
                .into_iter()
                .collect(),
            None => (0..self.case_count())
                .filter_map(|case| Some(Fact::Predicate(!self.matches(case)?)))
                .collect(),
        }
    }

    fn ways(self) -> Vec<Term<'a>> {
        let cases: Option<Vec<_>> = (0..self.case_count())
            .map(|case| self.matches(case))
            .collect();
        let Some(cases) = cases.filter(|_| self.operand(0).constant().is_none()) else {
            return Vec::new();
        };
        std::iter::once(Term::all(cases.iter().map(|case| !case.clone())))
            .chain(cases)
            .collect()
    }

    /// A number for which the op goes `way`.
    fn number_for(self, way: usize) -> Option<i64> {
        way.checked_sub(1).map_or_else(
            || {
                let taken: HashSet<i64> = (0..self.case_count())
                    .filter_map(|case| self.case(case))
                    .collect();
                let width = self.operand(0).ty().constant_width()?;
                let mut numbers = (0..=taken.len() as i64)
                    .filter_map(|number| ApInt::new(width, number).to_i64());
                numbers.find(|number| !taken.contains(number))
            },
            |case| self.case(case),
        )
    }
}

/// Makes `number` the first operand of a switch.
pub(super) fn set_flag(b: &mut Builder<'_>, op: OpId, number: Option<i64>) {
    let ty = b.op(op).operand(0).ty();
    if let Some(flag) = number.and_then(|number| b.constant(None, Attr::int(ty, number), ty)) {
        b.set_operand(op, 0, flag);
    }
}

impl<'a> AssertionImpl<'a> for AssertOp<'a> {}

impl<'a> EdgeFactsImpl<'a> for CondBranchOp<'a> {
    fn edge_facts(self, index: usize) -> Vec<Fact<'a>> {
        arm(self.condition().into(), index)
    }
}

impl<'a> Switch<'a> for SwitchOp<'a> {
    fn case_count(self) -> usize {
        self.case_destinations().len()
    }

    fn case(self, index: usize) -> Option<i64> {
        self.case_values()?
            .as_dense()?
            .get(index)?
            .as_int()?
            .to_i64()
    }
}

impl<'a> EdgeFactsImpl<'a> for SwitchOp<'a> {
    fn edge_facts(self, index: usize) -> Vec<Fact<'a>> {
        self.way_facts(index)
    }
}

impl<'a> DecidableImpl<'a> for SwitchOp<'a> {
    fn outcomes(self) -> Vec<Term<'a>> {
        self.ways()
    }

    fn settle(b: &mut Builder<'_>, op: OpId, outcome: usize) {
        let number = b
            .op(op)
            .cast::<SwitchOp>()
            .and_then(|switch| switch.number_for(outcome));
        set_flag(b, op, number);
    }
}
