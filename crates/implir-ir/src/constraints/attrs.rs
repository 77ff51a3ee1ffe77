//! The catalogue of attribute constraints, and the Rust value of each.

use super::{AnyType, AttrConstraint, Notation, Test, TypeConstraint};
use crate::{ApInt, Attr, Name, Signedness, Type};

/// Converts between the attributes that a constraint accepts and a Rust value.
///
/// ```
/// use implir_ir::constraints::{AttrCodec, I32Attr};
///
/// let attr = I32Attr::encode(7);
/// assert_eq!(attr.to_string(), "7 : i32");
/// assert_eq!(I32Attr::decode(attr), Some(7));
/// ```
pub trait AttrCodec {
    /// What an accessor returns.
    type Value;
    /// What a builder takes.
    type Arg<'a>: Copy;

    /// The value in `attr`, if it is of the right kind.
    fn decode(attr: Attr) -> Option<Self::Value>;

    /// The attribute that holds `value`.
    fn encode(value: Self::Arg<'_>) -> Attr;
}

/// Declares the types that share a name with constraints and say what their values are.
macro_rules! codec {
    ($($name:ident)+: $value:ty, $arg:ty = $decode:expr, $encode:expr) => {$(
        #[doc = concat!("Reads as `", stringify!($value), "`. See the constraint of this name.")]
        #[derive(Debug)]
        pub enum $name {}

        impl AttrCodec for $name {
            type Value = $value;
            type Arg<'a> = $arg;

            #[inline]
            fn decode(attr: Attr) -> Option<$value> {
                let decode: fn(Attr) -> Option<$value> = $decode;
                decode(attr)
            }

            #[inline]
            fn encode<'a>(value: Self::Arg<'a>) -> Attr {
                let encode: fn($arg) -> Attr = $encode;
                encode(value)
            }
        }
    )+};
}

macro_rules! constraints {
    ($($name:ident $summary:literal $notation:expr => $test:expr;)*) => {$(
        #[doc = concat!("Accepts: ", $summary, ".")]
        pub const $name: AttrConstraint = AttrConstraint::new($summary, $test).written($notation);
    )*};
}

macro_rules! integers {
    ($($name:ident $summary:literal $rust:ident $ty:ident;)*) => {$(
        constraints!($name $summary Notation::Typed(Type::$ty) => |attr| is_integer(attr, Type::$ty););
        codec!($name: $rust, $rust =
            |attr| $rust::try_from(attr.as_i64()?).ok(), |value| Attr::int(Type::$ty, value.into()));
    )*};
}

integers! {
    I8Attr "8-bit signless integer attribute" i8 I8;
    I16Attr "16-bit signless integer attribute" i16 I16;
    I32Attr "32-bit signless integer attribute" i32 I32;
    I64Attr "64-bit signless integer attribute" i64 I64;
    IndexAttr "index attribute" i64 INDEX;
}

macro_rules! integers_with_sign {
    ($($name:ident $summary:literal $rust:ident $signedness:ident $read:ident $make:ident;)*) => {$(
        impl $name {
            fn ty(_: i64) -> Type {
                Type::integer_with($rust::BITS, Signedness::$signedness)
            }
        }
        constraints!($name $summary Notation::Built($name::ty, 0) => |attr| is_integer(attr, $name::ty(0)););
        codec!($name: $rust, $rust =
            |attr| $rust::try_from(attr.as_int()?.$read()?).ok(),
            |value| Attr::from_int($name::ty(0), ApInt::$make($rust::BITS, value.into())));
    )*};
}

integers_with_sign! {
    SI8Attr "8-bit signed integer attribute" i8 Signed to_i64 new;
    SI16Attr "16-bit signed integer attribute" i16 Signed to_i64 new;
    SI32Attr "32-bit signed integer attribute" i32 Signed to_i64 new;
    SI64Attr "64-bit signed integer attribute" i64 Signed to_i64 new;
    UI8Attr "8-bit unsigned integer attribute" u8 Unsigned to_u64 from_u64;
    UI16Attr "16-bit unsigned integer attribute" u16 Unsigned to_u64 from_u64;
    UI32Attr "32-bit unsigned integer attribute" u32 Unsigned to_u64 from_u64;
    UI64Attr "64-bit unsigned integer attribute" u64 Unsigned to_u64 from_u64;
}

const LIST: Notation = Notation::StartsWith(b'[');
const SYMBOL: Notation = Notation::StartsWith(b'@');

