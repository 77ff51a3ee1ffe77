//! `array<i32: 1, 2>`: a flat list of numbers of one type.

use crate::{Attr, AttrKind, Type};

/// The contents of an `array<...>` attribute. The common element types are Rust slices.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum DenseArray {
    /// Elements of type `i1`.
    Bool(Box<[bool]>),
    /// Elements of type `i32`.
    I32(Box<[i32]>),
    /// Elements of type `i64`.
    I64(Box<[i64]>),
    /// Integer or floating-point attributes of any other type.
    Other(Type, Box<[Attr]>),
}

impl DenseArray {
    /// The type of each element.
    pub fn element_type(&self) -> Type {
        match self {
            Self::Bool(_) => Type::I1,
            Self::I32(_) => Type::I32,
            Self::I64(_) => Type::I64,
            Self::Other(ty, _) => *ty,
        }
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        match self {
            Self::Bool(values) => values.len(),
            Self::I32(values) => values.len(),
            Self::I64(values) => values.len(),
            Self::Other(_, values) => values.len(),
        }
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Each element as an integer or floating-point attribute.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = Attr> {
        (0..self.len()).map(move |index| match self {
            Self::Bool(values) => Attr::bool(values[index]),
            Self::I32(values) => Attr::int(Type::I32, values[index].into()),
            Self::I64(values) => Attr::int(Type::I64, values[index]),
            Self::Other(_, values) => values[index],
        })
    }
}

/// Dense arrays.
impl Attr {
    /// `array<i1: values>`.
    pub fn bool_array(values: &[bool]) -> Attr {
        Attr::new(AttrKind::DenseArray(DenseArray::Bool(values.into())))
    }

    /// `array<i32: values>`.
    pub fn i32_array(values: &[i32]) -> Attr {
        Attr::from_key(
            values,
            |kind, key| matches!(kind, AttrKind::DenseArray(DenseArray::I32(it)) if **it == *key),
            |key| AttrKind::DenseArray(DenseArray::I32(key.into())),
        )
    }

    /// `array<i64: values>`.
    pub fn i64_array(values: &[i64]) -> Attr {
        Attr::from_key(
            values,
            |kind, key| matches!(kind, AttrKind::DenseArray(DenseArray::I64(it)) if **it == *key),
            |key| AttrKind::DenseArray(DenseArray::I64(key.into())),
        )
    }

    /// `array<element: values>`.
    ///
    /// # Panics
    ///
    /// If a value is not a number of type `element`.
    pub fn dense_array(element: Type, values: &[Attr]) -> Attr {
        let is_number = |value: &Attr| value.as_int().is_some() || value.as_float().is_some();
        assert!(
            values
                .iter()
                .all(|value| is_number(value) && value.ty() == Some(element)),
            "every element of the array must be a number of type {element}"
        );
        let integers = values.iter().filter_map(|value| value.as_i64());
        Attr::new(AttrKind::DenseArray(match element {
            Type::I1 => DenseArray::Bool(integers.map(|value| value != 0).collect()),
            Type::I32 => {
                return Attr::i32_array(&Vec::from_iter(integers.map(|value| value as i32)));
            }
            Type::I64 => return Attr::i64_array(&Vec::from_iter(integers)),
            _ => DenseArray::Other(element, values.into()),
        }))
    }
}
