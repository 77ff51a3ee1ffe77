//! MLIR's core dialects, written in the implir DSL.
