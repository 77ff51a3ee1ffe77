//! The order in which ops meet their patterns, and the report of what remains.

use implir_ir::builtin::UnrealizedConversionCastOp;
use implir_ir::prelude::*;
use implir_ir::{HashMap, Id, IdMap};

use super::rewriter::Operands;
use super::{Applied, Conversion, Decline, Legality, Rewriter, casts, ops_inside, signatures};

/// An op that comes of this many rewrites in a row is taken to come of a cycle of patterns.
const MAX_GENERATIONS: u32 = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    Full,
    Partial,
    /// As `Partial`, with warnings for errors.
    Lenient,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Status {
    Legal,
    Illegal,
    Unknown,
}

/// Scratch space for converting one function, or what is outside all functions.
#[derive(Default)]
pub(super) struct Driver {
    /// The ops to visit, the next one last, each with the number of rewrites that led to it.
    pending: Vec<(OpId, u32)>,
    /// Tells the ops that a pattern has created from those that it has only touched.
    seen: IdMap<OpId, bool>,
    changed: Vec<OpId>,
    operands: Operands,
    declined: Vec<(OpId, Vec<Decline>)>,
}

impl Driver {
    /// Returns a diagnostic for each op that should not remain, or fails if a pattern is at fault.
    pub fn run(
        &mut self,
        conversion: &Conversion,
        ir: &mut Ir,
        root: OpId,
        mode: Mode,
        check: &dyn Fn(Op<'_>) -> Applied,
    ) -> Result<Vec<Diagnostic>> {
        self.seen.clear();
        self.pending.clear();
        self.declined.clear();
        self.schedule(conversion, ir.op(root), mode);
        ir.track_changes(true);
        let outcome = self.convert_pending(conversion, ir, root, mode, check);
        ir.track_changes(false);
        outcome?;
        if !conversion.types.changes_nothing() {
            for cast in casts::reconcile(ir, root) {
                conversion.types.realize(ir, cast);
            }
        }
        Ok(self.report(conversion, ir.op(root), mode))
    }

    fn schedule(&mut self, conversion: &Conversion, root: Op<'_>, mode: Mode) {
        let mut visit = |op: Op<'_>| {
            self.seen[op.id()] = true;
            if conversion.concerns(op, mode) {
                self.pending.push((op.id(), 0));
            }
        };
        if conversion.last_first {
            // Popped from the end, a post-order gives parents first and siblings backwards.
            let mut open: Vec<Op<'_>> = Vec::new();
            for op in ops_inside(root) {
                while let Some(done) = open.pop_if(|last| op.parent_op() != Some(*last)) {
                    visit(done);
                }
                if op.has_regions() {
                    open.push(op)
                } else {
                    visit(op)
                }
            }
            open.into_iter().rev().for_each(visit);
        } else {
            ops_inside(root).for_each(visit);
            self.pending.reverse();
        }
    }

    fn convert_pending(
        &mut self,
        conversion: &Conversion,
        ir: &mut Ir,
        root: OpId,
        mode: Mode,
        check: &dyn Fn(Op<'_>) -> Applied,
    ) -> Result {
        let home = ir.op(root).regions().ids().next().map(Id::body);
        let is_inside = |op: Op<'_>| {
            home != Some(root.body()) || op.ancestors().any(|outer| outer.id() == root)
        };
        while let Some((op, generation)) = self.pending.pop() {
            if !ir.contains(op) || conversion.status(ir.op(op)) == Status::Legal {
                continue;
            } else if generation == MAX_GENERATIONS {
                return Err(ir.op(op).error("is converted without end").note(format_args!(
                    "it comes of {MAX_GENERATIONS} rewrites in a row, so some patterns undo each other"
                )));
            }
            let applied = self.try_patterns(conversion, ir, op, check)?;
            if applied && ir.contains(op) && conversion.status(ir.op(op)) == Status::Illegal {
                self.pending.push((op, generation + 1));
            }
            self.changed.extend(ir.drain_changes());
            let first = self.pending.len();
            // The insides of a new function have their turn later.
            for new in self
                .changed
                .drain(..)
                .filter(|new| Some(new.body()) == home)
            {
                let is_new = !std::mem::replace(&mut self.seen[new], true);
                if is_new
                    && ir.contains(new)
                    && conversion.concerns(ir.op(new), mode)
                    && is_inside(ir.op(new))
                {
                    self.pending.push((new, generation + 1));
                }
            }
            self.pending[first..].reverse();
        }
        Ok(())
    }

