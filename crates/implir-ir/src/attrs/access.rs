//! Reading an attribute as one particular kind.

use super::Node;
use crate::{
    AffineMap, ApFloat, ApInt, Attr, AttrKind, DenseArray, DenseElements, IntegerSet, Location,
    Name, Parametric, StridedLayout, Type,
};

macro_rules! accessors {
    ($($(#[$doc:meta])* $name:ident -> $result:ty: $pattern:pat => $value:expr;)*) => {$(
        $(#[$doc])*
        #[inline]
        pub fn $name(self) -> Option<$result> {
            match &self.stored()?.value {
                $pattern => Some($value),
                _ => None,
            }
        }
    )*};
}

/// Queries.
impl Attr {
    accessors! {
        /// The bits of an integer or boolean.
        as_int -> &'static ApInt: AttrKind::Integer(value, _) => value;
        /// The value of a floating-point number.
        as_float -> ApFloat: AttrKind::Float(value) => *value;
        /// The type that a type attribute holds.
        as_type -> Type: AttrKind::Type(ty) => *ty;
        /// The elements of `[...]`.
        as_array -> &'static [Attr]: AttrKind::Array(elements) => elements;
        /// The entries of a dictionary, sorted by name.
        as_dictionary -> &'static [(Name, Attr)]: AttrKind::Dictionary(entries) => entries;
        /// The map of `affine_map<...>`.
        as_affine_map -> &'static AffineMap: AttrKind::AffineMap(map) => map;
        /// The set of `affine_set<...>`.
        as_integer_set -> &'static IntegerSet: AttrKind::IntegerSet(set) => set;
        /// The layout of `strided<...>`.
        as_strided -> &'static StridedLayout: AttrKind::Strided(layout) => layout;
        /// The contents of `array<...>`.
        as_dense_array -> &'static DenseArray: AttrKind::DenseArray(array) => array;
        /// The elements of `array<i32: ...>`.
        as_i32_array -> &'static [i32]: AttrKind::DenseArray(DenseArray::I32(values)) => values;
        /// The elements of `array<i64: ...>`.
        as_i64_array -> &'static [i64]: AttrKind::DenseArray(DenseArray::I64(values)) => values;
        /// The elements of `array<i1: ...>`.
        as_bool_array -> &'static [bool]: AttrKind::DenseArray(DenseArray::Bool(values)) => values;
        /// The numbers in `dense<...>`.
        as_dense -> &'static DenseElements: AttrKind::Dense(dense) => dense;
        /// The location that `loc(...)` holds.
        as_location -> &'static Location: AttrKind::Location(location) => location;
        /// The declaration and parameters of a registered dialect's attribute.
        as_parametric -> &'static Parametric: AttrKind::Dialect(parametric) => parametric;
    }

    /// The type of a typed attribute: a number, an elements attribute, or one written with `: type`.
    #[inline]
    pub fn ty(self) -> Option<Type> {
        match &self.stored()?.value {
            AttrKind::Integer(_, ty) | AttrKind::DenseResource(_, ty) => Some(*ty),
            AttrKind::Float(value) => Some(Type::float(value.format())),
            AttrKind::String(_, ty) | AttrKind::Opaque(_, ty) => *ty,
            AttrKind::Dense(dense) => Some(dense.ty()),
            AttrKind::DenseStrings(dense) => Some(dense.ty()),
            AttrKind::Sparse(sparse) => Some(sparse.ty),
            _ => None,
        }
    }

    /// Whether this is a `dense`, `sparse` or `dense_resource` attribute.
    pub fn is_elements(self) -> bool {
        use AttrKind::{Dense, DenseResource, DenseStrings, Sparse};
        matches!(
            self.kind(),
            Dense(_) | DenseStrings(_) | Sparse(_) | DenseResource(..)
        )
    }

    /// The value of `true` or `false`.
    #[inline]
    pub fn as_bool(self) -> Option<bool> {
        (self == Attr::TRUE || self == Attr::FALSE).then_some(self == Attr::TRUE)
    }

    /// The value of an integer, if it fits. The bits are read as signed unless the type is
    /// unsigned, so `true` is -1.
    #[inline]
    pub fn as_i64(self) -> Option<i64> {
        match self.kind() {
            AttrKind::Integer(value, ty) if ty.is_unsigned_integer() => {
                i64::try_from(value.to_u64()?).ok()
            }
            AttrKind::Integer(value, _) => value.to_i64(),
            _ => None,
        }
    }

    /// The `f64` that is nearest to a floating-point number.
    pub fn as_f64(self) -> Option<f64> {
        self.as_float().map(ApFloat::to_f64)
    }

    /// The entry of a dictionary that is called `name`.
    pub fn get(self, name: &str) -> Option<Attr> {
        let entries = self.as_dictionary()?;
        let index = entries.binary_search_by(|(key, _)| key.as_bytes().cmp(name.as_bytes()));
        Some(entries[index.ok()?].1)
    }

    /// Whether a symbol reference, or opaque text with an `@`, is inside at any depth. O(1).
    #[inline]
    pub fn mentions_symbols(self) -> bool {
        self.stored()
            .map_or(self.as_flat_symbol().is_some(), |entry| {
                entry.facts.mentions_symbols
            })
    }

    /// Whether this, or anything inside, is printed through an alias or names a resource. O(1).
    #[inline]
    pub(crate) fn needs_alias(self) -> bool {
        self.stored().is_some_and(|entry| entry.facts.needs_alias)
    }

    /// Calls `visit` with every name in a symbol reference, or after an `@` in opaque text.
    pub fn for_each_symbol(self, visit: &mut dyn FnMut(Name)) {
        match self.as_flat_symbol() {
            Some(name) => visit(name),
            None => Node::Attr(self).for_each_symbol(visit),
        }
    }
}
