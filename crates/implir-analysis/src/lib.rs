//! Trait-driven analyses for implir: calls, convergence, indexing and facts.

pub mod calls;
pub mod facts;
pub mod indexing;

mod convergence;

pub use convergence::Convergence;

implir_ir::__private::debug_by_name!(Convergence);
