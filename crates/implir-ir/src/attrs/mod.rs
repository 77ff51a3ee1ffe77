//! Attributes: MLIR's builtin ones, those of registered dialects, and opaque ones.

mod access;
mod dense;
mod dense_array;
mod facts;
mod float;
mod float_math;
mod int;
mod location;
mod named;
mod resource;
#[cfg(test)]
mod tests;

use std::hash::{Hash, Hasher};
use std::num::NonZeroU32;
use std::sync::atomic::{AtomicU64, Ordering};

pub(crate) use dense::scalar_size;
pub use dense::{DenseElements, DenseStrings, SparseElements};
pub use dense_array::DenseArray;
pub(crate) use facts::{Facts, Node, anything_needs_alias};
pub(crate) use float::Magnitude;
pub use float::{ApFloat, Rounding};
pub use int::ApInt;
pub use location::Location;
pub use resource::{Blob, Resource};

use crate::intern::{Entry, fixed_id, interner};
use crate::{AffineMap, IntegerSet, Name, ParametricDef, Shape, StridedLayout, Type};

/// An interned attribute. It is four bytes, compares in O(1), and belongs to no context.
///
/// ```
/// use implir_ir::{Attr, Type};
///
/// let attr = Attr::array(&[Attr::int(Type::I8, 255), Attr::string("x")]);
/// assert_eq!(attr.to_string(), r#"[-1 : i8, "x"]"#);
/// assert_eq!(attr.as_array().unwrap()[0].as_i64(), Some(-1));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Attr(NonZeroU32);

/// What an [`Attr`] is.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AttrKind {
    /// `unit`.
    Unit,
    /// `42 : i32`, `true`: the bits, and an integer type or `index` of that width.
    Integer(ApInt, Type),
    /// `1.5 : f32`.
    Float(ApFloat),
    /// `"text"`, or with a type `"text" : i32`.
    String(Name, Option<Type>),
    /// A type, used as an attribute.
    Type(Type),
    /// `[1, "a"]`.
    Array(Box<[Attr]>),
    /// `{a = 1}`, sorted by name.
    Dictionary(Box<[(Name, Attr)]>),
    /// `@a::@b`.
    Symbol(SymbolRef),
    /// `affine_map<(d0) -> (d0 + 1)>`.
    AffineMap(AffineMap),
    /// `affine_set<(d0) : (d0 >= 0)>`.
    IntegerSet(IntegerSet),
    /// `strided<[4, 1], offset: ?>`.
    Strided(Box<StridedLayout>),
    /// `array<i32: 1, 2>`.
    DenseArray(DenseArray),
    /// `dense<[1, 2]> : tensor<2xi32>`.
    Dense(DenseElements),
    /// `dense<["a", "b"]> : tensor<2x!x.string>`.
    DenseStrings(DenseStrings),
    /// `sparse<[[0]], [1]> : tensor<2xi32>`.
    Sparse(SparseElements),
    /// `dense_resource<name> : tensor<2xi32>`.
    DenseResource(Resource, Type),
    /// `distinct[0]<42>`.
    Distinct(Distinct),
    /// `loc("file":1:2)`.
    Location(Location),
    /// An attribute that a registered dialect declares.
    Dialect(Parametric),
    /// An attribute of an unknown dialect, kept as text, and the type that followed it.
    Opaque(Opaque, Option<Type>),
}

/// A reference to a symbol, through any symbol tables that hold it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct SymbolRef {
    /// The first name.
    pub root: Name,
    /// The names after each `::`.
    pub nested: Box<[Name]>,
}

impl SymbolRef {
    /// The last name.
    pub fn leaf(&self) -> Name {
        self.nested.last().copied().unwrap_or(self.root)
    }
}

/// An attribute that equals only itself, whatever it wraps.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Distinct {
    identity: u64,
    /// The wrapped attribute.
    pub referenced: Attr,
}

