//! The catalogue of traits and interfaces. Passes know ops through these alone.

mod algebra;
mod branches;
mod calls;
mod convergence;
mod effects;
mod facts;
mod inlining;
mod loops;
mod outlining;
mod roles;
mod scopes;
mod structure;
mod symbols;
mod terms;
mod types;

pub use algebra::*;
pub use branches::*;
pub use calls::*;
pub use convergence::*;
pub use effects::*;
pub use facts::*;
pub use inlining::*;
pub use loops::*;
pub use outlining::*;
pub use scopes::*;
pub use structure::*;
pub use symbols::*;
pub use terms::*;
pub use types::*;

use crate::Type;

/// `'a', 'b'`, for messages.
pub(crate) fn quoted(types: impl Iterator<Item = Type>) -> String {
    types
        .map(|ty| format!("'{ty}'"))
        .collect::<Vec<_>>()
        .join(", ")
}
