//! The implir IR: ops, traits, types, attributes, the verifier and MLIR text.
//!
//! Depend on the `implir` crate, which re-exports this one with the dialects and passes.

pub mod builtin;
pub mod constraints;
pub mod format;
pub mod infer;
pub mod limits;
pub mod linear;
pub mod traits;

// After `traits`, so that rustc names a trait by that path in its errors.
pub mod prelude;

mod affine;
mod arities;
mod attrs;
mod block_limits;
mod cfg;
mod context;
mod debug;
mod def;
mod diagnostic;
mod dominance;
mod dsl;
mod fold;
mod intern;
mod ir;
mod kind;
mod loc;
mod name;
mod parametric;
mod scoped;
mod symbols;
mod syntax;
mod text;
mod threads;
mod trait_table;
mod types;
mod upstream;
mod verify;

pub use affine::*;
pub use attrs::*;
pub use block_limits::*;
pub use cfg::*;
pub use context::*;
pub use def::*;
pub use diagnostic::*;
pub use dominance::*;
pub use dsl::*;
pub use fold::*;
pub use ir::*;
pub use kind::*;
pub use loc::*;
pub use name::*;
pub use parametric::*;
pub use scoped::ScopedTable;
pub use symbols::*;
pub use syntax::*;
pub use text::*;
pub use threads::*;
pub use trait_table::*;
pub use types::*;
pub use verify::SymbolUsers;

#[doc(hidden)]
pub type HashMap<K, V> = hashbrown::HashMap<K, V>;

#[doc(hidden)]
pub type HashSet<T> = hashbrown::HashSet<T>;

/// A short list of types.
pub type TypeList = smallvec::SmallVec<[Type; 4]>;

/// A short list of values.
pub type ValueList = smallvec::SmallVec<[ValueId; 4]>;

/// Runs `step` of a recursion, on a new stretch of stack if this one is nearly used up.
#[inline]
pub fn grow_stack<R>(step: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(128 << 10, 2 << 20, step)
}

/// The candidate that `word` is most likely a misspelling of, if any is close.
#[doc(hidden)]
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let limit = (word.len() / 3).clamp(1, 3);
    let close = candidates
        .into_iter()
        .filter(|known| known.len().abs_diff(word.len()) <= limit);
    let scored = close.map(|known| (strsim::damerau_levenshtein(word, known), known));
    scored
        .filter(|(distance, _)| *distance <= limit)
        .min()
        .map(|(_, known)| known)
}
