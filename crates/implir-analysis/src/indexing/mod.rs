//! Checked indexing: symbols, affine index expressions, dimensions and launch parameters.
//!
//! Everything starts from an [`IndexContext`]. The lifetime `'s` on the types here is that of the
//! symbols in them: `'static`, or that of a [dry run](IndexContext::dry_run).
//!
//! ```
//! use implir_analysis::indexing::{AffineIndex, IndexContext, LaunchBindings, LaunchRole};
//!
//! let mut context = IndexContext::new();
//! let rows = context.static_symbol("rows", Some(8), Some(LaunchRole::Extent));
//! let offset = AffineIndex::new([(4, rows.symbol())], -1)?;
//! assert_eq!(offset.bounds(&[rows.clone()])?, Some(-1..=31));
//!
//! let mut launch = LaunchBindings::new([rows])?;
//! assert!(launch.validate(None).is_err());
//! launch.set("example", "rows", 8, None)?;
//! launch.validate(None)?;
//! # Ok::<(), implir_analysis::indexing::IndexError>(())
//! ```

mod affine;
mod arguments;
mod context;
mod dimension;
mod error;
mod launch;
mod statics;

pub use affine::{AffineIndex, AffineSum};
pub(crate) use arguments::launch_facts;
pub use arguments::{LaunchArgument, launch_arguments};
pub use context::{DryRun, IndexContext, IndexSymbol, ShapeWriter};
pub use dimension::{Checkpoint, DimensionRef, Solution};
pub use error::{IndexError, Misfit};
pub use launch::{IndexWidth, LaunchBindings};
pub use statics::{LaunchRole, RangeCache, StaticSymbol};
