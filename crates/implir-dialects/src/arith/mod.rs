//! The `arith` dialect: constants, and arithmetic on integers and floats.
//!
//! ```
//! use implir_dialects::arith::{self, AddIOp, ConstantOp};
//! use implir_ir::{Builder, Context, Ir, Type};
//!
//! let mut ir = Ir::new(&Context::builder().dialect(&arith::DIALECT).build());
//! let block = ir.module_block();
//! let b = &mut Builder::at_end(&mut ir, block);
//! let two = ConstantOp::int(b, Type::I32, 2);
//! AddIOp::build(b, two, two);
//! assert!(ir.to_string().contains("%0 = arith.addi %c2_i32, %c2_i32 : i32"));
//! ```

mod cast;
mod compare;
mod constant;
mod float;
mod integer;
mod rewrite;
mod select;

use implir_ir::prelude::*;

pub(crate) use self::constant::make_constant;
pub(crate) use self::integer::name_results;
use crate::numbers::Integer;
use crate::ub;

dialect! {
    /// Arithmetic on integers and floats, and on vectors and tensors of them.
    dialect arith [Inlinable] {
        constant make_constant depends [ub::DIALECT]
    }

    /// How two integers are compared: as signed (`s`) or unsigned (`u`) numbers.
    enum CmpIPredicate: I64 { Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge }

    /// How two floats are compared. With a NaN, ordered (`o`) is false and unordered (`u`) is true.
    enum CmpFPredicate: I64 {
        AlwaysFalse "false", Oeq, Ogt, Oge, Olt, Ole, One, Ord,
        Ueq, Ugt, Uge, Ult, Ule, Une, Uno, AlwaysTrue "true",
    }

    /// How an atomic update or a reduction combines two values.
    enum AtomicRmwKind: I64 {
        AddF "addf", AddI "addi", AndI "andi", Assign, MaximumF "maximumf", MaxNumF "maxnumf",
        MaxS "maxs", MaxU "maxu", MinimumF "minimumf", MinNumF "minnumf", MinS "mins", MinU "minu",
        MulF "mulf", MulI "muli", OrI "ori", XorI "xori",
    }

    /// Which way a float is rounded.
    enum RoundingMode: I32 { ToNearestEven, Downward, Upward, TowardZero, ToNearestAway }

    /// The liberties that may be taken with a float op.
    bits FastMath "fastmath" separator "," {
        NONE = 0, REASSOC, NNAN, NINF, NSZ, ARCP, CONTRACT, AFN, FAST = 127,
    }

    /// Which kinds of wrapping, signed or unsigned, give poison.
    bits Overflow "overflow" { NONE = 0, NSW, NUW }

    /// A signless integer, or a vector or tensor of them. Not `index`.
    constraint FixedWidthLike: Type "signless-fixed-width-integer-like" = Like<AnySignlessInteger>;

    /// What [`IndexCastOp`] converts.
    constraint IndexCastable: Type "signless-integer-like or memref of signless-integer" =
        SignlessIntegerOrIndexLike | MemRefOf<AnySignlessInteger | Index>;

    /// What [`BitcastOp`] converts.
    constraint Bitcastable: Type
        "signless-integer-or-float-like or memref of signless-integer or float" =
        Like<AnySignlessInteger | AnyFloat> | MemRefOf<AnySignlessInteger | AnyFloat>;

    template IntPair [NoMemoryEffect, ElementwiseMappable] {
        operands { lhs: SignlessIntegerOrIndexLike, rhs: SignlessIntegerOrIndexLike }
    }
    template IntBinary: IntPair [SameOperandsAndResultType, ComputesTerm] {
        results { result: SignlessIntegerOrIndexLike = lhs }
        format "$lhs `,` $rhs attr-dict `:` type($result)"
    }
    template Wrapping: IntBinary [AlwaysSpeculatable] {
        attributes { overflowFlags: Overflow = Overflow::NONE }
        format "$lhs `,` $rhs (`overflow` `` $overflowFlags^)? attr-dict `:` type($result)"
    }
    template Exact: IntBinary {
        attributes { isExact: UnitAttr }
        format "$lhs `,` $rhs (`exact` $isExact^)? attr-dict `:` type($result)"
    }
    template Symmetric: IntBinary [AlwaysSpeculatable, Commutative] {}
    template ExtendedProduct: IntPair [
        AlwaysSpeculatable, Commutative, AllTypesMatch<lhs, rhs, low, high>,
    ] {
        results { low: SignlessIntegerOrIndexLike, high: SignlessIntegerOrIndexLike }
        format "$lhs `,` $rhs attr-dict `:` type($lhs)"
        result_names name_results
        canonicalize [rewrite::drop_unused_half]
    }
    template FloatBinary [Pure, ElementwiseMappable, SameOperandsAndResultType] {
        operands { lhs: FloatLike, rhs: FloatLike }
        results { result: FloatLike = lhs }
        attributes { fastmath: FastMath = FastMath::NONE }
        format "$lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
    }
    template Cast<From, To> [
        Pure, ElementwiseMappable, SameOperandsAndResultShape, CastOpInterface,
    ] {
        operands { in: From }
        results { out: To }
        format "$in attr-dict `:` type($in) `to` type($out)"
        verify cast::verify
    }
    template ScalingCast [Pure, ElementwiseMappable, CastOpInterface] {
        operands { in: FloatLike, scale: FloatLike }
        results { out: FloatLike }
        verify cast::verify
    }
    template Compare<T> [Pure, ElementwiseMappable, SameTypeOperands] {
        operands { lhs: T, rhs: T }
        results { result: BoolLike = bool_like(lhs) }
    }

    /// An integer, a float, or a vector or tensor of numbers.
    op ConstantOp "constant" [ConstantLike, Pure] {
        attributes { value: TypedAttr }
        results { result: AnyType = value }
        format "attr-dict $value"
        verify constant::verify
        result_names constant::name
    }

    /// The sum of two integers.
    op AddIOp "addi": Wrapping [Commutative] {
        fold |op, constants| integer::fold(*op, constants, Integer::Add)
        canonicalize [rewrite::merge_offsets, rewrite::subtract_negated]
    }
    /// The difference of two integers.
    op SubIOp "subi": Wrapping {
        fold |op, constants| integer::fold(*op, constants, Integer::Sub)
        canonicalize [rewrite::merge_offsets, rewrite::cancel_minuend]
    }
    /// The product of two integers.
    op MulIOp "muli": Wrapping [Commutative] {
        fold |op, constants| integer::fold(*op, constants, Integer::Mul)
        canonicalize [rewrite::merge_factors]
        result_names integer::name_scaled
    }
    /// The sum of two unsigned integers, and its carry.
    op AddUIExtendedOp "addui_extended": IntPair [
        AlwaysSpeculatable, Commutative, AllTypesMatch<lhs, rhs, sum>,
    ] {
        results { sum: SignlessIntegerOrIndexLike, overflow: BoolLike }
        format "$lhs `,` $rhs attr-dict `:` type($sum) `,` type($overflow)"
        fold integer::fold_sum_and_carry
        result_names name_results
        canonicalize [rewrite::drop_unused_half]
    }
    /// Both halves of the product of two signed integers.
    op MulSIExtendedOp "mulsi_extended": ExtendedProduct {
        fold |op, constants| integer::fold_wide_product(*op, constants, true)
    }
    /// Both halves of the product of two unsigned integers.
    op MulUIExtendedOp "mului_extended": ExtendedProduct {
        fold |op, constants| integer::fold_wide_product(*op, constants, false)
    }
    /// The unsigned quotient, rounded down.
    op DivUIOp "divui": Exact [ConditionallySpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::DivU)
    }
    /// The signed quotient, rounded toward zero.
    op DivSIOp "divsi": Exact [ConditionallySpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::DivS)
    }
    /// The unsigned quotient, rounded up.
    op CeilDivUIOp "ceildivui": IntBinary [ConditionallySpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::CeilDivU)
    }
    /// The signed quotient, rounded up.
    op CeilDivSIOp "ceildivsi": IntBinary [ConditionallySpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::CeilDivS)
    }
    /// The signed quotient, rounded down.
    op FloorDivSIOp "floordivsi": IntBinary [AlwaysSpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::FloorDivS)
    }
    /// The unsigned remainder.
    op RemUIOp "remui": IntBinary [AlwaysSpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::RemU)
    }
    /// The signed remainder, which has the sign of `lhs`.
    op RemSIOp "remsi": IntBinary [AlwaysSpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::RemS)
    }
    /// The bits that are set in both.
    op AndIOp "andi": Symmetric [Idempotent] {
        fold |op, constants| integer::fold(*op, constants, Integer::And)
        canonicalize [rewrite::narrow_bitwise]
    }
    /// The bits that are set in either.
    op OrIOp "ori": Symmetric [Idempotent] {
        fold |op, constants| integer::fold(*op, constants, Integer::Or)
        canonicalize [rewrite::narrow_bitwise]
    }
    /// The bits that are set in exactly one.
    op XOrIOp "xori": Symmetric {
        fold |op, constants| integer::fold(*op, constants, Integer::Xor)
        canonicalize [compare::invert, rewrite::narrow_bitwise]
    }
    /// Shifts left.
    op ShLIOp "shli": Wrapping {
        fold |op, constants| integer::fold(*op, constants, Integer::Shl)
    }
    /// Shifts right, filling with zeros.
    op ShRUIOp "shrui": Exact [AlwaysSpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::ShrU)
    }
    /// Shifts right, filling with the sign bit.
    op ShRSIOp "shrsi": Exact [AlwaysSpeculatable] {
        fold |op, constants| integer::fold(*op, constants, Integer::ShrS)
    }
    /// The larger of two signed integers.
    op MaxSIOp "maxsi": Symmetric {
        fold |op, constants| integer::fold(*op, constants, Integer::MaxS)
    }
    /// The larger of two unsigned integers.
    op MaxUIOp "maxui": Symmetric {
        fold |op, constants| integer::fold(*op, constants, Integer::MaxU)
    }
    /// The smaller of two signed integers.
    op MinSIOp "minsi": Symmetric {
        fold |op, constants| integer::fold(*op, constants, Integer::MinS)
    }
    /// The smaller of two unsigned integers.
    op MinUIOp "minui": Symmetric {
        fold |op, constants| integer::fold(*op, constants, Integer::MinU)
    }

    /// A float with its sign flipped.
    op NegFOp "negf" [Pure, ElementwiseMappable, SameOperandsAndResultType] {
        operands { operand: FloatLike }
        results { result: FloatLike = operand }
        attributes { fastmath: FastMath = FastMath::NONE }
        format "$operand (`fastmath` `` $fastmath^)? attr-dict `:` type($result)"
        fold float::fold_negate
    }
    /// The sum of two floats.
    op AddFOp "addf": FloatBinary [Commutative] { fold float::fold_add }
    /// The difference of two floats.
    op SubFOp "subf": FloatBinary { fold float::fold_subtract }
    /// The product of two floats.
    op MulFOp "mulf": FloatBinary [Commutative] {
        fold float::fold_multiply
        canonicalize [float::cancel_signs]
    }
    /// The quotient of two floats.
    op DivFOp "divf": FloatBinary { fold float::fold_divide canonicalize [float::cancel_signs] }
    /// The remainder of two floats, which has the sign of `lhs`.
    op RemFOp "remf": FloatBinary { fold float::fold_remainder }
    /// The larger of two floats, or NaN if either is.
    op MaximumFOp "maximumf": FloatBinary [Commutative] { fold float::fold_maximum }
    /// The smaller of two floats, or NaN if either is.
    op MinimumFOp "minimumf": FloatBinary [Commutative] { fold float::fold_minimum }
    /// The larger of two floats. If one is NaN, the other.
    op MaxNumFOp "maxnumf": FloatBinary [Commutative] { fold float::fold_max_num }
    /// The smaller of two floats. If one is NaN, the other.
    op MinNumFOp "minnumf": FloatBinary [Commutative] { fold float::fold_min_num }

    /// Widens an integer with zeros.
    op ExtUIOp "extui": Cast<FixedWidthLike, FixedWidthLike> [ComputesTerm] {
        fold |op, constants| cast::fold_resize(*op, constants, false)
        canonicalize [cast::skip_step]
    }
    /// Widens an integer with its sign bit.
    op ExtSIOp "extsi": Cast<FixedWidthLike, FixedWidthLike> [ComputesTerm] {
        fold |op, constants| cast::fold_resize(*op, constants, true)
        canonicalize [cast::skip_step]
    }
    /// Drops the high bits of an integer.
    op TruncIOp "trunci": Cast<FixedWidthLike, FixedWidthLike> [ComputesTerm] {
        attributes { overflowFlags: Overflow = Overflow::NONE }
        format "$in (`overflow` `` $overflowFlags^)? attr-dict `:` type($in) `to` type($out)"
        fold |op, constants| cast::fold_resize(*op, constants, true)
        canonicalize [cast::skip_step]
    }
    /// Converts a signed integer to or from `index`.
    op IndexCastOp "index_cast": Cast<IndexCastable, IndexCastable> [ComputesTerm] {
        fold |op, constants| cast::fold_resize(*op, constants, true)
        canonicalize [cast::skip_step]
    }
    /// Converts an unsigned integer to or from `index`.
    op IndexCastUIOp "index_castui": Cast<IndexCastable, IndexCastable> [ComputesTerm] {
        fold |op, constants| cast::fold_resize(*op, constants, false)
        canonicalize [cast::skip_step]
    }
    /// Reads the same bits as another type.
    op BitcastOp "bitcast": Cast<Bitcastable, Bitcastable> {
        fold cast::fold_bitcast
        canonicalize [cast::skip_step]
    }
    /// Widens a float.
    op ExtFOp "extf": Cast<FloatLike, FloatLike> {
        attributes { fastmath: Optional<FastMath> }
        format "$in (`fastmath` `` $fastmath^)? attr-dict `:` type($in) `to` type($out)"
        fold cast::fold_widen_float
    }
    /// Rounds a float to a narrower type.
    op TruncFOp "truncf": Cast<FloatLike, FloatLike> {
        attributes { roundingmode: Optional<RoundingMode>, fastmath: Optional<FastMath> }
        format "$in ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict
                `:` type($in) `to` type($out)"
        fold cast::fold_narrow_float
        canonicalize [cast::skip_widening]
    }
    /// Widens a float and multiplies it by a scale.
    op ScalingExtFOp "scaling_extf": ScalingCast {
        attributes { fastmath: Optional<FastMath> }
        format "$in `,` $scale (`fastmath` `` $fastmath^)? attr-dict
                `:` type($in) `,` type($scale) `to` type($out)"
    }
    /// Divides a float by a scale and rounds it to a narrower type.
    op ScalingTruncFOp "scaling_truncf": ScalingCast {
        attributes { roundingmode: Optional<RoundingMode>, fastmath: Optional<FastMath> }
        format "$in `,` $scale ($roundingmode^)? (`fastmath` `` $fastmath^)? attr-dict
                `:` type($in) `,` type($scale) `to` type($out)"
    }
    /// The float that is nearest to an unsigned integer.
    op UIToFPOp "uitofp": Cast<FixedWidthLike, FloatLike> {
        fold |op, constants| cast::fold_to_float(*op, constants, false)
    }
    /// The float that is nearest to a signed integer.
    op SIToFPOp "sitofp": Cast<FixedWidthLike, FloatLike> {
        fold |op, constants| cast::fold_to_float(*op, constants, true)
    }
    /// A float without its fraction, as an unsigned integer.
    op FPToUIOp "fptoui": Cast<FloatLike, FixedWidthLike> {
        fold |op, constants| cast::fold_to_integer(*op, constants, false)
    }
    /// A float without its fraction, as a signed integer.
    op FPToSIOp "fptosi": Cast<FloatLike, FixedWidthLike> {
        fold |op, constants| cast::fold_to_integer(*op, constants, true)
    }

    /// Compares two integers.
    op CmpIOp "cmpi": Compare<SignlessIntegerOrIndexLike> [ComputesTerm] {
        attributes { predicate: CmpIPredicate }
        format "$predicate `,` $lhs `,` $rhs attr-dict `:` type($lhs)"
        fold compare::fold_integers
        canonicalize [compare::constant_last, compare::narrow]
    }
    /// Compares two floats.
    op CmpFOp "cmpf": Compare<FloatLike> {
        attributes { predicate: CmpFPredicate, fastmath: FastMath = FastMath::NONE }
        format "$predicate `,` $lhs `,` $rhs (`fastmath` `` $fastmath^)? attr-dict `:` type($lhs)"
        fold compare::fold_floats
    }
    /// Picks one of two values, as a whole or element by element.
    op SelectOp "select" [
        Pure, ElementwiseMappable, AllTypesMatch<true_value, false_value, result>, ComputesTerm,
    ] {
        operands { condition: BoolLike, true_value: AnyType, false_value: AnyType }
        results { result: AnyType }
        parse select::parse print select::print
        verify select::verify
        fold select::fold
        canonicalize [select::simplify_operands, select::to_arithmetic]
    }
}

/// `i1` in the shape of `ty`.
pub(crate) fn bool_like(ty: Type) -> Type {
    ty.with_element(Type::I1)
}
