//! Types: MLIR's builtin ones, those of registered dialects, and opaque ones.

mod float_format;
mod memref;
mod shaped;

use std::num::NonZeroU32;

pub use float_format::FloatFormat;
pub(crate) use float_format::NonFinite;
pub use memref::{MemRefType, StridedLayout};
pub use shaped::{DYNAMIC, Shape, TensorType, VectorType, compatible_shapes};

use crate::attrs::{Facts, Node};
use crate::intern::{Entry, fixed_id, interner};
use crate::{Attr, Name, Opaque, Parametric, ParametricDef};

/// An interned type. It is four bytes, compares in O(1), and belongs to no context.
///
/// ```
/// use implir_ir::{DYNAMIC, Type};
///
/// let ty = Type::tensor(&[DYNAMIC, 4], Type::F32);
/// assert_eq!(ty.to_string(), "tensor<?x4xf32>");
/// assert_eq!(ty.with_element(Type::I1).element_type(), Some(Type::I1));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Type(NonZeroU32);

/// What a [`Type`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TypeKind {
    /// `i32`, `si8`, `ui64`.
    Integer {
        /// The number of bits.
        width: u32,
        /// How the bits are read.
        signedness: Signedness,
    },
    /// `index`.
    Index,
    /// `f32`, `bf16`, `f8E4M3FN`.
    Float(FloatFormat),
    /// `none`.
    None,
    /// `complex<f32>`.
    Complex(Type),
    /// `tuple<i32, f32>`.
    Tuple(Box<[Type]>),
    /// `(i32) -> f32`.
    Function(FunctionType),
    /// `vector<4x[8]xf32>`.
    Vector(VectorType),
    /// `tensor<?x4xf32>`.
    Tensor(TensorType),
    /// `tensor<*xf32>`.
    UnrankedTensor(Type),
    /// `memref<?x4xf32>`.
    MemRef(MemRefType),
    /// `memref<*xf32>`.
    UnrankedMemRef {
        /// The type of each element.
        element: Type,
        /// The memory space, unless it is the default one.
        memory_space: Option<Attr>,
    },
    /// A type that a registered dialect declares.
    Dialect(Parametric),
    /// A type of an unknown dialect, kept as text.
    Opaque(Opaque),
}

/// Whether an integer type has a sign.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Signedness {
    /// `i32`: each op decides.
    Signless,
    /// `si32`.
    Signed,
    /// `ui32`.
    Unsigned,
}

/// The inputs and results of a function.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FunctionType {
    /// The types of the arguments.
    pub inputs: Box<[Type]>,
    /// The types of the results.
    pub results: Box<[Type]>,
}

/// Declares the types whose ids are known at compile time.
macro_rules! fixed_types {
    ($($index:literal $name:ident $text:literal $kind:ident $fields:tt;)*) => {
        impl Type {
            $(#[doc = concat!("`", $text, "`.")] pub const $name: Type = Type(fixed_id($index));)*

            /// The spelling of a common scalar type.
            #[inline]
            pub(crate) fn fixed_text(self) -> Option<&'static str> {
                const TEXTS: &[&str] = &[$($text),*];
                TEXTS.get(self.0.get() as usize - 1).copied()
            }

            /// The common scalar type that is the first word of `text`, and the length of that word.
            #[inline(always)]
            pub(crate) fn fixed_at_start_of(text: &[u8]) -> Option<(Type, usize)> {
                $(if text.strip_prefix($text.as_bytes()).is_some_and(crate::syntax::ends_word) {
                    return Some((Type::$name, $text.len()));
                })*
                None
            }
        }

        static FIXED: &[Entry<TypeKind, Facts>] =
            &[$(Entry { value: TypeKind::$kind $fields, facts: Facts::LEAF }),*];

        fn fixed_type(kind: &TypeKind) -> Option<Type> {
            match kind {
                $(TypeKind::$kind $fields => Some(Type::$name),)*
                _ => None,
            }
        }
    };
}

fixed_types! {
    0 I1 "i1" Integer { width: 1, signedness: Signedness::Signless };
    1 I8 "i8" Integer { width: 8, signedness: Signedness::Signless };
    2 I16 "i16" Integer { width: 16, signedness: Signedness::Signless };
    3 I32 "i32" Integer { width: 32, signedness: Signedness::Signless };
    4 I64 "i64" Integer { width: 64, signedness: Signedness::Signless };
    5 INDEX "index" Index {};
    6 F16 "f16" Float(FloatFormat::F16);
    7 BF16 "bf16" Float(FloatFormat::BF16);
    8 F32 "f32" Float(FloatFormat::F32);
    9 F64 "f64" Float(FloatFormat::F64);
    10 NONE "none" None {};
}

interner!(TYPES<TypeKind, Facts> = FIXED);

/// Constructors. They do not check their arguments; the parser does.
impl Type {
    /// Interns `kind`. A memref's identity layout and default memory space are dropped.
    pub fn new(mut kind: TypeKind) -> Type {
        if let TypeKind::Function(function) = &kind {
            return Self::function(&function.inputs, &function.results);
        }
        memref::drop_defaults(&mut kind);
        fixed_type(&kind).unwrap_or_else(|| Type(TYPES.intern(kind, Facts::of_type)))
    }

    /// The signless integer type of `width` bits.
    pub fn integer(width: u32) -> Type {
        Self::integer_with(width, Signedness::Signless)
    }

