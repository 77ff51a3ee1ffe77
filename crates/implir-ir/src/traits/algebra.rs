//! Traits that say what an op computes.

use crate::op_trait;
use crate::traits::SameOperandsAndResultType;

op_trait! {
    /// The order of the op's operands does not matter.
    pub trait Commutative core(16);

    /// `f(f(x))` is `f(x)`, or with two operands, `f(x, x)` is `x`.
    pub trait Idempotent core(17) requires SameOperandsAndResultType shape { operands 1..=2, results 1 };

    /// `f(f(x))` is `x`.
    pub trait Involution core(18) requires SameOperandsAndResultType shape { operands 1, results 1 };

    /// The op stands for a constant: what it folds to, or else its `value` attribute.
    pub trait ConstantLike core(19) shape { operands 0, results 1 };
}
