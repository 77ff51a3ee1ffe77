//! Copying the body of one loop.

use implir_analysis::Convergence;
use implir_ir::prelude::*;

/// The loop as a count, if its body ends in a way that copies can be chained by.
pub(super) fn counted(op: Op<'_>) -> Option<CountedLoop<'_>> {
    counted_with(op, &[])
}

/// The same if its first operands were these constants.
pub(crate) fn counted_with<'a>(op: Op<'a>, constants: &[Option<Attr>]) -> Option<CountedLoop<'a>> {
    let counted = op
        .interface::<LoopLikeOpInterface>()?
        .counted_with(constants)?;
    let carried = counted.carried.len();
    let arguments = carried + usize::from(counted.induction.is_some());
    let is_plain = counted.body.yielded()?.len() == carried && op.results().len() == carried;
    (is_plain
        && counted.body.arguments().len() == arguments
        && !op.owns_body()
        && !counted.body.region().is_graph())
    .then_some(counted)
}

/// The number of iterations, if the loop can be replaced by as many copies of its body.
pub(super) fn whole_trip_count(op: Op<'_>) -> Option<u64> {
    let counted = counted(op)?;
    let trips = counted.trip_count()?;
    let is_legal = match trips {
        0 => op
            .results()
            .iter()
            .zip(counted.initial.iter())
            .all(|(old, new)| old.may_be_replaced_by(new)),
        _ => counted.body.may_move_out() && !op.results().iter().any(Value::is_pinned),
    };
    is_legal.then_some(trips)
}

/// The count of a loop in the iteration `trip`.
pub(crate) fn count_at(ty: Type, lower: i64, step: i64, trip: u64) -> Attr {
    let width = ty.bit_width().unwrap_or(64);
    let offset = ApInt::new(width, step).mul(&ApInt::from_u64(width, trip));
    Attr::from_int(ty, ApInt::new(width, lower).add(&offset))
}

/// A loop that runs at most once is no loop.
pub(crate) fn inline_short_loop(b: &mut Builder<'_>, op: OpId) -> bool {
    let trips = counted(b.op(op)).and_then(|counted| counted.trip_count());
    trips.is_some_and(|trips| trips <= 1) && unroll_whole(b, op)
}

/// A loop that runs at all gives the values from outside it that its body yields.
pub(crate) fn forward_outer_values(b: &mut Builder<'_>, op: OpId) -> bool {
    let view = b.op(op);
    let Some(body) = counted(view)
        .filter(|counted| counted.trip_count() > Some(0))
        .map(|counted| counted.body)
    else {
        return false;
    };
    let pairs = view
        .results()
        .iter()
        .zip(body.yielded().into_iter().flat_map(Values::iter));
    let is_outer =
        |value: Value<'_>| value.parent_block() != body && value.defining_op() != Some(view);
    let pairs = pairs
        .filter(|(old, new)| !old.is_unused() && is_outer(*new) && old.may_be_replaced_by(*new));
    let pairs: Vec<_> = pairs.map(|(old, new)| (old.id(), new.id())).collect();
    for &(old, new) in &pairs {
        b.replace_uses(old, new);
    }
    !pairs.is_empty()
}

/// Replaces a loop with one copy of its body for each iteration, however many that is. Returns
/// `false`, and changes nothing, if their number is unknown or the body cannot leave the loop.
///
/// This is legal for convergent ops, since each still runs under the same conditions.
pub fn unroll_whole(ir: &mut Ir, op: OpId) -> bool {
    let view = ir.op(op);
    let (Some(trips), Some(counted)) = (whole_trip_count(view), counted(view)) else {
        return false;
    };
    let (body, mut carried, kind) = (
        Body::of(&counted),
        counted.initial.id_list(),
        view.kind().id(),
    );
    let Some(last) = trips.checked_sub(1) else {
        ir.replace_op(op, &carried);
        return true;
    };
    let used = counted
        .induction
        .filter(|induction| !induction.is_unused())
        .map(Value::ty);
    let (lower, step) = (
        counted.lower.constant().unwrap_or(0),
        counted.step.constant().unwrap_or(0),
    );
    let (mut b, mut mapping) = (Builder::before(ir, op), Mapping::default());
    for trip in 0..=last {
        let mut count = None;
        if let Some(ty) = used {
            count = b.constant(Some(kind), count_at(ty, lower, step, trip), ty);
            if count.is_none() && trip == 0 {
                return false;
            }
        }
        let arguments = body.arguments(&b, count, &carried);
        if trip < last {
            carried = body.copy(&mut b, &arguments, &mut mapping);
        } else {
            // The last iteration is the body itself, so that a nest of short loops is not copied.
            b.replace_parent(body.block, &arguments);
        }
    }
    true
}

