//! The checks that fields and traits do not cover.

use implir_ir::HashSet;
use implir_ir::prelude::*;

use super::{
    ConditionOp, ExecuteRegionOp, ForOp, ForallOp, IfOp, InParallelOp, IndexSwitchOp, ParallelOp,
    ReduceOp, ReduceReturnOp, WhileOp, YieldOp,
};
use crate::index_list::verify_index_list;

fn first_difference(a: Values<'_>, b: Values<'_>) -> Option<usize> {
    a.types().zip(b.types()).position(|(a, b)| a != b)
}

fn all_indices(values: Values<'_>) -> bool {
    values.types().all(|ty| ty.is_index())
}

pub(super) fn verify_for(op: ForOp<'_>) -> Result {
    let (initial, counter) = (op.init_args(), op.body().arguments().get(0));
    let problem = if initial.len() != op.outputs().len() {
        "mismatch in number of loop-carried values and defined values".to_owned()
    } else if counter.is_none() {
        "expected the body to have an induction variable".to_owned()
    } else if initial.len() != op.carried().len() {
        format!(
            "different number of inits and region iter_args: {} != {}",
            initial.len(),
            op.carried().len()
        )
    } else if op.induction().ty() != op.lower_bound().ty() {
        "expected induction variable to be same type as bounds and step".to_owned()
    } else if let Some(index) = first_difference(initial, op.outputs()) {
        format!("types mismatch between {index}th iter operand and defined value")
    } else if let Some(index) = first_difference(op.carried(), op.outputs()) {
        format!("types mismatch between {index}th iter region arg and defined value")
    } else {
        return Ok(());
    };
    Err(op.error(problem))
}

pub(super) fn verify_parallel(op: ParallelOp<'_>) -> Result {
    let (rank, counters, results) = (op.step().len(), op.body().arguments(), op.outputs());
    let Some(reduce) = op.body().last().and_then(|last| last.cast::<ReduceOp>()) else {
        let error = op.error("expects body to terminate with 'scf.reduce'");
        let last = op.body().last().into_iter();
        return Err(last.fold(error, |error, last| {
            error.note_at(last.loc(), "terminator here")
        }));
    };
    let problem = if rank == 0 || op.lower_bound().len() != rank || op.upper_bound().len() != rank {
        "needs at least one tuple element for lowerBound, upperBound and step, and as many of each"
            .to_owned()
    } else if op
        .step()
        .iter()
        .any(|step| step.constant_i64().is_some_and(|step| step <= 0))
    {
        "constant step operand must be positive".to_owned()
    } else if counters.len() != rank {
        format!(
            "expects the same number of induction variables: {} as bound and step values: {rank}",
            counters.len()
        )
    } else if !all_indices(counters) {
        "expects arguments for the induction variable to be of index type".to_owned()
    } else if results.len() != reduce.reductions().len() {
        let (results, reductions) = (results.len(), reduce.reductions().len());
        format!(
            "expects number of results: {results} to be the same as number of reductions: {reductions}"
        )
    } else if results.len() != op.init_vals().len() {
        let (results, initial) = (results.len(), op.init_vals().len());
        format!(
            "expects number of results: {results} to be the same as number of initial values: {initial}"
        )
    } else if let Some(index) = first_difference(reduce.values(), results) {
        return Err(reduce.error(format_args!(
            "expects type of {index}-th reduction operand: '{}' to be the same as the {index}-th result type: '{}'",
            reduce.operand(index).ty(),
            op.result(index).ty()
        )));
    } else {
        return Ok(());
    };
    Err(op.error(problem))
}

pub(super) fn verify_reduce(op: ReduceOp<'_>) -> Result {
    let (regions, values) = (op.reductions(), op.values());
    if regions.len() != values.len() {
        return Err(op.error(format_args!(
            "expects number of reduction regions: {} to be the same as number of reduction operands: {}",
            regions.len(),
            values.len()
        )));
    }
    for (index, (region, ty)) in regions.iter().zip(values.types()).enumerate() {
        if !region.arguments().types().eq([ty, ty]) {
            return Err(op.error(format_args!(
                "expected two block arguments with type '{ty}' in the {index}-th reduction region"
            )));
        } else if !ends_with::<ReduceReturnOp>(region) {
            return Err(
                op.error("reduction bodies must be terminated with an 'scf.reduce.return' op")
            );
        }
    }
    Ok(())
}

fn ends_with<'a, O: TypedOp<'a>>(region: Region<'a>) -> bool {
    region
        .entry()
        .and_then(Block::last)
        .is_some_and(|last| last.is::<O>())
}

pub(super) fn verify_reduce_return(op: ReduceReturnOp<'_>) -> Result {
    match op
        .parent_region()
        .and_then(|region| region.arguments().types().next())
    {
        Some(wanted) if wanted != op.value().ty() => Err(op.error(format_args!(
            "must have type '{wanted}' (the type of the reduction inputs)"
        ))),
        _ => Ok(()),
    }
}

