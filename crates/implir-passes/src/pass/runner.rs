//! The order in which passes meet ops.
//!
//! Each step runs on all its anchors before the next begins, so that functions can go side by
//! side wherever they are nested.

use std::io::Write;
use std::sync::Arc;
use std::time::{Duration, Instant};

use implir_ir::{Diagnostic, Ir, Op, OpId, PrintOptions, Result, SymbolUsers};

use super::pipeline::Step;
use super::{Pass, PassContext, Pipeline, Scope, misuse};

/// What is done between passes.
#[derive(Default)]
pub(super) struct Watch {
    pub verify_each: bool,
    pub timings: Option<Vec<Timing>>,
    pub dump: Option<(PrintOptions, Box<dyn Write + Send>)>,
}

pub(super) struct Timing {
    pub pass: Arc<dyn Pass>,
    pub time: Duration,
}

pub(super) struct Runner<'a> {
    cx: &'a mut PassContext,
    watch: &'a mut Watch,
}

/// What came of one function.
#[derive(Default)]
struct Outcome {
    diagnostics: Vec<Diagnostic>,
    error: Option<Diagnostic>,
    times: Vec<Duration>,
    symbol_users: SymbolUsers,
}

impl<'a> Runner<'a> {
    pub fn new(cx: &'a mut PassContext, watch: &'a mut Watch) -> Self {
        Runner { cx, watch }
    }

    pub fn run(&mut self, ir: &mut Ir, pipeline: &Pipeline, anchors: &[OpId]) -> Result {
        // Dumps follow one op through the whole pipeline.
        if self.watch.dump.is_some() && anchors.len() > 1 {
            return anchors
                .iter()
                .try_for_each(|anchor| self.run(ir, pipeline, &[*anchor]));
        }
        let mut steps = pipeline.steps.iter().peekable();
        while let Some(step) = steps.next() {
            let anchors: Vec<OpId> = anchors
                .iter()
                .copied()
                .filter(|op| ir.contains(*op))
                .collect();
            let first = match step {
                Step::Pass(pass) => pass,
                Step::Nested(nested) => {
                    let regions = anchors.iter().flat_map(|op| ir.op(*op).regions().iter());
                    let inside = regions.flat_map(|region| region.ops());
                    let inside: Vec<OpId> = inside
                        .filter(|op| nested.anchor.matches(*op))
                        .map(Op::id)
                        .collect();
                    self.run(ir, nested, &inside)?;
                    continue;
                }
            };
            let mut group = vec![first];
            while first.scope() != Scope::Whole
                && self.watch.dump.is_none()
                && let Some(Step::Pass(next)) = steps.peek()
                && next.scope() != Scope::Whole
                && next.needs(ir.context()).is_empty()
            {
                group.push(next);
                steps.next();
            }
            self.run_group(ir, &group, &anchors)?;
        }
        Ok(())
    }

