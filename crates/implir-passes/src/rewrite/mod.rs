//! Rewrite patterns, and the driver that applies them until nothing changes.

mod branches;
mod canonicalize;
mod constants;
mod dead_arguments;
mod dead_blocks;
mod fold;
mod greedy;
mod merge_blocks;
mod order;
mod patterns;

pub use canonicalize::Canonicalize;
pub use greedy::{Greedy, GreedyConfig, RegionSimplify};
pub use patterns::Patterns;
