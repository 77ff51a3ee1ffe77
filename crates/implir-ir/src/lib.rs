//! The implir IR: ops, traits, types, attributes, the verifier and MLIR text.