/// Makes each iteration of a loop do the work of `factor`. What is left over runs in a copy of the
/// loop after it. Returns `false`, and changes nothing, if the op's dialect cannot regroup it, or if
/// the copy is needed and the loop may be convergent: threads would then meet at different ops.
pub fn unroll_by(ir: &mut Ir, op: OpId, factor: u64, convergence: &Convergence) -> bool {
    let view = ir.op(op);
    let (Some(looping), Some(counted)) = (view.interface::<LoopLikeOpInterface>(), counted(view))
    else {
        return false;
    };
    let is_exact = counted
        .trip_count()
        .is_some_and(|trips| trips.is_multiple_of(factor));
    // With a longer step the loop may cease to be pure, as an affine symbol's op must be.
    let is_pinned = |op: Op<'_>| op.results().iter().any(Value::is_pinned);
    if factor < 2
        || std::iter::once(view).chain(view.ancestors()).any(is_pinned)
        || (!is_exact && convergence.may_be_convergent(view))
    {
        return false;
    }
    let (body, regroup) = (Body::of(&counted), looping.methods().regroup);
    let (results, first_initial) = (view.results().id_list(), counted.initial.start());
    let first_yielded = counted.body.yielded().map_or(0, Values::start);
    let rest = (!is_exact).then(|| {
        let rest = ir.clone_op(op, Position::After(op), &mut Mapping::default());
        set_operands_from(ir, rest, first_initial, &results);
        rest
    });
    let Some(counts) = regroup(&mut Builder::before(ir, op), op, factor, rest) else {
        rest.into_iter().for_each(|rest| ir.erase_op(rest));
        return false;
    };
    let terminator = ir.block(body.block).terminator().map(Op::id);
    let end = terminator.map_or(Position::End(body.block), Position::Before);
    let (mut b, mut mapping) = (Builder::new(ir, end, Loc::UNKNOWN), Mapping::default());
    let mut carried = body.yielded.clone();
    for copy in 0..factor as usize - 1 {
        let arguments = body.arguments(&b, counts.get(copy).copied(), &carried);
        carried = body.copy(&mut b, &arguments, &mut mapping);
    }
    if let Some(terminator) = terminator {
        set_operands_from(ir, terminator, first_yielded, &carried);
    }
    if let Some(rest) = rest {
        for (old, new) in results.into_iter().zip(ir.op(rest).results().id_list()) {
            ir.replace_uses_if(old, new, |used| used.op.id() != rest);
        }
    }
    true
}

fn set_operands_from(ir: &mut Ir, op: OpId, first: usize, values: &[ValueId]) {
    for (index, value) in (first..).zip(values) {
        ir.set_operand(op, index, *value);
    }
}

/// The body of a loop as it was before any copy was added to it.
struct Body {
    block: BlockId,
    ops: Vec<OpId>,
    induction: Option<usize>,
    yielded: ValueList,
}

impl Body {
    fn of(counted: &CountedLoop<'_>) -> Self {
        let ops = counted
            .body
            .ops()
            .filter(|op| !op.has_trait::<Terminator>());
        Body {
            block: counted.body.id(),
            ops: ops.map(Op::id).collect(),
            induction: counted.induction.map(Value::number),
            yielded: counted
                .body
                .yielded()
                .map(Values::id_list)
                .unwrap_or_default(),
        }
    }

    /// With no `count`, the induction argument is unused and stands for itself.
    fn arguments(&self, ir: &Ir, count: Option<ValueId>, carried: &[ValueId]) -> ValueList {
        let mut arguments = ValueList::from_slice(carried);
        if let Some(index) = self.induction {
            arguments.insert(
                index,
                count.unwrap_or_else(|| ir.block(self.block).argument(index).id()),
            );
        }
        arguments
    }

    /// Returns what the copy yields.
    fn copy(&self, b: &mut Builder<'_>, arguments: &[ValueId], mapping: &mut Mapping) -> ValueList {
        for (parameter, argument) in b.block(self.block).arguments().ids().zip(arguments) {
            mapping.map(parameter, *argument);
        }
        for &op in &self.ops {
            b.copy(op, mapping);
        }
        self.yielded
            .iter()
            .map(|value| mapping.value(*value))
            .collect()
    }
}
