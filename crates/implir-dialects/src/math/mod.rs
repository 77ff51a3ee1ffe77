//! The `math` dialect: elementary functions.
//!
//! Only functions with one exactly specified result are folded. Those of a C library, such as
//! `sin`, would make the output depend on the machine that runs the compiler.

mod fold;

use implir_ir::Rounding;
use implir_ir::prelude::*;

use crate::arith::{self, FastMath, bool_like};

dialect! {
    /// Functions of integers and floats, and of vectors and tensors of them.
    dialect math [Inlinable, Pure, ElementwiseMappable] {
        constant arith::make_constant
        depends [arith::DIALECT]
    }

    template Flagged { attributes { fastmath: FastMath = FastMath::NONE } }
    template Function<T> [SameOperandsAndResultType] {
        results { result: T }
        verify verify_result_type
    }
    template FloatFunction: Function<FloatLike> + Flagged {}
    template Unary: FloatFunction {
        operands { operand: FloatLike }
        format "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
    }
    template Binary: FloatFunction {
        operands { lhs: FloatLike, rhs: FloatLike }
        format "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
    }
    template Test: Flagged {
        operands { operand: FloatLike }
        results { result: BoolLike = bool_like(operand) }
        format "$operand attr-dict `:` type($operand)"
    }
    template IntUnary: Function<SignlessIntegerOrIndexLike> {
        operands { operand: SignlessIntegerOrIndexLike }
        format "$operand attr-dict `:` type($result)"
    }

    /// The magnitude of a signed integer.
    op AbsIOp "absi": IntUnary { fold |op, c| fold::unary(*op, c, |a: ApInt| a.abs()) }
    /// The number of clear bits above the highest set one.
    op CountLeadingZerosOp "ctlz": IntUnary {
        fold |op, c| fold::count(*op, c, ApInt::leading_zeros)
    }
    /// The number of clear bits below the lowest set one.
    op CountTrailingZerosOp "cttz": IntUnary {
        fold |op, c| fold::count(*op, c, ApInt::trailing_zeros)
    }
    /// The number of set bits.
    op CtPopOp "ctpop": IntUnary { fold |op, c| fold::count(*op, c, ApInt::count_ones) }
    /// A signed integer to the power of another.
    op IPowIOp "ipowi": Function<SignlessIntegerOrIndexLike> {
        operands { lhs: SignlessIntegerOrIndexLike, rhs: SignlessIntegerOrIndexLike }
        format "$lhs `,` $rhs attr-dict `:` type($result)"
        fold fold::power
    }

    /// Whether a float is neither infinite nor NaN.
    op IsFiniteOp "isfinite": Test { fold |op, c| fold::test(*op, c, ApFloat::is_finite) }
    /// Whether a float is infinite.
    op IsInfOp "isinf": Test { fold |op, c| fold::test(*op, c, ApFloat::is_infinite) }
    /// Whether a float is NaN.
    op IsNaNOp "isnan": Test { fold |op, c| fold::test(*op, c, ApFloat::is_nan) }
    /// Whether a float is finite, not zero and not subnormal.
    op IsNormalOp "isnormal": Test { fold |op, c| fold::test(*op, c, ApFloat::is_normal) }

    /// A float without its sign.
    op AbsFOp "absf": Unary { fold |op, c| fold::unary(*op, c, ApFloat::abs) }
    /// `lhs` with the sign of `rhs`.
    op CopySignOp "copysign": Binary { fold fold::copy_sign }
    /// Rounds up to a whole number.
    op CeilOp "ceil": Unary { fold |op, c| fold::round(*op, c, Rounding::Up) }
    /// Rounds down to a whole number.
    op FloorOp "floor": Unary { fold |op, c| fold::round(*op, c, Rounding::Down) }
    /// Rounds toward zero to a whole number.
    op TruncOp "trunc": Unary { fold |op, c| fold::round(*op, c, Rounding::TowardZero) }
    /// The nearest whole number, with ties away from zero.
    op RoundOp "round": Unary { fold |op, c| fold::round(*op, c, Rounding::NearestAway) }
    /// The nearest whole number, with ties to the even one.
    op RoundEvenOp "roundeven": Unary { fold |op, c| fold::round(*op, c, Rounding::NearestEven) }
    /// The square root.
    op SqrtOp "sqrt": Unary { fold fold::square_root }
    /// One over the square root.
    op RsqrtOp "rsqrt": Unary;
    /// The cube root.
    op CbrtOp "cbrt": Unary;
    /// `e` to the power of the operand.
    op ExpOp "exp": Unary;
    /// Two to the power of the operand.
    op Exp2Op "exp2": Unary;
    /// `exp(x) - 1`.
    op ExpM1Op "expm1": Unary;
    /// The natural logarithm.
    op LogOp "log": Unary;
    /// The logarithm to base 2.
    op Log2Op "log2": Unary;
    /// The logarithm to base 10.
    op Log10Op "log10": Unary;
    /// `log(1 + x)`.
    op Log1pOp "log1p": Unary;
    /// The error function.
    op ErfOp "erf": Unary;
    /// `1 - erf(x)`.
    op ErfcOp "erfc": Unary;
    /// The sine.
    op SinOp "sin": Unary;
    /// The cosine.
    op CosOp "cos": Unary;
    /// The tangent.
    op TanOp "tan": Unary;
    /// The inverse sine.
    op AsinOp "asin": Unary;
    /// The inverse cosine.
    op AcosOp "acos": Unary;
    /// The inverse tangent.
    op AtanOp "atan": Unary;
    /// The hyperbolic sine.
    op SinhOp "sinh": Unary;
    /// The hyperbolic cosine.
    op CoshOp "cosh": Unary;
    /// The hyperbolic tangent.
    op TanhOp "tanh": Unary;
    /// The inverse hyperbolic sine.
    op AsinhOp "asinh": Unary;
    /// The inverse hyperbolic cosine.
    op AcoshOp "acosh": Unary;
    /// The inverse hyperbolic tangent.
    op AtanhOp "atanh": Unary;
    /// The angle of the point whose `y` is `lhs` and whose `x` is `rhs`.
    op Atan2Op "atan2": Binary;
    /// A float to the power of another.
    op PowFOp "powf": Binary;

    /// A float to the power of a signed integer.
    op FPowIOp "fpowi": Flagged [SameOperandsAndResultShape, AllTypesMatch<lhs, result>] {
        operands { lhs: FloatLike, rhs: SignlessIntegerOrIndexLike }
        results { result: FloatLike }
        format "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs) `,` type($rhs)"
    }
    /// The sine and the cosine.
    op SincosOp "sincos": Flagged [SameOperandsAndResultShape, AllTypesMatch<operand, sin, cos>] {
        operands { operand: FloatLike }
        results { sin: FloatLike, cos: FloatLike }
        format "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($operand)"
        result_names arith::name_results
    }
    /// `a * b + c`, rounded once.
    op FmaOp "fma": FloatFunction {
        operands { a: FloatLike, b: FloatLike, c: FloatLike }
        format "$a `,` $b `,` $c (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
    }
    /// The float between `min` and `max` that is nearest to `value`.
    op ClampFOp "clampf": FloatFunction {
        operands { value: FloatLike, min: FloatLike, max: FloatLike }
        format "$value `to` ` ` `[` $min `,` $max `]` (`fastmath` `` $fastmath^)? attr-dict
                `:` type($result)"
    }
}

/// `SameOperandsAndResultType` lets static and dynamic sizes mix, but not in the result.
fn verify_result_type(op: Op<'_>) -> Result {
    let (wanted, found) = (op.operand(0).ty(), op.result(0).ty());
    if wanted == found {
        return Ok(());
    }
    Err(op.error(format_args!(
        "inferred type(s) '{wanted}' are incompatible with return type(s) of operation '{found}'"
    )))
}
