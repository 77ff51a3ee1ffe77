//! Trait-driven analyses for implir: calls, convergence, indexing and facts.

pub mod calls;
pub mod facts;
pub mod indexing;

mod convergence;

pub use convergence::Convergence;
