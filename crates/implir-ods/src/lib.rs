//! The shapes of implir ops, their checks, and the assembly-format compiler.