pub(super) fn verify_forall(op: ForallOp<'_>) -> Result {
    let (rank, shared, arguments) = (
        op.static_lower_bound().len(),
        op.shared_outputs(),
        op.body().arguments(),
    );
    let mapped = op.mapping().map_or(0, |mapping| {
        mapping.iter().filter(|entry| !is_mask(**entry)).count()
    });
    let problem = if op.outputs().len() != shared.len() {
        format!(
            "produces {} results, but has only {} outputs",
            op.outputs().len(),
            shared.len()
        )
    } else if arguments.len() != rank + shared.len() {
        format!("region expects {rank} arguments")
    } else if !all_indices(arguments.slice(..rank)) {
        "expects each counter among the block arguments to be an index".to_owned()
    } else if let Some(index) =
        first_difference(shared, arguments.slice(rank..)).or(first_difference(shared, op.outputs()))
    {
        format!("type mismatch between {index}-th output and corresponding block argument")
    } else if !op.mapping().into_iter().flatten().all(might_be_mapping) {
        "attribute 'mapping' failed to satisfy constraint: Device Mapping array attribute"
            .to_owned()
    } else if mapped != 0 && mapped != rank {
        "mapping attribute size must match op rank".to_owned()
    } else {
        verify_index_list(
            *op,
            "lower bound",
            rank,
            op.dynamic_lower_bound(),
            op.static_lower_bound(),
        )?;
        verify_index_list(
            *op,
            "upper bound",
            rank,
            op.dynamic_upper_bound(),
            op.static_upper_bound(),
        )?;
        return verify_index_list(*op, "step", rank, op.dynamic_step(), op.static_step());
    };
    Err(op.error(problem))
}

/// Any dialect may define a mapping, but no builtin attribute is one.
fn might_be_mapping(entry: &Attr) -> bool {
    matches!(entry.kind(), AttrKind::Opaque(..) | AttrKind::Dialect(..))
}

/// A mask restricts the threads of a mapping, and stands for no dimension.
fn is_mask(entry: Attr) -> bool {
    entry.to_string().starts_with("#gpu.mask")
}

pub(super) fn verify_in_parallel(op: InParallelOp<'_>) -> Result {
    // The ops that combine results are those of `tensor`, which is not bundled.
    let is_bundled = |inner: &Op<'_>| {
        crate::ALL
            .iter()
            .any(|dialect| dialect.name == inner.kind().dialect_name())
    };
    match op.body().ops().find(is_bundled) {
        Some(_) => Err(op.error("expected only ParallelCombiningOpInterface")),
        None => Ok(()),
    }
}

pub(super) fn verify_while(op: WhileOp<'_>) -> Result {
    if !ends_with::<ConditionOp>(op.before()) {
        Err(op.error("expects the 'before' region to terminate with 'scf.condition'"))
    } else if !ends_with::<YieldOp>(op.after()) {
        Err(op.error("expects the 'after' region to terminate with 'scf.yield'"))
    } else {
        Ok(())
    }
}

pub(super) fn verify_if(op: IfOp<'_>) -> Result {
    if !op.outputs().is_empty() && op.else_region().is_empty() {
        return Err(op.error("must have an else block if defining values"));
    }
    Ok(())
}

pub(super) fn verify_index_switch(op: IndexSwitchOp<'_>) -> Result {
    let (regions, cases, results) = (op.case_regions().len(), op.cases(), op.outputs());
    let mut seen = HashSet::new();
    if regions != cases.len() {
        return Err(op.error(format_args!(
            "has {regions} case regions but {} case values",
            cases.len()
        )));
    } else if let Some(case) = cases.iter().find(|case| !seen.insert(**case)) {
        return Err(op.error(format_args!("has duplicate case value: {case}")));
    }
    for region in op.regions().iter() {
        let exit = region.entry().and_then(Block::last);
        let Some((exit, yielded)) = exit.zip(exit.and_then(Op::yielded)) else {
            continue;
        };
        let name = || match region.number() {
            0 => "default region".to_owned(),
            number => format!("case region #{}", number - 1),
        };
        if yielded.len() != results.len() {
            let error = op.error(format_args!(
                "expected each region to return {} values, but {} returns {}",
                results.len(),
                name(),
                yielded.len()
            ));
            return Err(error.note_at(exit.loc(), "see yield operation here"));
        } else if let Some(index) = first_difference(yielded, results) {
            let (wanted, given) = (op.result(index).ty(), exit.operand(index).ty());
            let error = op.error(format_args!(
                "expected result #{index} of each region to be '{wanted}'"
            ));
            return Err(error.note_at(
                exit.loc(),
                format_args!("{} returns '{given}' here", name()),
            ));
        }
    }
    Ok(())
}

pub(super) fn verify_execute_region(op: ExecuteRegionOp<'_>) -> Result {
    if op.body_region().is_empty() {
        Err(op.error("region needs to have at least one block"))
    } else if !op.body_region().arguments().is_empty() {
        Err(op.error("region cannot have any arguments"))
    } else {
        Ok(())
    }
}