    fn run_group(&mut self, ir: &mut Ir, group: &[&Arc<dyn Pass>], anchors: &[OpId]) -> Result {
        let start = Instant::now();
        self.cx.module_analyses.clear();
        for need in group[0].needs(ir.context()) {
            need.0(self.cx, ir);
        }
        self.record(group[0], start.elapsed());
        if group[0].scope() != Scope::Whole {
            self.run_on_functions(ir, group, anchors)?;
        }
        for pass in group {
            let (start, module) = (Instant::now(), ir.module().id());
            let revision = self.watch.verify_each.then(|| ir.revision(module));
            for &anchor in anchors {
                let is_due = |op: Op<'_>| {
                    pass.scope() == Scope::Whole
                        || (pass.scope() == Scope::Local && !op.owns_body())
                };
                if ir.contains(anchor) && is_due(ir.op(anchor)) {
                    pass.run(ir, anchor, self.cx)?;
                }
            }
            if revision.is_some_and(|before| ir.revision(module) != before) {
                ir.verify().map_err(|error| blame(error, pass))?;
            }
            self.record(pass, start.elapsed());
            self.dump(ir, pass, anchors)?;
        }
        Ok(())
    }

    fn run_on_functions(
        &mut self,
        ir: &mut Ir,
        group: &[&Arc<dyn Pass>],
        anchors: &[OpId],
    ) -> Result {
        let start = Instant::now();
        let outer = anchors
            .iter()
            .flat_map(|anchor| ir.op(*anchor).walk_outside_functions());
        let functions: Vec<OpId> = outer.filter(|op| op.owns_body()).map(Op::id).collect();
        let verifies = self.watch.verify_each;
        let timed = self.watch.timings.is_some();
        let (settings, analyses) = (&self.cx.settings, &self.cx.module_analyses);
        let fork = || PassContext::fork(settings, analyses);
        let mut outcomes = ir.for_each_isolated(&functions, fork, |cx, ir, function| {
            let mut outcome = Outcome::default();
            let result = group.iter().try_for_each(|pass| {
                let (start, revision) = (timed.then(Instant::now), ir.revision(function));
                pass.run(ir, function, cx)?;
                if verifies && ir.revision(function) != revision {
                    let verified = ir.op(function).verify_function();
                    outcome.symbol_users = verified.map_err(|error| blame(error, pass))?;
                }
                outcome.times.extend(start.map(|start| start.elapsed()));
                Ok(())
            });
            cx.analyses.clear();
            Outcome {
                diagnostics: std::mem::take(&mut cx.diagnostics),
                error: result.err(),
                ..outcome
            }
        });
        if timed {
            self.share_time(group, &outcomes, start.elapsed());
        }
        let users = outcomes
            .iter_mut()
            .map(|outcome| std::mem::take(&mut outcome.symbol_users));
        let mut users: Vec<SymbolUsers> = users.collect();
        let errors = outcomes.into_iter().filter_map(|outcome| {
            self.cx.diagnostics.extend(outcome.diagnostics);
            outcome.error
        });
        Diagnostic::join(errors)?;
        ir.verify_symbol_users(&mut users)
            .map_err(|error| match group {
                [pass] => blame(error, pass),
                _ => {
                    let names: Vec<&str> = group.iter().map(|pass| pass.name()).collect();
                    error.note(format_args!(
                        "the IR is invalid after the passes {}",
                        names.join(", ")
                    ))
                }
            })
    }

    /// Divides the wall time of fused passes by how long the threads spent in each.
    fn share_time(&mut self, group: &[&Arc<dyn Pass>], outcomes: &[Outcome], wall: Duration) {
        let total: Duration = outcomes.iter().flat_map(|outcome| &outcome.times).sum();
        for (index, pass) in group.iter().enumerate().filter(|_| !total.is_zero()) {
            let own: Duration = outcomes
                .iter()
                .filter_map(|outcome| outcome.times.get(index))
                .sum();
            self.record(pass, wall.mul_f64(own.div_duration_f64(total)));
        }
    }

    fn record(&mut self, pass: &Arc<dyn Pass>, time: Duration) {
        let Some(timings) = &mut self.watch.timings else {
            return;
        };
        match timings
            .iter_mut()
            .find(|timing| Arc::ptr_eq(&timing.pass, pass))
        {
            Some(timing) => timing.time += time,
            None => timings.push(Timing {
                pass: pass.clone(),
                time,
            }),
        }
    }

    fn dump(&mut self, ir: &Ir, pass: &Arc<dyn Pass>, anchors: &[OpId]) -> Result {
        let Some((options, out)) = &mut self.watch.dump else {
            return Ok(());
        };
        let written = anchors
            .iter()
            .filter(|op| ir.contains(**op))
            .try_for_each(|op| {
                writeln!(
                    out,
                    "// -----// IR Dump After {} ({}) //----- //",
                    pass.title(),
                    pass.name()
                )?;
                // Custom printers rely on what the verifier checks.
                let generic =
                    options.generic || (!self.watch.verify_each && ir.op(*op).verify().is_err());
                let mut options = *options;
                options.generic = generic;
                ir.op(*op).print(options, out)?;
                writeln!(out)
            });
        written.map_err(|error| {
            misuse(format_args!(
                "cannot print the IR after '{}': {error}",
                pass.name()
            ))
        })
    }
}

fn blame(error: Diagnostic, pass: &Arc<dyn Pass>) -> Diagnostic {
    error.note(format_args!(
        "the IR is invalid after the pass '{}'",
        pass.name()
    ))
}