/// The text of a type or attribute whose dialect is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Opaque {
    /// The dialect: `llvm` in `!llvm.ptr<1>`.
    pub dialect: Name,
    /// The rest: `ptr<1>` in `!llvm.ptr<1>`.
    pub data: Name,
    /// An array of what the aliases in the text stood for, one for each [`Opaque::HOLE`] in `data`.
    pub(crate) embedded: Option<Attr>,
}

impl Opaque {
    /// Marks the place of an embedded attribute. The byte never occurs in UTF-8.
    pub(crate) const HOLE: u8 = 0xFF;

    pub(crate) fn embedded(&self) -> &'static [Attr] {
        self.embedded.and_then(Attr::as_array).unwrap_or_default()
    }
}

/// An instance of a type or attribute that a registered dialect declares.
#[derive(Clone)]
pub struct Parametric {
    /// The declaration.
    pub def: &'static ParametricDef,
    /// The value of each declared parameter, or `None` for an absent optional one.
    pub params: Box<[Option<Attr>]>,
}

impl PartialEq for Parametric {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.def, other.def) && self.params == other.params
    }
}

impl Eq for Parametric {}

impl Hash for Parametric {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self.def, state);
        self.params.hash(state);
    }
}

impl std::fmt::Debug for Parametric {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple(self.def.name).field(&self.params).finish()
    }
}

static FIXED: [Entry<AttrKind, Facts>; 3] = [
    Entry {
        value: AttrKind::Unit,
        facts: Facts::LEAF,
    },
    Entry {
        value: AttrKind::Integer(ApInt::new(1, 0), Type::I1),
        facts: Facts::LEAF,
    },
    Entry {
        value: AttrKind::Integer(ApInt::new(1, 1), Type::I1),
        facts: Facts::LEAF,
    },
];

interner!(ATTRS<AttrKind, Facts> = &FIXED);

/// Constructors.
impl Attr {
    /// `unit`.
    pub const UNIT: Attr = Attr(fixed_id(0));
    /// `false`.
    pub const FALSE: Attr = Attr(fixed_id(1));
    /// `true`.
    pub const TRUE: Attr = Attr(fixed_id(2));

    /// Interns `kind`, which must be in its one canonical form, and not be a mere name.
    pub(crate) fn new(kind: AttrKind) -> Attr {
        Attr(ATTRS.intern(kind, Facts::of_attr))
    }

    /// Interns without allocating if the attribute exists. Since `key` is what is hashed, a kind
    /// that is made this way must never be made by [`new`](Self::new).
    fn from_key<K: Hash + Copy>(
        key: K,
        matches: impl Fn(&AttrKind, K) -> bool,
        create: impl FnOnce(K) -> AttrKind,
    ) -> Attr {
        let entry = |key| {
            let value = create(key);
            Entry {
                facts: Facts::of_attr(&value),
                value,
            }
        };
        Attr(ATTRS.intern_by(key, |&key, kind| matches(kind, key), entry))
    }

    /// `true` or `false`, which are the integers of type `i1`.
    pub const fn bool(value: bool) -> Attr {
        if value { Self::TRUE } else { Self::FALSE }
    }

    /// An integer of type `ty`. The value wraps to the type's width.
    ///
    /// # Panics
    ///
    /// If `ty` is neither an integer type nor `index`.
    pub fn int(ty: Type, value: i64) -> Attr {
        Self::from_int(ty, ApInt::new(64, value))
    }

    /// An integer of type `ty`. The value is truncated or sign-extended to the type's width.
    ///
    /// # Panics
    ///
    /// If `ty` is neither an integer type nor `index`.
    pub fn from_int(ty: Type, value: ApInt) -> Attr {
        let width = ty.constant_width().filter(|_| !ty.is_float());
        let width = width.unwrap_or_else(|| panic!("{ty} is not an integer type"));
        let value = if value.width() == width {
            value
        } else {
            value.resize_signed(width)
        };
        if ty == Type::I1 {
            return Self::bool(!value.is_zero());
        }
        Self::new(AttrKind::Integer(value, ty))
    }

