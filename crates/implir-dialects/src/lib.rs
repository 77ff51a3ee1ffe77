//! MLIR's core dialects, written in the implir DSL with nothing that an outside crate lacks.

#[macro_use]
mod ensure;

pub mod affine;
pub mod arith;
pub mod cf;
pub mod func;
pub mod gpu;
pub mod index;
pub mod index_list;
pub mod lowering;
pub mod math;
pub mod memref;
pub mod scf;
pub mod ub;

mod facts;
mod numbers;
mod structured;

use implir_ir::{Context, ContextBuilder, DialectDef};

/// Every bundled dialect but `builtin`, which every context has.
pub static ALL: &[&DialectDef] = &[
    &func::DIALECT,
    &cf::DIALECT,
    &scf::DIALECT,
    &arith::DIALECT,
    &math::DIALECT,
    &index::DIALECT,
    &ub::DIALECT,
    &affine::DIALECT,
    &memref::DIALECT,
    &gpu::DIALECT,
];

/// The start of a context with every bundled dialect, to which more can be added.
pub fn context_builder() -> ContextBuilder {
    let mut builder = Context::builder();
    for dialect in ALL {
        builder.dialect(dialect);
    }
    builder
}

/// A context with every bundled dialect.
///
/// ```
/// let context = implir_dialects::context();
/// assert!(context.kind_named("scf.for").is_some());
/// ```
pub fn context() -> Context {
    context_builder().build()
}
