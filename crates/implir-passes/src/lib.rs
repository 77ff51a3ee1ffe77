//! Trait-driven passes for implir: the inliner, rewriting, conversion and clean-ups.
