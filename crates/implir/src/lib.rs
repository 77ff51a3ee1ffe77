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
//!
//! Analyses and passes work on any dialect:
//!
//! ```
//! use implir::analysis::calls::CallGraph;
//! use implir::passes::inline::{InlineOptions, Inliner, legality};
//! use implir::prelude::*;
//!
//! let text = "
//!   func.func private @id(%x: i8) -> i8 { return %x : i8 }
//!   func.func @f(%x: i8) -> i8 { %y = call @id(%x) : (i8) -> i8  return %y : i8 }";
//! let mut ir = Ir::parse(&implir::dialects::context(), "input.mlir", text)?;
//!
//! let graph = CallGraph::new(ir.module());
//! let call = graph.ids().flat_map(|node| &graph[node].calls).next().unwrap();
//! assert!(legality(ir.op(call.op)).is_ok());
//!
//! Inliner::new(InlineOptions::default()).run(&mut ir);
//! assert!(!ir.to_string().contains("@id"));
//! # Ok::<(), Diagnostic>(())
//! ```
//!
//! | To | Start at |
//! |---|---|
//! | declare ops and traits | [`dialect!`], [`op_trait!`], [`traits`], [`constraints`] |
//! | read and print text | [`Ir::parse`], [`Op::print`] |
//! | query and edit IR | [`Op`], [`OpKind`], [`Builder`] |
//! | write a pass | [`passes::Pass`], [`passes::Patterns`], [`passes::conversion`] |

pub use implir_analysis as analysis;
pub use implir_dialects as dialects;
pub use implir_ir::*;
#[cfg(feature = "driver")]
pub use implir_opt as opt;
pub use implir_passes as passes;
#[cfg(feature = "driver")]
pub use implir_tblgen as tblgen;
