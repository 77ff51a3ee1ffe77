//! What is known about integer values at each place, and a prover that uses it.
//!
//! Ops contribute facts through the interfaces of [`implir_ir::traits`], such as
//! [`RegionFacts`](implir_ir::traits::RegionFacts). [`walk_with_facts`] and [`FactVisitor`] collect
//! them without judging any, and a [`Prover`] decides conditions from them.
//!
//! Facts are about values, never about memory: one about a loaded value says nothing of the next
//! load. The IR must have been verified.

mod list;
mod prover;
mod range;
mod sources;
mod visitor;

pub use list::Facts;
pub use prover::Prover;
pub use visitor::{FactVisitor, Flow, Next, Site, walk_with_facts};
