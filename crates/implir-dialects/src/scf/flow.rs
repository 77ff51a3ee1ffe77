//! How control and values flow through the ops.

use implir_ir::prelude::*;
use smallvec::smallvec;

use super::{
    ConditionOp, ExecuteRegionOp, ForOp, ForallOp, IfOp, IndexSwitchOp, ParallelOp, WhileOp,
};
use crate::structured::{chosen_region, loop_targets, one_of_regions};

/// For a loop whose terminator combines the results, so that no edge forwards a value.
fn parallel_targets(op: Op<'_>) -> RegionTargets<'_> {
    let inputs = op.results().slice(..0);
    [Some(op.region(0)), None]
        .into_iter()
        .map(|region| RegionTarget { region, inputs })
        .collect()
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for IfOp<'a> {
    fn targets(self, from: Option<Region<'a>>) -> RegionTargets<'a> {
        one_of_regions(*self, from)
    }

    fn decided_target(
        self,
        from: Option<Region<'a>>,
        constants: &[Option<Attr>],
    ) -> Option<RegionTarget<'a>> {
        chosen_region(*self, from, || Some(usize::from(!constants[0]?.as_bool()?)))
    }
}

impl IndexSwitchOp<'_> {
    /// The position of the region that runs for this index.
    pub(super) fn region_for(self, number: i64) -> usize {
        let case = self.cases().iter().position(|case| *case == number);
        case.map_or(0, |case| case + 1)
    }
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for IndexSwitchOp<'a> {
    fn targets(self, from: Option<Region<'a>>) -> RegionTargets<'a> {
        one_of_regions(*self, from)
    }

    fn decided_target(
        self,
        from: Option<Region<'a>>,
        constants: &[Option<Attr>],
    ) -> Option<RegionTarget<'a>> {
        chosen_region(*self, from, || {
            Some(self.region_for(constants[0]?.as_i64()?))
        })
    }
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for ExecuteRegionOp<'a> {
    fn targets(self, from: Option<Region<'a>>) -> RegionTargets<'a> {
        one_of_regions(*self, from)
    }
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for ForOp<'a> {
    fn targets(self, _: Option<Region<'a>>) -> RegionTargets<'a> {
        loop_targets(*self, self.carried())
    }

    fn entry_operands(self) -> Values<'a> {
        self.init_args()
    }
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for WhileOp<'a> {
    fn targets(self, from: Option<Region<'a>>) -> RegionTargets<'a> {
        if from == Some(self.before()) {
            smallvec![RegionTarget::leave(self), RegionTarget::enter(self.after())]
        } else {
            smallvec![RegionTarget::enter(self.before())]
        }
    }

    fn decided_target(
        self,
        from: Option<Region<'a>>,
        constants: &[Option<Attr>],
    ) -> Option<RegionTarget<'a>> {
        let edge = match from == Some(self.before()) {
            true => usize::from(constants[0]?.as_bool()?),
            false => 0,
        };
        Some(self.targets(from)[edge])
    }

    fn entry_operands(self) -> Values<'a> {
        self.inits()
    }
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for ParallelOp<'a> {
    fn targets(self, _: Option<Region<'a>>) -> RegionTargets<'a> {
        parallel_targets(*self)
    }
}

impl<'a> RegionBranchOpInterfaceImpl<'a> for ForallOp<'a> {
    fn targets(self, _: Option<Region<'a>>) -> RegionTargets<'a> {
        parallel_targets(*self)
    }
}

impl<'a> RegionBranchTerminatorOpInterfaceImpl<'a> for ConditionOp<'a> {
    fn forwarded(self) -> Values<'a> {
        self.args()
    }
}

impl<'a> LoopLikeOpInterfaceImpl<'a> for ForOp<'a> {
    fn counted(self) -> Option<CountedLoop<'a>> {
        Some(CountedLoop {
            body: self.body(),
            induction: Some(self.induction()),
            lower: LoopBound::Value(self.lower_bound()),
            upper: LoopBound::Value(self.upper_bound()),
            step: LoopBound::Value(self.step()),
            unsigned: self.unsigned_cmp(),
            carried: self.carried(),
            initial: self.init_args(),
        })
    }

    fn regroup(
        b: &mut Builder<'_>,
        op: OpId,
        factor: u64,
        rest: Option<OpId>,
    ) -> Option<ValueList> {
        super::regroup::regroup(b, op, factor, rest)
    }
}

impl<'a> LoopLikeOpInterfaceImpl<'a> for WhileOp<'a> {}

impl<'a> LoopLikeOpInterfaceImpl<'a> for ParallelOp<'a> {}

impl<'a> LoopLikeOpInterfaceImpl<'a> for ForallOp<'a> {}

impl<'a> ConditionallySpeculatableImpl<'a> for ForOp<'a> {
    /// With any other step the count might wrap past the bound, and the loop never end.
    fn may_speculate(self) -> bool {
        self.step().constant_i64() == Some(1)
    }
}
