//! The catalogue of type constraints.

use super::{Notation, Test, TypeConstraint};
use crate::{FloatFormat, Signedness, Type, TypeKind};

macro_rules! predicates {
    ($($name:ident $summary:literal = $test:expr;)*) => {$(
        #[doc = concat!("Accepts: ", $summary, ".")]
        pub const $name: TypeConstraint = TypeConstraint::new($summary, $test);
    )*};
}

macro_rules! compositions {
    ($($name:ident $summary:literal = $value:expr;)*) => {$(
        #[doc = concat!("Accepts: ", $summary, ".")]
        pub const $name: TypeConstraint = $value.named($summary);
    )*};
}

predicates! {
    AnyType "any type" = |_| true;
    AnyInteger "integer" = Type::is_integer;
    AnySignlessInteger "signless integer" = Type::is_signless_integer;
    AnySignedInteger "signed integer" = Type::is_signed_integer;
    AnyUnsignedInteger "unsigned integer" = Type::is_unsigned_integer;
    AnySignlessIntegerOrIndex "signless integer or index" = is_signless_or_index;
    AnyFloat "floating-point" = Type::is_float;
    AnyComplex "complex-type" = |ty| ty.as_complex().is_some();
    AnyTuple "tuple" = |ty| ty.as_tuple().is_some();
    FunctionType "function type" = |ty| ty.as_function().is_some();

    BoolLike "bool-like" = |ty| ty == Type::I1 || scalar_of(ty) == Type::I1;
    SignlessIntegerLike "signless-integer" = |ty| scalar_of(ty).is_signless_integer();
    SignlessIntegerOrIndexLike "signless-integer-like" =
        |ty| ty.is_index() || is_signless_or_index(scalar_of(ty));
    FloatLike "floating-point-like" = |ty| scalar_of(ty).is_float();

    AnyShaped "shaped of any type values" = Type::is_shaped;
    AnyTensor "tensor of any type values" = Type::is_tensor;
    AnyRankedTensor "ranked tensor of any type values" = is_ranked_tensor;
    AnyUnrankedTensor "unranked tensor of any type values" = is_unranked_tensor;
    AnyStaticShapeTensor "statically shaped tensor of any type values" =
        |ty| ty.is_tensor() && ty.has_static_shape();
    AnyMemRef "memref of any type values" = is_ranked_memref;
    AnyUnrankedMemRef "unranked.memref of any type values" = is_unranked_memref;
    AnyRankedOrUnrankedMemRef "ranked or unranked memref of any type values" = Type::is_memref;
    AnyNon0RankedMemRef "non-0-ranked.memref of any type values" =
        |ty| is_ranked_memref(ty) && ty.rank() != Some(0);
    AnyNon0RankedOrUnrankedMemRef "unranked or non-0-ranked memref of any type values" =
        |ty| ty.is_memref() && ty.rank() != Some(0);
    AnyStaticShapeMemRef "statically shaped memref of any type values" =
        |ty| ty.is_memref() && ty.has_static_shape();
    AnyStridedMemRef "strided memref of any type values" = is_strided_memref;
    AnyVectorOfAnyRank "vector of any type values" = Type::is_vector;
    AnyVectorOfNonZeroRank "vector of any type values, of rank 1 or more" = is_vector_with_rank;
    AnyFixedVectorOfAnyRank "fixed-length vector of any type values" = is_fixed_vector;
    AnyScalableVectorOfAnyRank "scalable vector of any type values" = is_scalable_vector;
    HasStaticShape "with a static shape" = Type::has_static_shape;
}

