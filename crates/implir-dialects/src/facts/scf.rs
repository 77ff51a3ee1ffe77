//! The facts of `scf`. The range of `scf.for` comes from its being a counted loop.

use implir_ir::prelude::*;

use super::branches::{Switch, arm, set_flag};
use crate::index_list::index_items;
use crate::scf::{ConditionOp, ForallOp, IfOp, IndexSwitchOp, ParallelOp, WhileOp};

impl<'a> RegionFactsImpl<'a> for IfOp<'a> {
    fn region_facts(self, index: usize) -> Vec<Fact<'a>> {
        arm(self.condition().into(), index)
    }
}

/// What the last test of a loop tells those who receive its values, in the body or after it.
fn tested<'a>(op: WhileOp<'a>, receivers: Values<'a>, has_ended: bool) -> Vec<Fact<'a>> {
    let Some(test) = op
        .before()
        .entry()
        .and_then(|block| block.last()?.cast::<ConditionOp>())
    else {
        return Vec::new();
    };
    let mut facts = arm(test.condition().into(), has_ended.into());
    facts.extend(Fact::bindings(receivers, test.args()));
    facts
}

impl<'a> RegionFactsImpl<'a> for WhileOp<'a> {
    fn region_facts(self, index: usize) -> Vec<Fact<'a>> {
        if index == 0 {
            Vec::new()
        } else {
            tested(self, self.after().arguments(), false)
        }
    }
}

impl<'a> ExitFactsImpl<'a> for WhileOp<'a> {
    fn exit_facts(self) -> Vec<Fact<'a>> {
        tested(self, self.results(), true)
    }
}

fn counts<'a>(
    op: Op<'a>,
    [lower, upper, step]: [impl Iterator<Item = LoopBound<'a>>; 3],
) -> Vec<Fact<'a>> {
    let term = |bound: LoopBound<'a>| bound.term(Type::INDEX);
    let axes = op
        .region(0)
        .arguments()
        .iter()
        .zip(lower.zip(upper).zip(step));
    axes.map(|(counter, ((lower, upper), step))| {
        Fact::count(counter, term(lower), term(upper), term(step))
    })
    .collect()
}

impl<'a> RegionFactsImpl<'a> for ParallelOp<'a> {
    fn region_facts(self, _: usize) -> Vec<Fact<'a>> {
        let lists = [self.lower_bound(), self.upper_bound(), self.step()];
        counts(
            *self,
            lists.map(|values| values.iter().map(LoopBound::Value)),
        )
    }
}

impl<'a> RegionFactsImpl<'a> for ForallOp<'a> {
    fn region_facts(self, _: usize) -> Vec<Fact<'a>> {
        let lists = [
            index_items(self.dynamic_lower_bound(), self.static_lower_bound()),
            index_items(self.dynamic_upper_bound(), self.static_upper_bound()),
            index_items(self.dynamic_step(), self.static_step()),
        ];
        counts(*self, lists)
    }
}

impl<'a> Switch<'a> for IndexSwitchOp<'a> {
    fn case_count(self) -> usize {
        self.cases().len()
    }

    fn case(self, index: usize) -> Option<i64> {
        self.cases()
            .get(index)
            .copied()
            .filter(|number| i32::try_from(*number).is_ok())
    }
}

impl<'a> RegionFactsImpl<'a> for IndexSwitchOp<'a> {
    fn region_facts(self, index: usize) -> Vec<Fact<'a>> {
        self.way_facts(index)
    }
}

impl<'a> DecidableImpl<'a> for IndexSwitchOp<'a> {
    fn outcomes(self) -> Vec<Term<'a>> {
        self.ways()
    }

    fn settle(b: &mut Builder<'_>, op: OpId, outcome: usize) {
        let number = b
            .op(op)
            .cast::<IndexSwitchOp>()
            .and_then(|switch| switch.number_for(outcome));
        set_flag(b, op, number);
    }
}
