//! An MLIR-style op and trait system in which traits imply traits.
//!
//! This is the one crate to depend on. The IR, the DSL and the catalogue of [`traits`] are at the
//! root; [`dialects`], [`analysis`] and [`passes`] build on them. The `driver` feature adds what a
//! command-line tool needs.
//!
//! ```
//! use implir::dialects::scf::ForOp;
//! use implir::prelude::*;
//!
//! // `scf.for` declares only `SingleBlockImplicitTerminator`, which implies this.
//! assert_trait!(ForOp: SingleBlock);
//! let context = implir::dialects::context();
//! assert!(context.kind_of(ForOp::DEF).has_trait::<SingleBlock>());
//! ```

pub use implir_analysis as analysis;
pub use implir_dialects as dialects;
pub use implir_ir::*;
#[cfg(feature = "driver")]
pub use implir_opt as opt;
pub use implir_passes as passes;
#[cfg(feature = "driver")]
pub use implir_tblgen as tblgen;