compositions! {
    Index "index" = TypeConstraint::exactly(Type::INDEX);
    NoneType "none type" = TypeConstraint::exactly(Type::NONE);
    I1 "1-bit signless integer" = TypeConstraint::exactly(Type::I1);
    I8 "8-bit signless integer" = TypeConstraint::exactly(Type::I8);
    I16 "16-bit signless integer" = TypeConstraint::exactly(Type::I16);
    I32 "32-bit signless integer" = TypeConstraint::exactly(Type::I32);
    I64 "64-bit signless integer" = TypeConstraint::exactly(Type::I64);
    I128 "128-bit signless integer" = I(128);
    SI8 "8-bit signed integer" = SI(8);
    SI16 "16-bit signed integer" = SI(16);
    SI32 "32-bit signed integer" = SI(32);
    SI64 "64-bit signed integer" = SI(64);
    UI8 "8-bit unsigned integer" = UI(8);
    UI16 "16-bit unsigned integer" = UI(16);
    UI32 "32-bit unsigned integer" = UI(32);
    UI64 "64-bit unsigned integer" = UI(64);
    F16 "16-bit float" = TypeConstraint::exactly(Type::F16);
    BF16 "bfloat16 type" = TypeConstraint::exactly(Type::BF16);
    F32 "32-bit float" = TypeConstraint::exactly(Type::F32);
    F64 "64-bit float" = TypeConstraint::exactly(Type::F64);
    F80 "80-bit float" = float!(F80);
    F128 "128-bit float" = float!(F128);
    TF32 "tf32 type" = float!(TF32);
    SignlessIntegerOrFloatLike "signless-integer-like or floating-point-like" =
        TypeConstraint::either(&SignlessIntegerLike, &FloatLike);
    SignlessIntegerOrIndexOrFloatLike "signless-integer-or-index-like or floating-point-like" =
        TypeConstraint::either(&SignlessIntegerOrIndexLike, &FloatLike);
}

macro_rules! float {
    ($format:ident) => {
        TypeConstraint::new("", |ty| ty.as_float() == Some(FloatFormat::$format))
            .written(Notation::Built(|_| Type::float(FloatFormat::$format), 0))
    };
}
use float;

macro_rules! integers {
    ($($name:ident $summary:literal $signedness:ident;)*) => {$(
        #[doc = concat!("Accepts the ", $summary, " type of `width` bits.")]
        pub const fn $name(width: u32) -> TypeConstraint {
            let test = |ty: Type, width| {
                ty.signedness() == Some(Signedness::$signedness) && has_width(ty, &[width])
            };
            let build = |width| Type::integer_with(width as u32, Signedness::$signedness);
            TypeConstraint::of(concat!("{}-bit ", $summary), Test::Number(test, width as i64))
                .written(Notation::Built(build, width as i64))
        }
    )*};
}

integers! {
    I "signless integer" Signless;
    SI "signed integer" Signed;
    UI "unsigned integer" Unsigned;
}

/// Accepts an integer type of `width` bits and any signedness.
pub const fn AnyI(width: u32) -> TypeConstraint {
    let test = |ty: Type, width| ty.is_integer() && has_width(ty, &[width]);
    TypeConstraint::of("{}-bit integer", Test::Number(test, width as i64))
}

macro_rules! with_numbers {
    ($($name:ident $summary:literal = $test:expr;)*) => {$(
        #[doc = concat!("Accepts: ", $summary, ", where `{}` is any of `numbers`.")]
        pub const fn $name(numbers: &'static [i64]) -> TypeConstraint {
            TypeConstraint::of($summary, Test::Numbers($test, numbers))
        }
    )*};
}

with_numbers! {
    AnyIntOfWidths "{}-bit integer" = |ty, widths| ty.is_integer() && has_width(ty, widths);
    SignlessIntOfWidths "{}-bit signless integer" =
        |ty, widths| ty.is_signless_integer() && has_width(ty, widths);
    FloatOfWidths "{}-bit float" = |ty, widths| ty.is_float() && has_width(ty, widths);
    HasRank "with rank {}" = |ty, ranks| ty.rank().is_some_and(|r| ranks.contains(&(r as i64)));
    HasLength "with {} elements" =
        |ty, lengths| ty.element_count().is_some_and(|length| lengths.contains(&length));
}

macro_rules! containers {
    ($($name:ident $kind:literal = $is_kind:expr;)*) => {$(
        #[doc = concat!("Accepts a ", $kind, " whose elements meet `element`.")]
        pub const fn $name(element: &'static TypeConstraint) -> TypeConstraint {
            let test = |ty: Type, element: &TypeConstraint| {
                $is_kind(ty) && element.accepts(ty.element_or_self())
            };
            TypeConstraint::of(concat!($kind, " of {} values"), Test::OfType(test, element))
        }
    )*};
}

