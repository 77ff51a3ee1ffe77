//! Running a pipeline on a module.

use std::any::{Any, TypeId};
use std::io::Write;
use std::sync::Arc;
use std::time::Duration;

use implir_ir::{Diagnostic, Ir, PrintOptions, Result};

use super::runner::{Runner, Watch};
use super::{PassContext, Pipeline};

/// Runs a [`Pipeline`], and verifies, times and prints between its passes. [`Pass`](super::Pass)
/// has an example. Functions are shared among the threads of the current `rayon` pool.
pub struct PassManager {
    pipeline: Pipeline,
    watch: Watch,
    cx: PassContext,
}

impl PassManager {
    /// A manager that verifies what each pass has changed.
    pub fn new(pipeline: Pipeline) -> Self {
        let watch = Watch {
            verify_each: true,
            ..Watch::default()
        };
        PassManager {
            pipeline,
            watch,
            cx: PassContext::default(),
        }
    }

    /// Sets whether to verify after each pass. If not, nothing is verified.
    pub fn verify_each(&mut self, verify: bool) -> &mut Self {
        self.watch.verify_each = verify;
        self
    }

    /// Starts to record [`timings`](Self::timings).
    pub fn enable_timing(&mut self) -> &mut Self {
        self.watch.timings = Some(Vec::new());
        self
    }

    /// Writes to `out`, after each pass, the op that it ran on.
    pub fn print_after_all(
        &mut self,
        options: PrintOptions,
        out: impl Write + Send + 'static,
    ) -> &mut Self {
        self.watch.dump = Some((options, Box::new(out)));
        self
    }

    /// Gives all passes a value, which they find by its type with [`PassContext::setting`].
    pub fn set<T: Any + Send + Sync>(&mut self, setting: T) -> &mut Self {
        self.cx
            .settings
            .insert(TypeId::of::<T>(), Arc::new(setting));
        self
    }

    /// Runs the pipeline on a module that verifies. It stops after the first pass that fails.
    pub fn run(&mut self, ir: &mut Ir) -> Result {
        self.pipeline.check(ir.context())?;
        let (module, anchor) = (ir.module(), &self.pipeline.anchor);
        if !anchor.matches(module) {
            let message = format!(
                "can't run '{anchor}' pass manager on '{}' op",
                module.name()
            );
            return Err(Diagnostic::error(module.loc(), message));
        }
        let module = module.id();
        let result = Runner::new(&mut self.cx, &mut self.watch).run(ir, &self.pipeline, &[module]);
        // Ids and revisions mean nothing in the next module.
        self.cx.analyses.clear();
        self.cx.module_analyses.clear();
        self.cx.scratch.clear();
        result.map_err(|error| error.placed(ir.context()))
    }

    /// Takes the warnings and remarks so far, which are kept even if a run fails.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.cx.diagnostics)
    }

    /// The [title](super::Pass::title) of each pass that has run, and its share of the wall time.
    pub fn timings(&self) -> impl Iterator<Item = (&'static str, Duration)> + '_ {
        self.watch
            .timings
            .iter()
            .flatten()
            .map(|timing| (timing.pass.title(), timing.time))
    }
}