    /// The value of type `ty` that is nearest to `value`.
    ///
    /// # Panics
    ///
    /// If `ty` is not a floating-point type.
    pub fn float(ty: Type, value: f64) -> Attr {
        let format = ty
            .as_float()
            .unwrap_or_else(|| panic!("{ty} is not a floating-point type"));
        Self::from_float(ApFloat::from_f64(format, value))
    }

    /// A floating-point number, whose format gives its type.
    pub fn from_float(value: ApFloat) -> Attr {
        Self::new(AttrKind::Float(value))
    }

    /// A string.
    pub fn string(text: &str) -> Attr {
        Self::from_name(Name::new(text))
    }

    /// A type, as an attribute.
    pub fn of_type(ty: Type) -> Attr {
        Self::new(AttrKind::Type(ty))
    }

    /// `[elements]`.
    pub fn array(elements: &[Attr]) -> Attr {
        Self::new(AttrKind::Array(elements.into()))
    }

    /// `{entries}`, sorted by name. Of two entries with one name, the later is kept.
    pub fn dictionary(entries: impl IntoIterator<Item = (Name, Attr)>) -> Attr {
        let mut entries: Vec<_> = entries.into_iter().collect();
        entries.sort_by_key(|&(name, _)| name);
        entries.dedup_by(|later, kept| {
            let same = later.0 == kept.0;
            if same {
                kept.1 = later.1;
            }
            same
        });
        Self::new(AttrKind::Dictionary(entries.into()))
    }

    /// `@root::@nested`.
    pub fn nested_symbol(root: Name, nested: &[Name]) -> Attr {
        if nested.is_empty() {
            return Self::symbol(root);
        }
        let nested = nested.into();
        Self::new(AttrKind::Symbol(SymbolRef { root, nested }))
    }

    /// `affine_map<map>`.
    pub fn affine_map(map: AffineMap) -> Attr {
        Self::new(AttrKind::AffineMap(map))
    }

    /// `affine_set<set>`.
    pub fn integer_set(set: IntegerSet) -> Attr {
        Self::new(AttrKind::IntegerSet(set))
    }

    /// `strided<[strides], offset: offset>`.
    pub fn strided(strides: &[i64], offset: i64) -> Attr {
        let strides = Shape::from_slice(strides);
        Self::new(AttrKind::Strided(Box::new(StridedLayout {
            strides,
            offset,
        })))
    }

    /// A new attribute that wraps `referenced` and equals no other.
    pub fn distinct(referenced: Attr) -> Attr {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let identity = NEXT.fetch_add(1, Ordering::Relaxed);
        Self::new(AttrKind::Distinct(Distinct {
            identity,
            referenced,
        }))
    }

    /// The instance of a dialect's attribute with the given parameters.
    pub fn parametric(def: &'static ParametricDef, params: &[Option<Attr>]) -> Attr {
        Self::from_key(
            (std::ptr::from_ref(def), params),
            |kind, key| matches!(kind, AttrKind::Dialect(it) if (it.def as _, &*it.params) == key),
            |(_, params)| {
                AttrKind::Dialect(Parametric {
                    def,
                    params: params.into(),
                })
            },
        )
    }

    /// What this attribute is.
    #[inline]
    pub fn kind(self) -> &'static AttrKind {
        self.stored()
            .map_or_else(|| self.named_kind(), |entry| &entry.value)
    }

    /// Its entry, unless it is no more than a name.
    #[inline]
    fn stored(self) -> Option<&'static Entry<AttrKind, Facts>> {
        (!self.is_named()).then(|| ATTRS.get(self.0))
    }

    #[inline]
    pub(crate) fn facts(self) -> Facts {
        self.stored()
            .map_or_else(|| Facts::of_named(self), |entry| entry.facts)
    }

    /// The id, which is never 0.
    pub(crate) fn raw(self) -> u32 {
        self.0.get()
    }

    /// The attribute whose [`raw`](Self::raw) id is given.
    pub(crate) fn from_raw(raw: u32) -> Attr {
        Attr(NonZeroU32::new(raw).expect("an attribute's id is not 0"))
    }
}