containers! {
    ShapedOf "shaped type" = Type::is_shaped;
    TensorOf "tensor" = Type::is_tensor;
    RankedTensorOf "ranked tensor" = is_ranked_tensor;
    UnrankedTensorOf "unranked tensor" = is_unranked_tensor;
    StaticShapeTensorOf "statically shaped tensor" = |ty: Type| ty.is_tensor() && ty.has_static_shape();
    MemRefOf "memref" = is_ranked_memref;
    UnrankedMemRefOf "unranked.memref" = is_unranked_memref;
    RankedOrUnrankedMemRefOf "ranked or unranked memref" = Type::is_memref;
    StaticShapeMemRefOf "statically shaped memref" = |ty: Type| ty.is_memref() && ty.has_static_shape();
    StridedMemRefOf "strided memref" = is_strided_memref;
    VectorOf "vector" = Type::is_vector;
    VectorOfNonZeroRankOf "non-0-ranked vector" = is_vector_with_rank;
    FixedVectorOf "fixed-length vector" = is_fixed_vector;
    ScalableVectorOf "scalable vector" = is_scalable_vector;
}

/// Accepts what `scalar` does, and vectors and tensors of that.
pub const fn Like(scalar: &'static TypeConstraint) -> TypeConstraint {
    let test = |ty, scalar: &TypeConstraint| scalar.accepts(scalar_of(ty));
    TypeConstraint::of(
        "{}, or a vector or tensor of that",
        Test::OfType(test, scalar),
    )
}

/// Accepts a complex type whose parts meet `part`.
pub const fn Complex(part: &'static TypeConstraint) -> TypeConstraint {
    let test = |ty: Type, part: &TypeConstraint| ty.as_complex().is_some_and(|ty| part.accepts(ty));
    TypeConstraint::of("complex type with {} elements", Test::OfType(test, part))
}

/// Accepts a tuple whose members all meet `member`.
pub const fn TupleOf(member: &'static TypeConstraint) -> TypeConstraint {
    let test = |ty: Type, member: &TypeConstraint| {
        (ty.as_tuple()).is_some_and(|members| members.iter().all(|&ty| member.accepts(ty)))
    };
    TypeConstraint::of(
        "tuple with any combination of {} values",
        Test::OfType(test, member),
    )
}

/// The elements of a vector or tensor, or else the type itself.
#[inline]
fn scalar_of(ty: Type) -> Type {
    match ty.kind() {
        TypeKind::Vector(_) | TypeKind::Tensor(_) | TypeKind::UnrankedTensor(_) => {
            ty.element_or_self()
        }
        _ => ty,
    }
}

fn has_width(ty: Type, widths: &[i64]) -> bool {
    ty.bit_width()
        .is_some_and(|width| widths.contains(&width.into()))
}

fn is_signless_or_index(ty: Type) -> bool {
    ty.is_index() || ty.is_signless_integer()
}

fn is_ranked_tensor(ty: Type) -> bool {
    ty.as_tensor().is_some()
}

fn is_unranked_tensor(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::UnrankedTensor(_))
}

fn is_ranked_memref(ty: Type) -> bool {
    ty.as_memref().is_some()
}

fn is_unranked_memref(ty: Type) -> bool {
    matches!(ty.kind(), TypeKind::UnrankedMemRef { .. })
}

fn is_strided_memref(ty: Type) -> bool {
    ty.as_memref()
        .is_some_and(|memref| memref.strides_and_offset().is_some())
}

fn is_vector_with_rank(ty: Type) -> bool {
    ty.is_vector() && ty.rank() != Some(0)
}

fn is_fixed_vector(ty: Type) -> bool {
    ty.as_vector().is_some_and(|vector| !vector.is_scalable())
}

fn is_scalable_vector(ty: Type) -> bool {
    ty.as_vector().is_some_and(|vector| vector.is_scalable())
}
