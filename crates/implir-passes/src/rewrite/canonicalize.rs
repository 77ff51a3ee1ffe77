//! The `canonicalize` pass.

use implir_ir::{Ir, OpId, Result};

use super::{Greedy, GreedyConfig, Patterns};
use crate::{Options, Pass, PassContext, Scope};

/// Runs the [`Greedy`] driver with the [canonical patterns](Patterns::canonical).
#[derive(Clone, Copy, Default, Debug)]
#[non_exhaustive]
pub struct Canonicalize {
    /// The driver's settings.
    pub config: GreedyConfig,
    /// Whether it is an error to stop at a limit, as patterns that undo each other do.
    pub test_convergence: bool,
}

impl Canonicalize {
    /// Canonicalizes all that is in `op`, and says whether anything changed.
    pub fn apply(&self, ir: &mut Ir, op: OpId) -> bool {
        let (mut greedy, patterns) = (Greedy::default(), Patterns::canonical(ir.context()));
        greedy.config = self.config;
        greedy.run_everywhere(ir, op, &patterns)
    }
}

impl Pass for Canonicalize {
    fn name(&self) -> &'static str {
        "canonicalize"
    }

    fn summary(&self) -> &'static str {
        "Fold, erase dead code, and apply each dialect's canonicalization patterns"
    }

    fn title(&self) -> &'static str {
        "Canonicalizer"
    }

    fn scope(&self) -> Scope {
        Scope::Local
    }

    fn options(&mut self, options: &mut Options<'_>) {
        options
            .limit(
                "max-iterations",
                "The most rounds over all ops, or -1",
                &mut self.config.max_iterations,
            )
            .limit(
                "max-num-rewrites",
                "The most rewrites in a round, or -1",
                &mut self.config.max_rewrites,
            )
            .add(
                "region-simplify",
                "disabled, normal, or aggressive to merge blocks",
                &mut self.config.regions,
            )
            .add(
                "test-convergence",
                "Fail if a limit is reached",
                &mut self.test_convergence,
            )
            .add(
                "top-down",
                "Visit ops in the order of the text",
                &mut self.config.top_down,
            );
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        let (greedy, patterns) = cx.scratch::<(Greedy, Option<Patterns>)>();
        greedy.config = self.config;
        greedy.run(
            ir,
            op,
            patterns.get_or_insert_with(|| Patterns::canonical(ir.context())),
        );
        if self.test_convergence && !greedy.converged() {
            return Err(ir
                .op(op)
                .error("still changed when canonicalization reached its limit"));
        }
        Ok(())
    }
}
