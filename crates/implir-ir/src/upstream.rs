//! The dialects that come with MLIR.
//!
//! `mlir-opt` knows their ops and reads their text even where a context here does not. So a file
//! may rely on traits, aliases and resources of theirs, as it cannot with any other unknown dialect.

use crate::Op;

/// Sorted. Those that implir bundles whole are left out.
#[rustfmt::skip]
const DIALECTS: &[&str] = &[
    "acc", "amdgpu", "amx", "arm_neon", "arm_sme", "arm_sve", "async", "bufferization", "complex",
    "dlti", "emitc", "gpu", "irdl", "linalg", "llvm", "ml_program", "mpi", "nvgpu", "nvvm", "omp",
    "pdl", "pdl_interp", "ptr", "quant", "rocdl", "shape", "shard", "smt", "sparse_tensor", "spirv",
    "tensor", "test", "tosa", "transform", "vector", "wasmssa", "x86vector", "xegpu", "xevm",
];

pub(crate) fn has_dialect(name: &str) -> bool {
    DIALECTS.binary_search(&name).is_ok()
}

impl Op<'_> {
    /// Whether it is unregistered here but of a dialect that comes with MLIR. A verifier gives such
    /// an op the benefit of the doubt, since `mlir-opt` may know a trait of it. A pass never does.
    pub fn is_known_only_to_mlir(self) -> bool {
        !self.is_registered() && has_dialect(self.kind().dialect_name())
    }
}