constraints! {
    AnyAttr "any attribute" Notation::Plain => |_| true;
    TypedAttr "TypedAttr instance" Notation::Plain =>
        |attr| attr.ty().is_some() || attr.as_name().is_some();
    APIntAttr "arbitrary integer attribute" Notation::Plain => |attr| attr.as_int().is_some();
    BoolAttr "bool attribute" Notation::Typed(Type::I1) => |attr| attr.as_bool().is_some();
    I1Attr "1-bit signless integer attribute" Notation::Typed(Type::I1) =>
        |attr| attr.as_bool().is_some();
    F32Attr "32-bit float attribute" Notation::Typed(Type::F32) => |attr| is_float(attr, Type::F32);
    F64Attr "64-bit float attribute" Notation::Typed(Type::F64) => |attr| is_float(attr, Type::F64);
    UnitAttr "unit attribute" Notation::Unit => |attr| attr == Attr::UNIT;
    StrAttr "string attribute" Notation::String => |attr| attr.as_name().is_some();
    SymbolNameAttr "string attribute" Notation::SymbolName => |attr| attr.as_name().is_some();
    SymbolRefAttr "symbol reference attribute" SYMBOL => |attr| attr.as_symbol().is_some();
    FlatSymbolRefAttr "flat symbol reference attribute" SYMBOL =>
        |attr| attr.as_flat_symbol().is_some();
    TypeAttr "any type attribute" Notation::OfType(&AnyType) => |attr| attr.as_type().is_some();
    DictionaryAttr "dictionary of named attribute values" Notation::StartsWith(b'{') =>
        |attr| attr.as_dictionary().is_some();
    LocationAttr "location attribute" Notation::Plain => |attr| attr.as_location().is_some();
    AffineMapAttr "AffineMap attribute" Notation::Plain => |attr| attr.as_affine_map().is_some();
    IntegerSetAttr "IntegerSet attribute" Notation::Plain => |attr| attr.as_integer_set().is_some();

    ElementsAttr "constant vector/tensor attribute" Notation::Plain => Attr::is_elements;
    AnyIntElementsAttr "integer elements attribute" Notation::Plain =>
        |attr| dense_element(attr).is_some_and(Type::is_integer);
    IndexElementsAttr "index elements attribute" Notation::Plain =>
        |attr| dense_element(attr) == Some(Type::INDEX);
    I32ElementsAttr "32-bit signless integer elements attribute" Notation::Plain =>
        |attr| dense_element(attr) == Some(Type::I32);
    I64ElementsAttr "64-bit signless integer elements attribute" Notation::Plain =>
        |attr| dense_element(attr) == Some(Type::I64);
    F64ElementsAttr "64-bit float elements attribute" Notation::Plain =>
        |attr| dense_element(attr) == Some(Type::F64);

    ArrayAttr "array attribute" LIST => |attr| attr.as_array().is_some();
    AffineMapArrayAttr "AffineMap array attribute" LIST => |attr| is_array_of(attr, &AffineMapAttr);
    BoolArrayAttr "1-bit boolean array attribute" LIST => |attr| is_array_of(attr, &BoolAttr);
    I32ArrayAttr "32-bit integer array attribute" LIST => |attr| is_array_of(attr, &I32Attr);
    I64ArrayAttr "64-bit integer array attribute" LIST => |attr| is_array_of(attr, &I64Attr);
    F32ArrayAttr "32-bit float array attribute" LIST => |attr| is_array_of(attr, &F32Attr);
    F64ArrayAttr "64-bit float array attribute" LIST => |attr| is_array_of(attr, &F64Attr);
    StrArrayAttr "string array attribute" LIST => |attr| is_array_of(attr, &StrAttr);
    TypeArrayAttr "type array attribute" LIST => |attr| is_array_of(attr, &TypeAttr);
    DictArrayAttr "Array of dictionary attributes" LIST => |attr| is_array_of(attr, &DictionaryAttr);
    SymbolRefArrayAttr "symbol ref array attribute" LIST => |attr| is_array_of(attr, &SymbolRefAttr);
    FlatSymbolRefArrayAttr "flat symbol ref array attribute" LIST =>
        |attr| is_array_of(attr, &FlatSymbolRefAttr);
    IndexListArrayAttr "Array of 64-bit integer array attributes" LIST =>
        |attr| is_array_of(attr, &I64ArrayAttr);
}

macro_rules! dense_arrays {
    ($($name:ident $summary:literal $element:ident;)*) => {
        constraints!($($name $summary Notation::DenseArray(Type::$element) => |attr| {
            attr.as_dense_array().is_some_and(|array| array.element_type() == Type::$element)
        };)*);
    };
}

