//! Trait-driven analyses for implir: calls, convergence, indexing and facts.

pub mod calls;
