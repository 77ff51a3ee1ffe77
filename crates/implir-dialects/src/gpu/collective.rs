//! The ops by which threads exchange values.

use implir_ir::prelude::*;

use super::{
    AllReduceOp, BroadcastType, Reduction, RotateOp, SubgroupBroadcastOp, SubgroupReduceOp,
    WarpExecuteOnLane0Op, YieldOp,
};

pub(super) fn parse_reduction(p: &mut OpParser<'_, '_>) -> Result<Option<Attr>> {
    let at = p.offset();
    let known = |word| Reduction::from_keyword(word).map(Attr::from);
    p.optional_keyword()
        .map(|word| known(word).ok_or_else(|| p.error_at(at, "invalid op kind")))
        .transpose()
}

pub(super) fn print_reduction(
    p: &mut OpPrinter<'_>,
    _: Op<'_>,
    reduction: impl Into<Option<Attr>>,
) {
    if let Some(reduction) = reduction.into().and_then(Reduction::decode) {
        p.text(" ");
        p.text(reduction.keyword());
    }
}

fn verify_reduction(op: Op<'_>, reduction: Reduction) -> Result {
    use Reduction::{Add, MaxNumF, MaximumF, MinNumF, MinimumF, Mul};

    let ty = op.operand(0).ty();
    let is_float = ty.element_or_self().is_float();
    let fits = match reduction {
        Add | Mul => true,
        MinNumF | MaxNumF | MinimumF | MaximumF => is_float,
        _ => !is_float,
    };
    ensure!(
        op,
        fits,
        "`{reduction}` reduction operation is not compatible with type '{ty}'"
    );
    Ok(())
}

pub(super) fn verify_all_reduce(op: AllReduceOp<'_>) -> Result {
    let (body, ty) = (op.body(), op.result().ty());
    ensure!(
        op,
        body.is_empty() == op.op().is_some(),
        "expected either an op attribute or a non-empty body"
    );
    if let Some(reduction) = op.op() {
        return verify_reduction(*op, reduction);
    }
    ensure!(
        op,
        body.arguments().len() == 2,
        "expected two region arguments"
    );
    ensure!(
        op,
        body.arguments().types().eq([ty, ty]),
        "incorrect region argument type"
    );
    let mut exits = body
        .blocks()
        .filter_map(|block| block.last()?.cast::<YieldOp>())
        .peekable();
    ensure!(
        op,
        exits.peek().is_some(),
        "expected gpu.yield op in region"
    );
    for exit in exits {
        ensure!(
            op,
            exit.values().len() == 1,
            "expected one gpu.yield operand"
        );
        ensure!(
            op,
            exit.values().types().eq([ty]),
            "incorrect gpu.yield type"
        );
    }
    Ok(())
}

pub(super) fn verify_subgroup_reduce(op: SubgroupReduceOp<'_>) -> Result {
    verify_reduction(*op, op.op())?;
    let (size, stride) = (op.cluster_size(), op.cluster_stride());
    if let Some(size) = size {
        ensure!(
            op,
            size.count_ones() == 1,
            "cluster size {size} is not a power of two"
        );
    }
    ensure!(
        op,
        size.is_some() || stride == 1,
        "cluster stride can only be specified if cluster size is specified"
    );
    ensure!(
        op,
        stride.count_ones() == 1,
        "cluster stride {stride} is not a power of two"
    );
    Ok(())
}

pub(super) fn verify_rotate(op: RotateOp<'_>) -> Result {
    ensure!(
        op,
        op.offset() < op.width(),
        "offset must be in the range [0, {})",
        op.width()
    );
    Ok(())
}

pub(super) fn verify_broadcast(op: SubgroupBroadcastOp<'_>) -> Result {
    let complaint = match (op.broadcast_type(), op.lane()) {
        (BroadcastType::FirstActiveLane, Some(_)) => "can only",
        (BroadcastType::SpecificLane, None) => "must",
        _ => return Ok(()),
    };
    Err(op.error(format_args!(
        "lane {complaint} be specified for `specific_lane` broadcast"
    )))
}

impl<'a> ConditionallySpeculatableImpl<'a> for SubgroupBroadcastOp<'a> {
    /// Which lane is the first active one depends on where the op stands.
    fn may_speculate(self) -> bool {
        self.broadcast_type() == BroadcastType::SpecificLane
    }
}

pub(super) fn parse_warp(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    p.expect("(")?;
    let lane = p.operand()?;
    p.add_operands_of(state, &[lane], Type::INDEX)?;
    p.expect(")")?;
    p.expect("[")?;
    state.set_attr("warp_size", I64Attr::encode(p.integer()?));
    p.expect("]")?;
    if p.eat_keyword("args") {
        p.expect("(")?;
        let operands = p.operands()?;
        p.expect(":")?;
        let types = p.types()?;
        p.expect(")")?;
        p.add_operands(state, &operands, &types)?;
    }
    state.results = p.optional_arrow_types()?;
    let body = p.region(&[])?;
    p.ensure_terminator(body);
    state.regions.push(body);
    p.attr_dict(state)
}

pub(super) fn print_warp(p: &mut OpPrinter<'_>, op: WarpExecuteOnLane0Op<'_>) {
    p.text("(");
    p.value(op.laneid());
    p.text(")[");
    p.integer(op.warp_size());
    p.text("]");
    if !op.args().is_empty() {
        p.text(" args(");
        p.values(op.args());
        p.text(" : ");
        p.types(op.args().types());
        p.text(")");
    }
    if !op.outputs().is_empty() {
        p.text(" -> (");
        p.types(op.outputs().types());
        p.text(")");
    }
    p.text(" ");
    p.region(op.warp_region());
    p.attr_dict(op, &["warp_size"]);
}

pub(super) fn verify_warp(op: WarpExecuteOnLane0Op<'_>) -> Result {
    let Some(exit) = op.body().last() else {
        return Ok(());
    };
    let (arguments, yielded) = (op.warp_region().arguments(), exit.operands());
    ensure!(
        op,
        arguments.len() == op.args().len(),
        "expected same number op arguments and block arguments."
    );
    ensure!(
        op,
        yielded.len() == op.outputs().len(),
        "expected same number of yield operands and return values."
    );
    let inside = arguments.types().chain(yielded.types());
    let outside = op.args().types().chain(op.outputs().types());
    inside
        .zip(outside)
        .try_for_each(|(whole, share)| verify_share(op, whole, share))
}

/// Checks that a value of type `whole` is the same for all lanes, or gives each one of type `share`.
fn verify_share(op: WarpExecuteOnLane0Op<'_>, whole: Type, share: Type) -> Result {
    if whole == share {
        return Ok(());
    }
    let Some((all, each)) = whole.as_vector().zip(share.as_vector()) else {
        return Err(op.error("expected vector type for distributed operands."));
    };
    let alike = all.shape.len() == each.shape.len() && all.element == each.element;
    ensure!(
        op,
        alike,
        "expected distributed vectors to have same rank and element type."
    );
    let mut lanes = 1_i64;
    for (dim, (&all, &each)) in all.shape.iter().zip(&each.shape).enumerate() {
        ensure!(
            op,
            all.checked_rem(each) == Some(0),
            "expected expanded vector dimension #{dim} ({all}) to be a multipler of the distributed \
             vector dimension ({each})"
        );
        lanes = lanes.saturating_mul(all / each);
    }
    let size = op.warp_size();
    ensure!(
        op,
        lanes == size,
        "incompatible distribution dimensions from '{whole}' to '{share}' with warp size = {size}"
    );
    Ok(())
}
