//! End-to-end tests. They share one binary, since linking is slow.

mod affine;
mod arith;
mod compile_fail;
mod conversion;
mod driver;
mod dsl;
mod facts;
mod flat;
mod formats;
mod inline;
mod inline_dialects;
mod ir;
mod lowering;
mod memref;
mod ods;
mod parametric;
mod passes;
mod text;
mod toy;
