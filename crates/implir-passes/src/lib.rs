//! Trait-driven passes for implir: the inliner, rewriting, conversion and clean-ups.
//!
//! No pass here names an op. A dialect gets them all by declaring traits and interfaces.

pub mod conversion;
pub mod inline;

mod behaviour;
mod bind;
mod cleanup;
mod equivalence;
mod flat;
mod growth;
mod guards;
mod outline;
mod pass;
mod rewrite;
mod stack;
mod unroll;

pub use bind::Bind;
pub use cleanup::*;
pub use flat::{Flatten, VerifyFlat};
pub use guards::SimplifyGuards;
pub use outline::*;
pub use pass::*;
pub use rewrite::*;
pub use unroll::*;

use conversion::{Conversion, Rewriter, Target, TypeConverter};
use inline::{Inline, Inliner, Legality};

implir_ir::__private::debug_by_name! {
    Conversion, Greedy, Inline, Inliner<'_>, Legality<'_>, Options<'_>, Outliner, PassContext,
    PassManager, Patterns, Rewriter<'_>, Target, TypeConverter,
}

impl Registry {
    /// The passes of this crate.
    pub fn standard() -> Self {
        let mut registry = Registry::default();
        registry.add::<Canonicalize>();
        registry.add::<ControlFlowSink>();
        registry.add::<Cse>();
        registry.add::<Flatten>().add::<VerifyFlat>();
        registry.add::<InferConvergence>();
        registry.add::<Inline>();
        registry.add::<Bind>().add::<SimplifyGuards>();
        registry.add::<LoopInvariantCodeMotion>();
        registry.add::<Outline>();
        registry.add::<conversion::ReconcileUnrealizedCasts>();
        registry.add::<SymbolDce>();
        registry.add::<Unroll>();
        registry
    }
}
