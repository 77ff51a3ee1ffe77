//! The inliner as the pass `--inline`.

use implir_ir::{Diagnostic, Ir, OpId, Result};

use super::{InlineOptions, Inliner};
use crate::growth::BUDGET_HELP;
use crate::pass::require_symbol_table;
use crate::{Options, Pass, PassContext, Pipeline};

/// The [setting](crate::PassManager::set) that makes [`Inline`] say why each remaining call remains.
#[derive(Clone, Copy, Default, Debug)]
pub struct ExplainInline;

/// Inlines calls, and simplifies the functions.
#[derive(Clone)]
#[non_exhaustive]
pub struct Inline {
    /// How to inline.
    pub options: InlineOptions,
    /// What to run on the functions before and after. By default it canonicalizes.
    pub pipeline: Pipeline,
}

impl Default for Inline {
    fn default() -> Self {
        let mut pipeline = Pipeline::default();
        pipeline.add(crate::Canonicalize::default());
        Inline {
            options: InlineOptions::default(),
            pipeline,
        }
    }
}

impl Pass for Inline {
    fn name(&self) -> &'static str {
        "inline"
    }

    fn summary(&self) -> &'static str {
        "Inline calls, and erase private functions that nothing names"
    }

    fn title(&self) -> &'static str {
        "Inliner"
    }

    fn options(&mut self, options: &mut Options<'_>) {
        let InlineOptions {
            wrap,
            budget,
            max_rounds,
            threshold,
            ..
        } = &mut self.options;
        // MLIR spells "no threshold" as -1.
        let mut percent = threshold.map_or(-1, i64::from);
        options
            .add(
                "wrap",
                "Put a callee in a scope op where only that makes inlining legal",
                wrap,
            )
            .add("budget", BUDGET_HELP, budget)
            .add(
                "max-iterations",
                "The most rounds of inlining (default: as many as it takes)",
                max_rounds,
            )
            .add(
                "inlining-threshold",
                "Inline callees of at most this percentage of the caller's size",
                &mut percent,
            )
            .pipeline(
                "default-pipeline",
                "The passes to run on each function (default: canonicalize)",
                &mut self.pipeline,
            );
        *threshold = u32::try_from(percent)
            .ok()
            .filter(|percent| *percent != u32::MAX);
    }

    fn creates(&self) -> Vec<&'static implir_ir::DialectDef> {
        self.pipeline.dialects()
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        require_symbol_table(self, ir.op(op))?;
        let mut inliner = Inliner::new(self.options);
        let mut clean_up =
            |ir: &mut Ir, functions: &[OpId]| cx.run_pipeline(ir, &self.pipeline, functions);
        inliner.run_in(
            ir,
            op,
            if self.pipeline.is_empty() {
                None
            } else {
                Some(&mut clean_up)
            },
        )?;
        if let Some(call) = inliner.over_budget() {
            let warning = Diagnostic::warning(
                call,
                "inlining reached its growth budget, so some calls remain",
            );
            cx.emit(warning.help("raise it with --inline=budget=N"));
        }
        if cx.setting::<ExplainInline>().is_some() {
            inliner
                .explain(ir.op(op))
                .into_iter()
                .for_each(|remark| cx.emit(remark));
        }
        Ok(())
    }
}
