//! Affine expressions, and the maps and sets that are made of them.

mod build;
mod expr;
mod flatten;
mod map;
#[cfg(test)]
mod tests;

pub use expr::{AffineExpr, AffineKind, AffineOp};
pub use map::{AffineConstraint, AffineMap, IntegerSet};
