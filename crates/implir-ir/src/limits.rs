//! Bounds on what the parser accepts. Past any of them it stops with a located error.

/// How deep regions may nest.
pub const MAX_REGION_DEPTH: usize = 4096;

/// How deep types, attributes and affine expressions may nest, aliases expanded.
pub const MAX_NESTING: usize = 4096;

/// The widest integer type, as in MLIR.
pub const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// The most digits in one integer literal. Changing a number's base takes more than linear time.
pub const MAX_INTEGER_DIGITS: usize = 100_000;

/// How many bytes aliases and wide dense elements may add to a file, beyond
/// [`MAX_EXPANSION_RATIO`] times its own size.
pub const MAX_EXPANSION: u64 = 256 << 20;

/// How many times its own size a file may grow before [`MAX_EXPANSION`] starts to count.
pub const MAX_EXPANSION_RATIO: u64 = 64;
