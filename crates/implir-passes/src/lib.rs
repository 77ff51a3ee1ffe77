//! Trait-driven passes for implir: the inliner, rewriting, conversion and clean-ups.
//!
//! No pass here names an op. A dialect gets them all by declaring traits and interfaces.

pub mod inline;

mod bind;
mod guards;
mod pass;

pub use bind::Bind;
pub use guards::SimplifyGuards;
pub use pass::*;

impl Registry {
    /// The passes of this crate.
    pub fn standard() -> Self {
        let mut registry = Registry::default();
        registry.add::<inline::Inline>();
        registry.add::<Bind>().add::<SimplifyGuards>();
        registry
    }
}