    /// Says whether one applied.
    fn try_patterns(
        &mut self,
        conversion: &Conversion,
        ir: &mut Ir,
        op: OpId,
        check: &dyn Fn(Op<'_>) -> Applied,
    ) -> Result<bool> {
        let (view, types) = (ir.op(op), &conversion.types);
        let (patterns, name, loc) = (&conversion.plan(view).patterns, view.name(), view.loc());
        let mut reasons = Vec::new();
        if patterns.is_empty() {
            reasons.push("no pattern was added for it".into());
        } else if let Err(reason) = check(view).and_then(|()| self.operands.load(ir, op, types)) {
            reasons.push(reason);
        } else {
            ir.drain_changes().for_each(|cast| self.seen[cast] = true);
            for pattern in patterns {
                let (builder, operands) = (Builder::before(ir, op), &self.operands);
                let Err(reason) = pattern(&mut Rewriter {
                    builder,
                    op,
                    operands,
                    types,
                }) else {
                    return Ok(true);
                };
                if !ir.contains(op) || ir.drain_changes().next().is_some() {
                    let fault = format!("a pattern for '{name}' changed the IR and then declined");
                    return Err(reason.explain(Diagnostic::error(loc, fault)));
                }
                reasons.push(reason);
            }
        }
        self.declined.push((op, reasons));
        Ok(false)
    }

    fn report(&mut self, conversion: &Conversion, root: Op<'_>, mode: Mode) -> Vec<Diagnostic> {
        if self.declined.is_empty() && mode == Mode::Lenient {
            return Vec::new();
        }
        let reasons: HashMap<OpId, Vec<Decline>> = self.declined.drain(..).collect();
        let offends = |op: &Op<'_>| match conversion.status(*op) {
            Status::Legal => false,
            Status::Illegal => true,
            Status::Unknown => mode == Mode::Full,
        };
        let mut left: Vec<Op<'_>> = ops_inside(root).filter(offends).collect();
        // A cast beside an op that failed is only a symptom.
        if !left.iter().all(|op| op.is::<UnrealizedConversionCastOp>()) {
            left.retain(|op| !op.is::<UnrealizedConversionCastOp>());
        }
        let describe = |op: Op<'_>| {
            let reasons = reasons.get(&op.id()).into_iter().flatten();
            reasons.fold(conversion.headline(op, mode), |text, reason| {
                reason.explain(text)
            })
        };
        left.into_iter().map(describe).collect()
    }
}

impl Conversion {
    /// Whether an op needs a visit. Casts are dealt with at the end, unless they have a pattern.
    #[inline]
    fn concerns(&self, op: Op<'_>, mode: Mode) -> bool {
        let plan = self.plan(op);
        let may_offend = match &plan.rule {
            Some(rule) => !matches!(rule.legality, Legality::Legal),
            None => mode == Mode::Full,
        };
        !plan.patterns.is_empty() || (may_offend && !op.is::<UnrealizedConversionCastOp>())
    }

    fn status(&self, op: Op<'_>) -> Status {
        let plan = self.plan(op);
        match &plan.rule {
            _ if plan.has_signature && !signatures::is_converted(op, &self.types) => {
                Status::Illegal
            }
            Some(rule) if rule.admits(op, &self.types) => Status::Legal,
            Some(_) => Status::Illegal,
            None => Status::Unknown,
        }
    }

    /// Says that an op remains, and why it should not.
    fn headline(&self, op: Op<'_>, mode: Mode) -> Diagnostic {
        let name = op.name();
        if mode == Mode::Lenient {
            return Diagnostic::warning(op.loc(), format_args!("'{name}' was not lowered"));
        }
        let error = Diagnostic::error(
            op.loc(),
            format_args!("failed to legalize operation '{name}'"),
        );
        if op.is::<UnrealizedConversionCastOp>() {
            let ty = Type::function(&op.operands().type_list(), &op.results().type_list());
            let error = error.note(format_args!("no materialization builds the cast '{ty}'"));
            let users = op.results().iter().flat_map(Value::users).take(1);
            return users.fold(error, |error, user| {
                error.note_at(user.loc(), format_args!("'{}' needs it", user.name()))
            });
        }
        match &self.plan(op).rule {
            Some(rule) if !rule.admits(op, &self.types) => error.note(rule.objection()),
            None if self.status(op) == Status::Unknown => {
                error.note("the target does not mark it as legal")
            }
            _ => error.note("its signature has types that must be converted"),
        }
    }
}
