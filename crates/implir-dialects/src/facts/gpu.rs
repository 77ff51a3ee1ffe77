//! The facts of `gpu`: the ranges of ids and sizes. A target's `index` is taken to be wide enough
//! that an id or a size along one level of the grid is not negative.

use implir_ir::prelude::*;

use super::models;
use crate::gpu::{
    BlockDimOp, BlockIdOp, ClusterBlockIdOp, ClusterDimBlocksOp, ClusterDimOp, ClusterIdOp,
    Dimension, GlobalIdOp, GridDimOp, LaneIdOp, LaunchFuncOp, LaunchOp, NumSubgroupsOp,
    SubgroupIdOp, SubgroupSizeOp, ThreadIdOp,
};

/// How many lanes a subgroup has at most, on any target.
const MAX_LANES: i64 = 128;

/// A level of the grid, and where a launch or a function says how large it is.
struct Level {
    /// The position of the x axis among the ids of a launch's body, and among its sizes.
    first_axis: usize,
    /// The attribute of a `gpu.func`, and that of any function.
    known_size: [&'static str; 2],
}

const BLOCKS: Level = Level {
    first_axis: 0,
    known_size: ["known_grid_size", "gpu.known_grid_size"],
};
const THREADS: Level = Level {
    first_axis: 3,
    known_size: ["known_block_size", "gpu.known_block_size"],
};

/// The body of a launch has this many ids, and then as many sizes.
const AXES: usize = 6;

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Id,
    Size,
}

impl<'a> RegionFactsImpl<'a> for LaunchOp<'a> {
    fn region_facts(self, _: usize) -> Vec<Fact<'a>> {
        let sizes = self
            .operands()
            .slice(self.async_dependencies().len()..)
            .slice(..AXES);
        let arguments = self.region(0).arguments();
        let ranges = arguments
            .iter()
            .zip(sizes.iter())
            .map(|(id, size)| Fact::below(id, size));
        ranges
            .chain(Fact::bindings(arguments.slice(AXES..), sizes))
            .collect()
    }
}

impl<'a> LaunchesFunctionImpl<'a> for LaunchFuncOp<'a> {
    fn launched(self) -> Attr {
        self.attr("kernel").expect("a launch names its kernel")
    }

    fn launch_operands(self) -> Values<'a> {
        self.kernel_operands()
    }
}

/// That an id is below `bound`, or a size at most that. A bound need not fit in an `index`.
fn limit(op: Op<'_>, kind: Kind, bound: Option<i64>) -> Option<Fact<'_>> {
    let stated = op.attr("upper_bound").and_then(Attr::as_i64);
    let bound = Term::constant(Type::I64, stated.or(bound)?);
    let result = Term::from(op.result(0)).cast(Reading::Unsigned, Type::I64);
    Some(Fact::Predicate(match kind {
        Kind::Id => result.less(Reading::Unsigned, bound),
        Kind::Size => result.at_most(Reading::Unsigned, bound),
    }))
}

fn range(op: Op<'_>, kind: Kind, bound: Option<i64>) -> Vec<Fact<'_>> {
    let least = Term::constant(Type::INDEX, (kind == Kind::Size).into());
    let from_least = Fact::Predicate(least.at_most(Reading::Signed, op.result(0)));
    std::iter::once(from_least)
        .chain(limit(op, kind, bound))
        .collect()
}

/// The launch or the function that `op` runs in.
fn kernel_around(op: Op<'_>) -> Option<Op<'_>> {
    let is_edge = |op: &Op<'_>| op.is::<LaunchOp>() || op.might_have_trait::<IsolatedFromAbove>();
    op.ancestors()
        .find(is_edge)
        .filter(|around| around.is_registered())
}

fn launch_argument<'a>(
    kernel: Op<'a>,
    kind: Kind,
    level: &Level,
    axis: Dimension,
) -> Option<Term<'a>> {
    let position = level.first_axis + axis as usize + if kind == Kind::Size { AXES } else { 0 };
    let arguments = kernel.cast::<LaunchOp>()?.region(0).arguments();
    arguments.get(position).map(Term::from)
}

fn global_position(op: GlobalIdOp<'_>) -> Option<Fact<'_>> {
    let kernel = kernel_around(*op)?;
    let part = |kind, level| launch_argument(kernel, kind, level, op.dimension());
    let first = part(Kind::Id, &BLOCKS)? * part(Kind::Size, &THREADS)?;
    Some(Fact::Binding(
        Op::result(*op, 0),
        first + part(Kind::Id, &THREADS)?,
    ))
}

/// As [`range`], with what the launch or the function around the op says.
fn range_in<'a>(op: Op<'a>, kind: Kind, level: &Level, axis: Dimension) -> Vec<Fact<'a>> {
    let Some(around) = kernel_around(op) else {
        return range(op, kind, None);
    };
    let known = level
        .known_size
        .iter()
        .find_map(|name| around.attr(name)?.as_i32_array()?.get(axis as usize));
    let known = known.map(|size| i64::from(*size)).filter(|size| *size > 0);
    let same_as = launch_argument(around, kind, level, axis).or_else(|| {
        let size = known.filter(|_| kind == Kind::Size)?;
        Some(Term::constant(Type::INDEX, size))
    });
    let mut facts = range(op, kind, known);
    facts.extend(same_as.map(|term| Fact::Binding(op.result(0), term)));
    facts
}

models! {
    ExitFactsImpl::exit_facts -> Vec<Fact<'a>> {
        ThreadIdOp: |op| range_in(*op, Kind::Id, &THREADS, op.dimension()),
        BlockDimOp: |op| range_in(*op, Kind::Size, &THREADS, op.dimension()),
        BlockIdOp: |op| range_in(*op, Kind::Id, &BLOCKS, op.dimension()),
        GridDimOp: |op| range_in(*op, Kind::Size, &BLOCKS, op.dimension()),
        GlobalIdOp: |op| limit(*op, Kind::Id, None).into_iter().chain(global_position(op)).collect(),
        ClusterIdOp: |op| range(*op, Kind::Id, None),
        ClusterDimOp: |op| range(*op, Kind::Size, None),
        ClusterBlockIdOp: |op| range(*op, Kind::Id, None),
        ClusterDimBlocksOp: |op| range(*op, Kind::Size, None),
        LaneIdOp: |op| range(*op, Kind::Id, Some(MAX_LANES)),
        SubgroupSizeOp: |op| range(*op, Kind::Size, None),
        SubgroupIdOp: |op| range(*op, Kind::Id, None),
        NumSubgroupsOp: |op| range(*op, Kind::Size, None),
    }
}
