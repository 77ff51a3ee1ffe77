//! An MLIR-style op and trait system in which traits imply traits.
