//! Passes that merge, move and erase ops.

mod cse;
mod infer_convergence;
mod licm;
mod sink;
mod symbol_dce;

pub use cse::Cse;
pub use infer_convergence::InferConvergence;
pub use licm::LoopInvariantCodeMotion;
pub use sink::ControlFlowSink;
pub use symbol_dce::SymbolDce;
