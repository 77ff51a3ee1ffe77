//! What a running pass can reach besides the IR.

use std::any::{Any, TypeId};
use std::sync::Arc;

use implir_ir::{Diagnostic, HashMap, Ir, Op, OpId, Result, SymbolTables};

use super::Pipeline;
use super::runner::{Runner, Watch};

type Shared = Arc<dyn Any + Send + Sync>;

/// Facts about an op, which the pass manager keeps until the op changes.
pub trait Analysis: Any + Send + Sync {
    /// Works them out.
    fn compute(op: Op<'_>) -> Self;
}

impl Analysis for SymbolTables {
    fn compute(op: Op<'_>) -> Self {
        SymbolTables::within(op)
    }
}

/// Names an analysis for [`Pass::needs`](super::Pass::needs).
#[derive(Clone, Copy, Debug)]
pub struct Need(pub(super) fn(&mut PassContext, &Ir));

impl Need {
    /// The analysis `A` of the outermost module.
    pub fn of<A: Analysis>() -> Self {
        Need(|cx, ir| {
            let analysis = cx.analysis::<A>(ir.module());
            cx.module_analyses.insert(TypeId::of::<A>(), analysis);
        })
    }
}

/// Gives a pass analyses, settings and scratch space, and takes its warnings and remarks.
#[derive(Default)]
pub struct PassContext {
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) settings: HashMap<TypeId, Shared>,
    pub(super) module_analyses: HashMap<TypeId, Shared>,
    /// Each with the revision that it was computed at.
    pub(super) analyses: HashMap<(OpId, TypeId), (u64, Shared)>,
    pub(super) scratch: Vec<Box<dyn Any + Send>>,
}

impl PassContext {
    /// Reports a warning or a remark. They come out in the order of the IR, on any number of threads.
    pub fn emit(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// The analysis `A` of `op`, computed afresh only if the op has changed. A pass that works on
    /// one function may ask only about that function and the ops in it.
    pub fn analysis<A: Analysis>(&mut self, op: Op<'_>) -> Arc<A> {
        let (key, revision) = ((op.id(), TypeId::of::<A>()), op.ir().revision(op.id()));
        let cached = self.analyses.get(&key).filter(|(at, _)| *at == revision);
        if let Some(analysis) = cached.and_then(|(_, analysis)| analysis.clone().downcast().ok()) {
            return analysis;
        }
        let analysis = Arc::new(A::compute(op));
        self.analyses.insert(key, (revision, analysis.clone()));
        analysis
    }

    /// The analysis `A` of the module as it was when the pass began, if the pass
    /// [needs](super::Pass::needs) it.
    pub fn module_analysis<A: Analysis>(&self) -> Option<Arc<A>> {
        self.module_analyses
            .get(&TypeId::of::<A>())?
            .clone()
            .downcast()
            .ok()
    }

    /// The value of this type that was given to [`PassManager::set`](super::PassManager::set).
    pub fn setting<T: Any>(&self) -> Option<&T> {
        self.settings.get(&TypeId::of::<T>())?.downcast_ref()
    }

    /// A value that this thread keeps from one function to the next, to spare allocations.
    /// Nothing that it holds from earlier functions may affect the result.
    pub fn scratch<T: Any + Send + Default>(&mut self) -> &mut T {
        let index = self
            .scratch
            .iter()
            .position(|held| held.is::<T>())
            .unwrap_or_else(|| {
                self.scratch.push(Box::new(T::default()));
                self.scratch.len() - 1
            });
        self.scratch[index]
            .downcast_mut()
            .expect("it was found by its type")
    }

    /// Runs a pipeline on each of `ops`, from within a [`Scope::Whole`](super::Scope::Whole) pass.
    pub fn run_pipeline(&mut self, ir: &mut Ir, pipeline: &Pipeline, ops: &[OpId]) -> Result {
        let ours = std::mem::take(&mut self.module_analyses);
        let result = Runner::new(self, &mut Watch::default()).run(ir, pipeline, ops);
        self.module_analyses = ours;
        result
    }

    /// A context for another thread.
    pub(super) fn fork(
        settings: &HashMap<TypeId, Shared>,
        analyses: &HashMap<TypeId, Shared>,
    ) -> Self {
        Self {
            settings: settings.clone(),
            module_analyses: analyses.clone(),
            ..Self::default()
        }
    }
}
