//! `--flatten`.

use implir_ir::HashSet;
use implir_ir::prelude::*;

use super::expand::expand;
use super::rehearsal::{Rehearsal, Site};
use super::survey::{Reach, Survey};
use super::verify::check;
use crate::inline::{Candidate, InlineOptions, Inliner};
use crate::{Greedy, Options, Pass, PassContext, Patterns};

/// What may be built while a kernel reaches recursion: enough to find out that constants rule the
/// recursion out, and what else is in the way.
const BUDGET_WITH_RECURSION: u64 = 50_000;
/// A round takes the time of the whole module, so their number is bounded apart from the budget.
const MOST_ROUNDS: usize = 1000;

/// Inlines, folds, resolves dynamic calls and unrolls until nothing changes, then checks as
/// [`VerifyFlat`](crate::VerifyFlat) does.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Flatten {
    /// The most ops to create, by inlining and unrolling together. By default 10 million.
    pub budget: u64,
    /// Whether it is an error for anything to remain. If not, passing the budget is a warning.
    pub verify: bool,
}

impl Default for Flatten {
    fn default() -> Self {
        Flatten {
            budget: 10_000_000,
            verify: true,
        }
    }
}

impl Pass for Flatten {
    fn name(&self) -> &'static str {
        "flatten"
    }

    fn summary(&self) -> &'static str {
        "Inline, fold and unroll until public functions are flat, or report what is in the way"
    }

    fn options(&mut self, options: &mut Options<'_>) {
        options
            .add(
                "budget",
                "The most ops to create (default: 10000000)",
                &mut self.budget,
            )
            .add(
                "verify",
                "Fail unless the result is flat (default: true)",
                &mut self.verify,
            );
    }

    fn run(&self, ir: &mut Ir, module: OpId, cx: &mut PassContext) -> Result {
        let mut job = Job::new(*self, ir, module);
        job.greedy.run_everywhere(ir, module, &job.patterns);
        let mut survey = Survey::new(ir.op(module));
        for _ in 0..MOST_ROUNDS {
            if !job.round(ir, &survey)? {
                break;
            }
            survey = Survey::new(ir.op(module));
        }
        match self.verify {
            true => check(ir.op(module), &survey, Some(job.inlining)),
            false => {
                job.over_budget
                    .into_iter()
                    .for_each(|warning| cx.emit(warning));
                Ok(())
            }
        }
    }
}

struct Job {
    options: Flatten,
    module: OpId,
    inlining: InlineOptions,
    greedy: Greedy,
    patterns: Patterns,
    spent: u64,
    /// The loops and calls that the budget did not cover.
    refused: HashSet<Site>,
    over_budget: Vec<Diagnostic>,
    reported: HashSet<Loc>,
}

impl Job {
    fn new(options: Flatten, ir: &Ir, module: OpId) -> Self {
        let mut greedy = Greedy::default();
        greedy.config.max_iterations = usize::MAX;
        Job {
            options,
            module,
            inlining: InlineOptions {
                wrap: true,
                must_finish: options.verify,
                ..InlineOptions::default()
            },
            greedy,
            patterns: Patterns::canonical(ir.context()),
            spent: 0,
            refused: HashSet::new(),
            over_budget: Vec::new(),
            reported: HashSet::new(),
        }
    }

    /// Inlines, or else unrolls one level of loops, and says whether that changed anything.
    /// Inlining goes first, so that a callee is copied and simplified once for a whole loop.
    fn round(&mut self, ir: &mut Ir, survey: &Survey) -> Result<bool> {
        let recursion = if self.options.verify {
            survey.recursion(ir)
        } else {
            Vec::new()
        };
        let budget = match recursion.is_empty() {
            true => self.options.budget,
            false => self.options.budget.min(BUDGET_WITH_RECURSION),
        };
        let left = budget.saturating_sub(self.spent);
        // A callee that stays may be dead once the loops around its calls are gone.
        let changed = self.inline(ir, survey, left)
            || self.unroll(ir, survey, Reach::Kernel, left)
            || self.unroll(ir, survey, Reach::Called, left);
        if self.options.verify {
            let over_budget = std::mem::take(&mut self.over_budget);
            let is_cut_short = !over_budget.is_empty() && !recursion.is_empty();
            Diagnostic::join(if is_cut_short { recursion } else { over_budget })?;
        }
        Ok(changed)
    }

    fn inline(&mut self, ir: &mut Ir, survey: &Survey, left: u64) -> bool {
        let mut options = self.inlining;
        (options.budget, options.max_rounds) = (Some(left), Some(1));
        let is_needed = |candidate: Candidate<'_>| {
            survey.reaches(candidate.call) && !survey.is_recursive(candidate.callee)
        };
        let mut inliner = Inliner::new(options).with_policy(is_needed);
        let changed = inliner.run_on(ir, self.module);
        self.spent += left - inliner.budget_left().unwrap_or(left);
        if let Some(call) = inliner.over_budget() {
            self.refuse(
                call,
                "inlining this call",
                "the calls in its callee are counted too",
            );
        }
        if changed && !self.has_failed() {
            self.greedy.run_everywhere(ir, self.module, &self.patterns);
        }
        changed
    }

    fn unroll(&mut self, ir: &mut Ir, survey: &Survey, reach: Reach, left: u64) -> bool {
        if self.has_failed() {
            return false;
        }
        let mut rehearsal = Rehearsal::new(left, &self.refused);
        let plans: Vec<_> = survey
            .functions(reach)
            .map(|(function, _)| (function, rehearsal.plan(ir.op(function))))
            .collect();
        for refusal in rehearsal.into_refusals() {
            let note = match refusal.trips {
                Some(trips) => {
                    format!("it runs {trips} times, and the loops in it are counted too")
                }
                None => "it had not ended by then, and may never end".to_owned(),
            };
            self.refused.insert(refusal.site);
            self.refuse(refusal.loc, "unrolling this loop", &note);
        }
        if self.has_failed() {
            return false;
        }
        let mut changed = false;
        for (function, plans) in plans.into_iter().filter(|(_, plans)| !plans.is_empty()) {
            let created = expand(ir, function, plans, &mut self.greedy, &self.patterns);
            self.spent += created.unwrap_or(0);
            changed |= created.is_some();
        }
        changed
    }

    fn has_failed(&self) -> bool {
        self.options.verify && !self.over_budget.is_empty()
    }

    fn refuse(&mut self, loc: Loc, what: &str, note: &str) {
        let message = format!(
            "{what} would pass the budget of {} ops",
            self.options.budget
        );
        let diagnostic = match self.options.verify {
            true => Diagnostic::error(loc, message),
            false => Diagnostic::warning(loc, message),
        };
        if self.reported.insert(loc) {
            let help = "raise it with --flatten=budget=N";
            self.over_budget.push(diagnostic.note(note).help(help));
        }
    }
}
