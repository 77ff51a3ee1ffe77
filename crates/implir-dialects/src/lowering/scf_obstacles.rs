//! The ops that `--convert-scf-to-cf` must leave.

use implir_ir::prelude::*;
use implir_passes::conversion::{Applied, Decline};

use super::check_children;
use crate::scf::{ExecuteRegionOp, ForOp, ForallOp, ParallelOp};

/// Declines if the IR would not be valid with branches in the place of `op`.
pub(super) fn check(op: Op<'_>) -> Applied {
    let block = op.parent_block().expect("the op is inside another");
    check_room(block, added_blocks(op))?;
    let parent = block.parent_op().name();
    check_children(op, parent)?;
    if op.is::<ExecuteRegionOp>() {
        check_exits(op.region(0))?;
    } else if op.is::<ParallelOp>() {
        op.region(0)
            .ops()
            .last()
            .map_or(Ok(()), |reduce| check_children(reduce, parent))?;
    } else if let Some(forall) = op.cast::<ForallOp>()
        && !forall.shared_outputs().is_empty()
    {
        return Err("it has shared outputs, which must be bufferized first".into());
    }
    if op.results().iter().any(Value::is_pinned) {
        return Err(
            "an affine op needs its result as a symbol, which a block argument is not here".into(),
        );
    }
    check_stack(op)
}

/// How many blocks the region around `op` gains.
fn added_blocks(op: Op<'_>) -> usize {
    let own: usize = op.regions().iter().map(Region::len).sum();
    if op.is::<ParallelOp>() || op.is::<ForallOp>() {
        3 * op.region(0).arguments().len()
    } else if op.is::<ForOp>() {
        own + 2
    } else {
        own + 1
    }
}

fn check_room(block: Block<'_>, added: usize) -> Applied {
    let (region, parent) = (block.region(), block.parent_op());
    let (name, total) = (parent.name(), region.len() + added);
    if let Some(limit) = region.block_limits().max.filter(|limit| total > *limit) {
        let reason =
            format!("it needs {added} more blocks, and the body of {name} holds at most {limit}");
        let chain = region
            .field()
            .and_then(|field| parent.kind().explain_block_limit(field, total));
        let chain = chain.or_else(|| parent.kind().explain::<HasOnlyGraphRegion>());
        Err(chain.into_iter().fold(reason.into(), Decline::note))
    } else if region.is_graph() {
        Err(format!("'{name}' is not registered, so its body may have to be one block").into())
    } else if block.terminator().is_none() {
        Err(
            format!("its block in {name} has no terminator, which one of several blocks needs")
                .into(),
        )
    } else {
        Ok(())
    }
}

/// A terminator that leaves the region in an unknown way would come to leave the outer one.
fn check_exits(region: Region<'_>) -> Applied {
    let is_known = |op: &Op<'_>| {
        !op.successors().is_empty() || op.yielded().is_some() || op.has_trait::<NeverReturns>()
    };
    match region
        .blocks()
        .filter_map(Block::last)
        .find(|op| !is_known(op))
    {
        Some(op) => Err(format!("'{}' leaves it in a way that is not known", op.name()).into()),
        None => Ok(()),
    }
}

/// A loop frees nothing, but it may be all that makes a stack allocation valid.
fn check_stack(op: Op<'_>) -> Applied {
    let is_scope = Op::has_trait::<AutomaticAllocationScope>;
    if !is_scope(op) || op.ancestors().any(is_scope) {
        return Ok(());
    }
    match op.walk().find(|inner| inner.has_trait::<StackAlloc>()) {
        Some(inner) => {
            Err(format!("it is the outermost allocation scope of '{}'", inner.name()).into())
        }
        None => Ok(()),
    }
}
