//! The `index` dialect: arithmetic on `index`, whose width depends on the target.
//!
//! An op is folded only if the result is right for a 32-bit and for a 64-bit `index`.

mod fold;

use std::fmt::Write;

use implir_ir::prelude::*;

use crate::numbers::Integer;

dialect! {
    /// Arithmetic on scalars of type `index`.
    dialect index [Inlinable] { constant make_constant }

    /// How two indices are compared: as signed (`s`) or unsigned (`u`) numbers.
    enum CmpPredicate "cmp_predicate" bare { Eq, Ne, Slt, Sle, Sgt, Sge, Ult, Ule, Ugt, Uge }

    template Binary [NoMemoryEffect, ComputesTerm] {
        operands { lhs: Index, rhs: Index }
        results { result: Index }
        format "$lhs `,` $rhs attr-dict"
    }
    template Total: Binary [AlwaysSpeculatable] {}
    template Associative: Total [Commutative] { canonicalize [fold::merge_constants] }
    template Cast [Pure, CastOpInterface, ComputesTerm] {
        operands { input: AnyInteger | Index }
        results { output: AnyInteger | Index }
        format "$input attr-dict `:` type($input) `to` type($output)"
    }

    /// The sum.
    op AddOp "add": Associative { fold |op, c| fold::binary(*op, c, Integer::Add) }
    /// The difference.
    op SubOp "sub": Total { fold |op, c| fold::binary(*op, c, Integer::Sub) }
    /// The product.
    op MulOp "mul": Associative { fold |op, c| fold::binary(*op, c, Integer::Mul) }
    /// The signed quotient, rounded toward zero.
    op DivSOp "divs": Binary { fold |op, c| fold::binary(*op, c, Integer::DivS) }
    /// The unsigned quotient, rounded down.
    op DivUOp "divu": Binary { fold |op, c| fold::binary(*op, c, Integer::DivU) }
    /// The signed quotient, rounded up.
    op CeilDivSOp "ceildivs": Binary { fold |op, c| fold::binary(*op, c, Integer::CeilDivS) }
    /// The unsigned quotient, rounded up.
    op CeilDivUOp "ceildivu": Binary { fold |op, c| fold::binary(*op, c, Integer::CeilDivU) }
    /// The signed quotient, rounded down.
    op FloorDivSOp "floordivs": Binary { fold |op, c| fold::binary(*op, c, Integer::FloorDivS) }
    /// The signed remainder.
    op RemSOp "rems": Binary { fold |op, c| fold::binary(*op, c, Integer::RemS) }
    /// The unsigned remainder.
    op RemUOp "remu": Binary { fold |op, c| fold::binary(*op, c, Integer::RemU) }
    /// The larger, read as signed.
    op MaxSOp "maxs": Associative { fold |op, c| fold::binary(*op, c, Integer::MaxS) }
    /// The larger, read as unsigned.
    op MaxUOp "maxu": Associative { fold |op, c| fold::binary(*op, c, Integer::MaxU) }
    /// The smaller, read as signed.
    op MinSOp "mins": Associative { fold |op, c| fold::binary(*op, c, Integer::MinS) }
    /// The smaller, read as unsigned.
    op MinUOp "minu": Associative { fold |op, c| fold::binary(*op, c, Integer::MinU) }
    /// Shifts left.
    op ShlOp "shl": Total { fold |op, c| fold::binary(*op, c, Integer::Shl) }
    /// Shifts right, filling with the sign bit.
    op ShrSOp "shrs": Total { fold |op, c| fold::binary(*op, c, Integer::ShrS) }
    /// Shifts right, filling with zeros.
    op ShrUOp "shru": Total { fold |op, c| fold::binary(*op, c, Integer::ShrU) }
    /// The bits that are set in both.
    op AndOp "and": Associative { fold |op, c| fold::binary(*op, c, Integer::And) }
    /// The bits that are set in either.
    op OrOp "or": Associative { fold |op, c| fold::binary(*op, c, Integer::Or) }
    /// The bits that are set in exactly one.
    op XOrOp "xor": Associative { fold |op, c| fold::binary(*op, c, Integer::Xor) }

    /// Converts a signed integer to or from `index`.
    op CastSOp "casts": Cast { fold |op, c| fold::cast(*op, c, true) }
    /// Converts an unsigned integer to or from `index`.
    op CastUOp "castu": Cast { fold |op, c| fold::cast(*op, c, false) }

    /// Compares two indices.
    op CmpOp "cmp" [Pure, ComputesTerm] {
        operands { lhs: Index, rhs: Index }
        results { result: I1 }
        attributes { pred: CmpPredicate }
        format "`` $pred `(` $lhs `,` $rhs `)` attr-dict"
        fold fold::compare
        canonicalize [fold::compare_directly]
    }

    /// The number of bits in an `index` on the target.
    op SizeOfOp "sizeof" [Pure] { results { result: Index } format "attr-dict" }

    /// A constant `index`.
    op ConstantOp "constant" [ConstantLike, Pure] {
        attributes { value: IndexAttr }
        results { result: Index }
        format "attr-dict $value"
        result_names |op, namer| {
            write!(namer.start(0), "idx{}", op.value()).expect("a string takes any text");
        }
    }

    /// A constant `i1`.
    op BoolConstantOp "bool.constant" [ConstantLike, Pure] {
        attributes { value: BoolAttr }
        results { result: I1 }
        format "attr-dict $value"
        result_names |op, namer| namer.name(0, if op.value() { "true" } else { "false" })
    }
}

impl<'a> CastOpInterfaceImpl<'a> for CastSOp<'a> {
    fn can_convert(inputs: &[Type], outputs: &[Type]) -> bool {
        matches!((inputs, outputs), ([from], [to]) if from.is_index() != to.is_index())
    }
}

impl<'a> CastOpInterfaceImpl<'a> for CastUOp<'a> {
    fn can_convert(inputs: &[Type], outputs: &[Type]) -> bool {
        CastSOp::can_convert(inputs, outputs)
    }
}

fn make_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    match value.ty().filter(|&own| own == ty)? {
        Type::I1 => Some(BoolConstantOp::build(b, value.as_bool()?)),
        Type::INDEX => Some(ConstantOp::build(b, value.as_i64()?)),
        _ => None,
    }
}
