//! The affine ops that `--lower-affine` must leave.

use implir_ir::prelude::*;
use implir_ir::{AffineKind, AffineOp, HashMap, HashSet};
use implir_passes::conversion::{Applied, Decline};

use super::affine::{reduction, vector_kind};
use super::check_children;
use crate::affine::dma::is_well_formed_transfer;
use crate::affine::{DmaStartOp, DmaWaitOp, ForOp, IfOp, ParallelOp, VectorLoadOp, VectorStoreOp};
use crate::scf;

/// The ops inside `root` that cannot be lowered, and those that give a dimension or a symbol to an
/// op that stays.
pub(super) fn ops_to_keep(root: Op<'_>) -> HashMap<OpId, Decline> {
    let (mut kept, mut staying) = (HashMap::new(), Vec::new());
    let top = root.regions().iter().flat_map(Region::ops);
    for op in top.flat_map(Op::walk_outside_functions) {
        if !is_affine(op) {
            staying.extend(op.interface::<AffineOperands>());
        } else if let Err(reason) = check(op) {
            kept.insert(op.id(), reason);
            staying.extend(op.interface::<AffineOperands>());
        }
    }
    let mut known = HashSet::new();
    while let Some(user) = staying.pop() {
        let (derivation, mut needed) = ((user.methods().derivation)(), user.roles());
        while let Some((value, role)) = needed.pop() {
            let holder = value.parent_block().parent_op();
            if holder.has_trait::<AffineScope>() || !known.insert((value.id(), role)) {
                continue;
            }
            needed.extend(derivation(value, role).into_iter().flatten());
            let source = value.defining_op().unwrap_or(holder);
            if is_affine(source) && !kept.contains_key(&source.id()) {
                let reason = format!(
                    "'{}' stays, and needs an affine dimension or symbol from it",
                    user.name()
                );
                kept.insert(source.id(), reason.into());
                staying.extend(source.interface::<AffineOperands>());
            }
        }
    }
    kept
}

fn is_affine(op: Op<'_>) -> bool {
    op.is_registered() && op.kind().dialect_name() == "affine"
}

fn check(op: Op<'_>) -> Applied {
    let declared = op.properties().iter().flatten();
    for attr in declared.chain(op.attributes().iter().map(|(_, attr)| attr)) {
        let results = attr
            .as_affine_map()
            .into_iter()
            .flat_map(|map| map.results.iter().copied());
        let constraints = attr
            .as_integer_set()
            .into_iter()
            .flat_map(|set| &set.constraints);
        if results
            .chain(constraints.map(|constraint| constraint.expr))
            .any(has_bad_divisor)
        {
            return Err("it divides by a number that is not positive".into());
        }
    }
    if op.is::<ForOp>() {
        check_children(op, scf::ForOp::NAME)
    } else if op.is::<IfOp>() {
        check_children(op, scf::IfOp::NAME)
    } else if let Some(parallel) = op.cast::<ParallelOp>() {
        check_parallel(parallel)
    } else if op.is::<VectorLoadOp>() {
        check_vector(op, "vector.load")
    } else if op.is::<VectorStoreOp>() {
        check_vector(op, "vector.store")
    } else if (op.is::<DmaStartOp>() || op.is::<DmaWaitOp>()) && !is_well_formed_transfer(op) {
        Err("it needs one subscript for each dimension, and counts of type 'index'".into())
    } else {
        Ok(())
    }
}

fn has_bad_divisor(expr: AffineExpr) -> bool {
    expr.reduce(|part, operands| {
        let divides = |op| !matches!(op, AffineOp::Add | AffineOp::Mul);
        matches!(part.kind(), AffineKind::Binary(op, _, rhs) if divides(op) && rhs.as_constant().is_some_and(|n| n < 1))
            || operands.is_some_and(|(lhs, rhs)| lhs || rhs)
    })
}

fn check_parallel(op: ParallelOp<'_>) -> Applied {
    let mut reductions = op.reductions().iter().zip(op.results().types()).enumerate();
    if let Some((index, (_, ty))) =
        reductions.find(|(_, (kind, ty))| reduction(**kind, *ty).is_none())
    {
        return Err(format!("arith cannot carry out reduction #{index} on '{ty}'").into());
    } else if op.steps().iter().any(|step| step.as_i64() < Some(1)) {
        return Err("one of its steps is not positive".into());
    }
    check_children(*op, scf::ParallelOp::NAME)
}

fn check_vector(op: Op<'_>, name: &str) -> Applied {
    if vector_kind(op.context(), name).is_none() {
        let reason = Decline::from(format!("it lowers to '{name}', which is not registered"));
        return Err(
            reason.note("load that dialect with --load-ods, or pass --allow-unregistered-dialect")
        );
    }
    Ok(())
}
