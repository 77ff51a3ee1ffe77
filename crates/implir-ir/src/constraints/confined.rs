//! Constraints that narrow another, as in `I64Attr & IntPositive`.

use super::{AttrConstraint, Test};
use crate::Attr;

macro_rules! predicates {
    ($($name:ident $summary:literal = $test:expr;)*) => {$(
        #[doc = concat!("Accepts an attribute ", $summary, ".")]
        pub const $name: AttrConstraint = AttrConstraint::new($summary, $test);
    )*};
}

predicates! {
    IntNonNegative "whose value is non-negative" = |attr| number(attr).is_some_and(|n| n >= 0);
    IntPositive "whose value is positive" = |attr| number(attr).is_some_and(|n| n > 0);
    IntPowerOf2 "whose value is a power of two > 0" =
        |attr| number(attr).is_some_and(|n| n > 0 && n.count_ones() == 1);
    DenseArrayNonNegative "whose elements are non-negative" =
        |attr| numbers(attr).is_some_and(|all| all.iter().all(|&n| n >= 0));
    DenseArrayStrictlyPositive "whose elements are positive" =
        |attr| numbers(attr).is_some_and(|all| all.iter().all(|&n| n > 0));
    DenseArraySorted "whose elements do not decrease" =
        |attr| numbers(attr).is_some_and(|all| all.is_sorted());
    DenseArrayStrictlySorted "whose elements increase" =
        |attr| numbers(attr).is_some_and(|all| all.is_sorted_by(|a, b| a < b));
}

macro_rules! bounds {
    ($($name:ident $summary:literal = $measure:ident $relation:tt;)*) => {$(
        #[doc = concat!("Accepts an attribute ", $summary, ", where `{}` is `bound`.")]
        pub const fn $name(bound: i64) -> AttrConstraint {
            let test = |attr, bound| $measure(attr).is_some_and(|n| n $relation i128::from(bound));
            AttrConstraint::of($summary, Test::Number(test, bound))
        }
    )*};
}

bounds! {
    IntMinValue "whose minimum value is {}" = number >=;
    IntMaxValue "whose maximum value is {}" = number <=;
    IntNEQValue "whose value is not {}" = number !=;
    ArrayCount "with exactly {} elements" = length ==;
    ArrayMinCount "with at least {} elements" = length >=;
    ArrayMaxCount "with at most {} elements" = length <=;
}

/// Accepts an integer that is one of `values`.
pub const fn IntIsOneOf(values: &'static [i64]) -> AttrConstraint {
    let test = |attr: Attr, values: &[i64]| attr.as_i64().is_some_and(|n| values.contains(&n));
    AttrConstraint::of("whose value is {}", Test::Numbers(test, values))
}

fn number(attr: Attr) -> Option<i128> {
    match attr.ty()?.is_unsigned_integer() {
        true => attr.as_int()?.to_u64().map(i128::from),
        false => attr.as_i64().map(i128::from),
    }
}

fn numbers(attr: Attr) -> Option<Vec<i128>> {
    attr.as_dense_array()?.iter().map(number).collect()
}

/// The length of an array, dense or not.
fn length(attr: Attr) -> Option<i128> {
    let dense = || attr.as_dense_array().map(|array| array.len());
    Some(attr.as_array().map(<[Attr]>::len).or_else(dense)? as i128)
}
