//! Brings dialects over from MLIR's TableGen files, and writes reference docs.
//!
//! `llvm-tblgen --dump-json` is the front end. A dump is read into one model of a dialect, from
//! which [`Ods::load`] builds descriptions at run time and [`Ods::import`] writes a `dialect!`
//! module. So the two answer alike.
//!
//! ```
//! use implir_ir::{Context, traits::Commutative};
//! use implir_tblgen::Ods;
//!
//! let dump = r#"{
//!     "!instanceof": { "Op": ["Demo_MeetOp"] },
//!     "Demo": { "name": "demo" },
//!     "Commutative": { "trait": "IsCommutative", "cppNamespace": "::mlir::OpTrait" },
//!     "Demo_MeetOp": {
//!         "opDialect": { "def": "Demo" }, "opName": "meet", "traits": [{ "def": "Commutative" }]
//!     }
//! }"#;
//! let mut ods = Ods::new();
//! ods.add_dump("Demo.json", dump);
//!
//! let mut builder = Context::builder();
//! ods.load(&mut builder)?;
//! assert!(builder.build().kind_named("demo.meet").unwrap().has_trait::<Commutative>());
//! assert!(ods.import()?.code.contains(r#"op MeetOp "meet" [Commutative];"#));
//! # Ok::<(), implir_tblgen::Error>(())
//! ```

#[doc(hidden)]
pub mod flags;

mod dump;
mod error;
mod front_end;
mod import;
mod load;
mod markdown;
mod model;
mod ods;
mod read;
mod reference;
mod report;

pub use error::Error;
pub use front_end::FrontEnd;
pub use ods::{Import, Ods};
pub use reference::reference;
pub use report::{FormatCounts, Report};
