//! Traits: their descriptions, their compile-time face, and the table that answers for one op kind.
//!
//! A table is closed under implication when it is built, so a query never searches.

mod chain;
mod def;
mod marker;
mod registry;
mod shape;
mod table;

pub use chain::TraitChain;
pub use def::{
    Implied, InterfaceModel, Param, ParamDef, ParamKind, TraitArgument, TraitDef, TraitRole,
    TraitUse, TraitVerifier,
};
pub use marker::{Has, ImplementedBy, Interface, Trait, TypedOp};
pub use registry::TraitSlot;
pub use shape::{Part, ShapeRule};

pub(crate) use table::TraitTable;

pub(crate) mod plumbing {
    pub use super::marker::{Always, Both, HasId, Id, MethodsFor};
    pub use super::registry::DECLARED_TRAITS;
}
