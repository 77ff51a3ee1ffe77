//! Builders that also make the regions, and accessors for their arguments.

use implir_ir::prelude::*;

use super::{ExecuteRegionOp, ForOp, IfOp, YieldOp};

/// Gives the region a block, lets `fill` build in it, and yields what that returns.
fn fill_region(
    b: &mut Builder<'_>,
    region: RegionId,
    arguments: &[Type],
    fill: impl FnOnce(&mut Builder<'_>, &[ValueId]) -> ValueList,
) {
    let block = b.add_block(region, arguments);
    let arguments = b.block(block).arguments().id_list();
    let mut inner = b.at(Position::End(block));
    let yielded = fill(&mut inner, &arguments);
    YieldOp::build(&mut inner, &yielded);
}

impl<'a> ForOp<'a> {
    /// Builds a loop over `[lower, upper, step]`. `body` gets the count and the carried values, and
    /// returns the next carried values.
    pub fn with_body(
        b: &mut Builder<'_>,
        [lower, upper, step]: [ValueId; 3],
        initial: &[ValueId],
        body: impl FnOnce(&mut Builder<'_>, ValueId, &[ValueId]) -> ValueList,
    ) -> OpId {
        let types: TypeList = [lower]
            .iter()
            .chain(initial)
            .map(|value| b.ty(*value))
            .collect();
        let op = b.create(ForOp::state(b, &types[1..], lower, upper, step, initial));
        let region = b.op(op).region(0).id();
        fill_region(b, region, &types, |b, arguments| {
            body(b, arguments[0], &arguments[1..])
        });
        op
    }

    /// The argument that counts.
    pub fn induction(self) -> Value<'a> {
        self.body().argument(0)
    }

    /// The arguments that are carried from one iteration to the next.
    pub fn carried(self) -> Values<'a> {
        self.body().arguments().slice(1..)
    }
}

impl IfOp<'_> {
    /// Builds a condition with both regions. `arm` gets `true` for the first, and returns its results.
    pub fn with_arms(
        b: &mut Builder<'_>,
        results: &[Type],
        condition: ValueId,
        mut arm: impl FnMut(&mut Builder<'_>, bool) -> ValueList,
    ) -> OpId {
        let op = b.create(IfOp::state(b, results, condition));
        for index in 0..2 {
            let region = b.op(op).region(index).id();
            fill_region(b, region, &[], |b, _| arm(b, index == 0));
        }
        op
    }
}

impl<'a> InlineScopeImpl<'a> for ExecuteRegionOp<'a> {
    fn build_scope(b: &mut Builder<'_>, results: &[Type]) -> OpId {
        ExecuteRegionOp::build(b, results)
    }

    fn build_exit(b: &mut Builder<'_>, values: &[ValueId]) -> OpId {
        YieldOp::build(b, values)
    }
}
