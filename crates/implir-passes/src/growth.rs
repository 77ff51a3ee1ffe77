//! How much the passes that copy code may grow it by default.

/// The growth that is allowed however small the input is.
const LEAST_BUDGET: u64 = 500_000;
/// The growth that is allowed per op of the input.
const BUDGET_PER_OP: u64 = 20;

/// The help of a pass's `budget` option.
pub(crate) const BUDGET_HELP: &str =
    "The most ops to create (default: 500000, or 20 times the input)";

/// The most ops to create from an input of `ops`.
pub(crate) fn default_budget(ops: u64) -> u64 {
    LEAST_BUDGET.max(BUDGET_PER_OP * ops)
}
