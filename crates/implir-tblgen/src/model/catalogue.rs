//! The constraints of implir that a model may name, each with its value.

use implir_ir::constraints::{self, AttrConstraint, Constraint, Notation, TypeConstraint};

/// A constraint, or the function that makes one of an argument.
pub(crate) enum Entry<T: 'static> {
    Plain(Constraint<T>),
    Width(fn(u32) -> Constraint<T>),
    Number(fn(i64) -> Constraint<T>),
    Numbers(fn(&'static [i64]) -> Constraint<T>),
    Text(fn(&'static str) -> Constraint<T>),
    OfType(fn(&'static TypeConstraint) -> Constraint<T>),
    OfAttr(fn(&'static AttrConstraint) -> Constraint<T>),
}

pub(crate) type Table<T> = &'static [(&'static str, Entry<T>)];

macro_rules! table {
    ($($kind:ident: $($name:ident)*;)*) => {
        &[$($((stringify!($name), Entry::$kind(constraints::$name)),)*)*]
    };
}

pub(crate) static TYPES: Table<implir_ir::Type> = table! {
    Plain: AnyType AnyInteger AnySignlessInteger AnySignedInteger AnyUnsignedInteger
        AnySignlessIntegerOrIndex AnyFloat AnyComplex AnyTuple FunctionType BoolLike
        SignlessIntegerLike SignlessIntegerOrIndexLike FloatLike SignlessIntegerOrFloatLike
        SignlessIntegerOrIndexOrFloatLike AnyShaped AnyTensor AnyRankedTensor AnyUnrankedTensor
        AnyStaticShapeTensor AnyMemRef AnyUnrankedMemRef AnyRankedOrUnrankedMemRef
        AnyNon0RankedMemRef AnyNon0RankedOrUnrankedMemRef AnyStaticShapeMemRef AnyStridedMemRef
        AnyVectorOfAnyRank AnyVectorOfNonZeroRank AnyFixedVectorOfAnyRank AnyScalableVectorOfAnyRank
        HasStaticShape AnyDialectType Index NoneType I1 I8 I16 I32 I64 I128 SI8 SI16 SI32 SI64 UI8
        UI16 UI32 UI64 F16 BF16 F32 F64 F80 F128 TF32;
    Width: I SI UI;
    Number: HasMinRank;
    Numbers: AnyIntOfWidths HasRank HasLength HasShape;
    Text: TypeNamed Exactly;
    OfType: ShapedOf TensorOf RankedTensorOf UnrankedTensorOf MemRefOf UnrankedMemRefOf
        RankedOrUnrankedMemRefOf VectorOf VectorOfNonZeroRankOf FixedVectorOf ScalableVectorOf
        Complex TupleOf;
};

pub(crate) static ATTRS: Table<implir_ir::Attr> = table! {
    Plain: AnyAttr TypedAttr APIntAttr BoolAttr I1Attr I8Attr I16Attr I32Attr I64Attr IndexAttr
        SI8Attr SI16Attr SI32Attr SI64Attr UI8Attr UI16Attr UI32Attr UI64Attr F32Attr F64Attr
        UnitAttr StrAttr SymbolNameAttr SymbolRefAttr FlatSymbolRefAttr TypeAttr DictionaryAttr
        LocationAttr AffineMapAttr IntegerSetAttr ElementsAttr IndexElementsAttr I32ElementsAttr
        I64ElementsAttr F64ElementsAttr ArrayAttr AffineMapArrayAttr BoolArrayAttr I32ArrayAttr
        I64ArrayAttr F32ArrayAttr F64ArrayAttr StrArrayAttr TypeArrayAttr DictArrayAttr
        SymbolRefArrayAttr FlatSymbolRefArrayAttr IndexListArrayAttr DenseBoolArrayAttr
        DenseI8ArrayAttr DenseI16ArrayAttr DenseI32ArrayAttr DenseI64ArrayAttr DenseF32ArrayAttr
        DenseF64ArrayAttr IntNonNegative IntPositive IntPowerOf2 DenseArrayNonNegative
        DenseArrayStrictlyPositive DenseArraySorted;
    Number: IntMinValue IntMaxValue IntNEQValue ArrayCount ArrayMinCount ArrayMaxCount;
    Numbers: IntIsOneOf;
    Text: AttrNamed;
    OfType: TypeAttrOf TypedAttrOf;
    OfAttr: ArrayOf;
};

pub(crate) fn find<T>(table: Table<T>, name: &str) -> Option<&'static (&'static str, Entry<T>)> {
    table.iter().find(|entry| entry.0 == name)
}

/// The constraint without arguments that has this name, and how formats write what it accepts.
pub(crate) fn plain<T: constraints::Subject>(
    table: Table<T>,
    name: &str,
) -> Option<(&'static str, Notation)> {
    match find(table, name)? {
        (name, Entry::Plain(constraint)) => Some((name, constraint.notation())),
        _ => None,
    }
}