dense_arrays! {
    DenseBoolArrayAttr "i1 dense array attribute" I1;
    DenseI8ArrayAttr "i8 dense array attribute" I8;
    DenseI16ArrayAttr "i16 dense array attribute" I16;
    DenseI32ArrayAttr "i32 dense array attribute" I32;
    DenseI64ArrayAttr "i64 dense array attribute" I64;
    DenseF32ArrayAttr "f32 dense array attribute" F32;
    DenseF64ArrayAttr "f64 dense array attribute" F64;
}

codec!(
    AnyAttr TypedAttr APIntAttr SymbolRefAttr DictionaryAttr LocationAttr AffineMapAttr
    IntegerSetAttr ElementsAttr AnyIntElementsAttr IndexElementsAttr I32ElementsAttr
    I64ElementsAttr F64ElementsAttr DenseI8ArrayAttr DenseI16ArrayAttr DenseF32ArrayAttr
    DenseF64ArrayAttr TypedAttrOf AttrNamed: Attr, Attr = Some, |attr| attr
);
codec!(
    ArrayAttr ArrayOf AffineMapArrayAttr BoolArrayAttr I32ArrayAttr I64ArrayAttr F32ArrayAttr
    F64ArrayAttr StrArrayAttr TypeArrayAttr DictArrayAttr SymbolRefArrayAttr FlatSymbolRefArrayAttr
    IndexListArrayAttr: &'static [Attr], &'a [Attr] = Attr::as_array, Attr::array
);
codec!(BoolAttr I1Attr: bool, bool = Attr::as_bool, Attr::bool);
codec!(F32Attr: f64, f64 = Attr::as_f64, |value| Attr::float(Type::F32, value));
codec!(F64Attr: f64, f64 = Attr::as_f64, |value| Attr::float(Type::F64, value));
codec!(UnitAttr: (), () = |attr| (attr == Attr::UNIT).then_some(()), |()| Attr::UNIT);
codec!(StrAttr: &'static str, &'a str = Attr::as_str, Attr::string);
codec!(SymbolNameAttr: Name, Name = Attr::as_name, Attr::from_name);
codec!(FlatSymbolRefAttr: Name, Name = Attr::as_flat_symbol, Attr::symbol);
codec!(TypeAttr TypeAttrOf: Type, Type = Attr::as_type, Attr::of_type);
codec!(DenseBoolArrayAttr: &'static [bool], &'a [bool] = Attr::as_bool_array, Attr::bool_array);
codec!(DenseI32ArrayAttr: &'static [i32], &'a [i32] = Attr::as_i32_array, Attr::i32_array);
codec!(DenseI64ArrayAttr: &'static [i64], &'a [i64] = Attr::as_i64_array, Attr::i64_array);

/// Accepts an attribute that holds a type which meets `held`.
pub const fn TypeAttrOf(held: &'static TypeConstraint) -> AttrConstraint {
    let test =
        |attr: Attr, held: &TypeConstraint| attr.as_type().is_some_and(|ty| held.accepts(ty));
    AttrConstraint::of("type attribute of {}", Test::OfType(test, held))
        .written(Notation::OfType(held))
}

/// Accepts a number or elements whose type meets `own`.
pub const fn TypedAttrOf(own: &'static TypeConstraint) -> AttrConstraint {
    let test = |attr: Attr, own: &TypeConstraint| attr.ty().is_some_and(|ty| own.accepts(ty));
    AttrConstraint::of("attribute whose type is {}", Test::OfType(test, own))
}

/// Accepts an array whose elements all meet `element`.
pub const fn ArrayOf(element: &'static AttrConstraint) -> AttrConstraint {
    AttrConstraint::of("array of {}", Test::OfAttr(is_array_of, element)).written(LIST)
}

fn is_integer(attr: Attr, ty: Type) -> bool {
    matches!(attr.kind(), crate::AttrKind::Integer(_, own) if *own == ty)
}

fn is_float(attr: Attr, ty: Type) -> bool {
    attr.as_float().is_some() && attr.ty() == Some(ty)
}

fn is_array_of(attr: Attr, element: &AttrConstraint) -> bool {
    (attr.as_array()).is_some_and(|items| items.iter().all(|&item| element.accepts(item)))
}

fn dense_element(attr: Attr) -> Option<Type> {
    attr.as_dense()?.ty().element_type()
}