    /// The integer type of `width` bits with the given signedness.
    pub fn integer_with(width: u32, signedness: Signedness) -> Type {
        Self::new(TypeKind::Integer { width, signedness })
    }

    /// The floating-point type of `format`.
    pub fn float(format: FloatFormat) -> Type {
        Self::new(TypeKind::Float(format))
    }

    /// `complex<element>`.
    pub fn complex(element: Type) -> Type {
        Self::new(TypeKind::Complex(element))
    }

    /// `tuple<elements>`.
    pub fn tuple(elements: &[Type]) -> Type {
        Self::new(TypeKind::Tuple(elements.into()))
    }

    /// `(inputs) -> (results)`.
    pub fn function(inputs: &[Type], results: &[Type]) -> Type {
        type Key<'a> = (&'a [Type], &'a [Type]);
        let matches = |key: &Key, kind: &TypeKind| matches!(kind, TypeKind::Function(f) if (&*f.inputs, &*f.results) == *key);
        let create = |(inputs, results): Key| {
            let (inputs, results) = (inputs.into(), results.into());
            let value = TypeKind::Function(FunctionType { inputs, results });
            Entry {
                facts: Facts::of_type(&value),
                value,
            }
        };
        Type(TYPES.intern_by((inputs, results), matches, create))
    }

    /// The instance of a dialect's type with the given parameters.
    pub fn parametric(def: &'static ParametricDef, params: &[Option<Attr>]) -> Type {
        Self::new(TypeKind::Dialect(Parametric {
            def,
            params: params.into(),
        }))
    }
}

/// Queries.
impl Type {
    /// What this type is.
    #[inline]
    pub fn kind(self) -> &'static TypeKind {
        &TYPES.get(self.0).value
    }

    #[inline]
    pub(crate) fn raw(self) -> u32 {
        self.0.get()
    }

    #[inline]
    pub(crate) fn facts(self) -> Facts {
        TYPES.get(self.0).facts
    }

    /// Whether this is `index`.
    #[inline]
    pub fn is_index(self) -> bool {
        self == Type::INDEX
    }

    /// The signedness of an integer type.
    #[inline]
    pub fn signedness(self) -> Option<Signedness> {
        match self.kind() {
            TypeKind::Integer { signedness, .. } => Some(*signedness),
            _ => None,
        }
    }

    /// Whether this is an integer type of any signedness. `index` is not one.
    #[inline]
    pub fn is_integer(self) -> bool {
        self.signedness().is_some()
    }

    /// Whether this is `iN`.
    #[inline]
    pub fn is_signless_integer(self) -> bool {
        self.signedness() == Some(Signedness::Signless)
    }

    /// Whether this is `siN`.
    pub fn is_signed_integer(self) -> bool {
        self.signedness() == Some(Signedness::Signed)
    }

    /// Whether this is `uiN`.
    pub fn is_unsigned_integer(self) -> bool {
        self.signedness() == Some(Signedness::Unsigned)
    }

    /// Whether this is an integer type or `index`.
    #[inline]
    pub fn is_integer_or_index(self) -> bool {
        self.is_index() || self.is_integer()
    }

    /// Whether this is a floating-point type.
    #[inline]
    pub fn is_float(self) -> bool {
        self.as_float().is_some()
    }

    /// The format of a floating-point type.
    #[inline]
    pub fn as_float(self) -> Option<FloatFormat> {
        match self.kind() {
            TypeKind::Float(format) => Some(*format),
            _ => None,
        }
    }

    /// The width of an integer or floating-point type. `index` has none.
    #[inline]
    pub fn bit_width(self) -> Option<u32> {
        match self.kind() {
            TypeKind::Integer { width, .. } => Some(*width),
            TypeKind::Float(format) => Some(format.bit_width()),
            _ => None,
        }
    }

    /// The width that constants of this type have: [`bit_width`](Self::bit_width), or 64 for `index`.
    #[inline]
    pub fn constant_width(self) -> Option<u32> {
        if self.is_index() {
            Some(64)
        } else {
            self.bit_width()
        }
    }

    /// The type of the two parts of a complex type.
    pub fn as_complex(self) -> Option<Type> {
        match self.kind() {
            TypeKind::Complex(element) => Some(*element),
            _ => None,
        }
    }

    /// The members of a tuple type.
    pub fn as_tuple(self) -> Option<&'static [Type]> {
        match self.kind() {
            TypeKind::Tuple(elements) => Some(elements),
            _ => None,
        }
    }

    /// The signature of a function type.
    #[inline]
    pub fn as_function(self) -> Option<&'static FunctionType> {
        match self.kind() {
            TypeKind::Function(function) => Some(function),
            _ => None,
        }
    }

    /// The declaration and parameters of a registered dialect's type.
    pub fn as_parametric(self) -> Option<&'static Parametric> {
        match self.kind() {
            TypeKind::Dialect(parametric) => Some(parametric),
            _ => None,
        }
    }

    /// Whether a symbol reference, or opaque text with an `@`, is inside at any depth. O(1).
    #[inline]
    pub fn mentions_symbols(self) -> bool {
        self.facts().mentions_symbols
    }

    /// Whether anything inside is printed through an alias or names a resource. O(1).
    #[inline]
    pub(crate) fn needs_alias(self) -> bool {
        self.facts().needs_alias
    }

    /// Calls `visit` with every name in a symbol reference, or after an `@` in opaque text.
    pub fn for_each_symbol(self, visit: &mut dyn FnMut(Name)) {
        Node::Type(self).for_each_symbol(visit);
    }
}
