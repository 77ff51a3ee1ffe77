//! End-to-end tests. They share one binary, since linking is slow.

mod formats;
mod parametric;
mod compile_fail;
mod dsl;
mod memref;
mod driver;
mod inline;
mod inline_dialects;
mod ir;
