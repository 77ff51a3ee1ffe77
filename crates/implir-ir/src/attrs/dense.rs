//! Constant tensors and vectors: `dense<...>` and `sparse<...>`.

use crate::{ApFloat, ApInt, Attr, AttrKind, Name, Type};

/// The numbers of a statically shaped constant, in row-major order.
///
/// When all elements are equal, only one is stored. Such a *splat* may have an enormous shape,
/// so check [`splat_value`](Self::splat_value) before iterating.
///
/// ```
/// use implir_ir::{Attr, Type};
///
/// let matrix = Attr::dense_i64(Type::tensor(&[2, 2], Type::I32), [1, 2, 3, 4]);
/// let flat = matrix.as_dense().unwrap().reshape(Type::tensor(&[4], Type::I32)).unwrap();
/// assert_eq!(flat.to_string(), "dense<[1, 2, 3, 4]> : tensor<4xi32>");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DenseElements {
    ty: Type,
    bytes: Box<[u8]>,
}

/// The strings of a statically shaped constant whose elements are not numbers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DenseStrings {
    ty: Type,
    stored: Box<[Name]>,
}

/// A constant that is zero except at the listed indices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SparseElements {
    /// The shaped type.
    pub ty: Type,
    /// A dense attribute of `i64`, with one row of coordinates for each value.
    pub indices: Attr,
    /// A dense attribute of rank 1.
    pub values: Attr,
}

/// How many bytes a dense attribute spends on one integer, index or float.
pub(crate) fn scalar_size(scalar: Type) -> Option<usize> {
    scalar
        .constant_width()
        .map(|width| width.div_ceil(8).max(1) as usize)
}

/// The type of the numbers in a shaped type, and how many make one element.
fn scalars_of(ty: Type) -> (Type, usize) {
    let element = ty.element_or_self();
    element.as_complex().map_or((element, 1), |part| (part, 2))
}

fn element_size(ty: Type) -> usize {
    let (scalar, parts) = scalars_of(ty);
    parts * scalar_size(scalar).unwrap_or_else(|| panic!("the elements of {ty} are not numbers"))
}

/// The number of elements. Only a splat can have more than fit, and then it saturates.
fn count(ty: Type) -> usize {
    ty.element_count()
        .and_then(|count| usize::try_from(count).ok())
        .unwrap_or(usize::MAX)
}

impl DenseElements {
    /// The shaped type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The number of elements in the type.
    pub fn len(&self) -> usize {
        count(self.ty)
    }

    /// Whether the type has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The stored elements: one for a splat. Each number is little-endian, in whole bytes.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Whether one stored element stands for all.
    pub fn is_splat(&self) -> bool {
        self.bytes.len() == element_size(self.ty)
    }

    /// The one value of a splat.
    pub fn splat_value(&self) -> Option<Attr> {
        self.is_splat().then(|| self.element(&self.bytes))
    }

    /// The element at a row-major `index`. A complex number is an array of its two parts.
    pub fn get(&self, index: usize) -> Option<Attr> {
        let size = element_size(self.ty);
        let start = if self.is_splat() {
            0
        } else {
            index.checked_mul(size)?
        };
        (index < self.len()).then(|| self.element(&self.bytes[start..start + size]))
    }

    /// Every element, as [`get`](Self::get) gives it.
    pub fn iter(&self) -> impl Iterator<Item = Attr> {
        let stored = self.bytes.chunks_exact(element_size(self.ty));
        stored
            .cycle()
            .take(self.len())
            .map(|bytes| self.element(bytes))
    }

    /// Every element, if they are integers or indices.
    pub fn ints(&self) -> Option<impl Iterator<Item = ApInt>> {
        let element = self.ty.element_or_self();
        let width = element.constant_width().filter(|_| !element.is_float())?;
        let stored = self.bytes.chunks_exact(element_size(self.ty));
        Some(
            stored
                .cycle()
                .take(self.len())
                .map(move |bytes| ApInt::from_le_bytes(width, bytes)),
        )
    }

    /// Every element, if they are floating-point numbers.
    pub fn floats(&self) -> Option<impl Iterator<Item = ApFloat>> {
        let format = self.ty.element_or_self().as_float()?;
        let stored = self.bytes.chunks_exact(element_size(self.ty));
        Some(
            stored
                .cycle()
                .take(self.len())
                .map(move |bytes| ApFloat::from_le_bytes(format, bytes)),
        )
    }

    /// The signed reading of every element, if they are integers of at most 64 bits or indices.
    pub fn i64s(&self) -> Option<impl Iterator<Item = i64>> {
        self.ty
            .element_or_self()
            .constant_width()
            .filter(|&width| width <= 64)?;
        Some(self.ints()?.filter_map(|value| value.to_i64()))
    }

    /// The `f64` nearest to every element, if they are floating-point numbers.
    pub fn f64s(&self) -> Option<impl Iterator<Item = f64>> {
        Some(self.floats()?.map(ApFloat::to_f64))
    }

    /// The same elements in the static shape of `ty`, if it has their type and they fill it.
    /// A splat fills any shape.
    pub fn reshape(&self, ty: Type) -> Option<Attr> {
        let fits = ty.has_static_shape()
            && ty.element_type() == self.ty.element_type()
            && (self.is_splat() || count(ty) == self.len());
        fits.then(|| Attr::dense_from_bytes(ty, self.bytes.to_vec()))
    }

    fn element(&self, bytes: &[u8]) -> Attr {
        let (scalar, parts) = scalars_of(self.ty);
        let number = |bytes| match scalar.as_float() {
            Some(format) => Attr::from_float(ApFloat::from_le_bytes(format, bytes)),
            None => Attr::from_int(scalar, ApInt::from_le_bytes(8 * bytes.len() as u32, bytes)),
        };
        if parts == 1 {
            return number(bytes);
        }
        let (real, imaginary) = bytes.split_at(bytes.len() / 2);
        Attr::array(&[number(real), number(imaginary)])
    }
}

impl ApFloat {
    pub(crate) fn from_le_bytes(format: crate::FloatFormat, bytes: &[u8]) -> Self {
        Self::from_bits(
            format,
            bytes
                .iter()
                .rev()
                .fold(0, |bits, &byte| bits << 8 | u128::from(byte)),
        )
    }

    pub(crate) fn write_le_bytes(self, out: &mut Vec<u8>) {
        let size = self.format().bit_width().div_ceil(8) as usize;
        out.extend_from_slice(&self.bits().to_le_bytes()[..size]);
    }
}

impl DenseStrings {
    /// The shaped type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// The strings in row-major order, or just one if all are equal.
    pub fn stored(&self) -> &[Name] {
        &self.stored
    }
}

/// Dense constants. Each constructor takes a statically shaped type, and either one value for
/// each element in row-major order or a single value for all. It panics on anything else.
impl Attr {
    /// A constant whose every element is `value`.
    pub fn splat(ty: Type, value: Attr) -> Attr {
        Self::dense(ty, [value])
    }

    /// A constant of the given numbers. A complex number is an array of its two parts.
    pub fn dense(ty: Type, values: impl IntoIterator<Item = Attr>) -> Attr {
        let (scalar, parts) = scalars_of(ty);
        let size = element_size(ty) / parts;
        let mut bytes = Vec::new();
        for value in values {
            for part in value.as_array().unwrap_or(std::slice::from_ref(&value)) {
                match part.kind() {
                    AttrKind::Integer(value, own) if *own == scalar => {
                        value.write_le_bytes(size, &mut bytes);
                    }
                    AttrKind::Float(value) if Some(value.format()) == scalar.as_float() => {
                        value.write_le_bytes(&mut bytes);
                    }
                    _ => panic!("{value} is not an element of {ty}"),
                }
            }
        }
        Self::dense_from_bytes(ty, bytes)
    }

    /// A constant of integers, each truncated or sign-extended to the element type.
    pub fn dense_ints(ty: Type, values: impl IntoIterator<Item = ApInt>) -> Attr {
        let element = ty.element_or_self();
        let width = element.constant_width().filter(|_| !element.is_float());
        let width = width.unwrap_or_else(|| panic!("the elements of {ty} are not integers"));
        let (size, mut bytes) = (element_size(ty), Vec::new());
        for value in values {
            value.resize_signed(width).write_le_bytes(size, &mut bytes);
        }
        Self::dense_from_bytes(ty, bytes)
    }

    /// A constant of floating-point numbers, each rounded to the element type.
    pub fn dense_floats(ty: Type, values: impl IntoIterator<Item = ApFloat>) -> Attr {
        let format = ty.element_or_self().as_float();
        let format = format.unwrap_or_else(|| panic!("the elements of {ty} are not floats"));
        let mut bytes = Vec::new();
        for value in values {
            value.convert(format).write_le_bytes(&mut bytes);
        }
        Self::dense_from_bytes(ty, bytes)
    }

    /// [`dense_ints`](Self::dense_ints) from Rust's integers.
    pub fn dense_i64(ty: Type, values: impl IntoIterator<Item = i64>) -> Attr {
        Self::dense_ints(ty, values.into_iter().map(|value| ApInt::new(64, value)))
    }

    /// [`dense_floats`](Self::dense_floats) from Rust's floats.
    pub fn dense_f64(ty: Type, values: impl IntoIterator<Item = f64>) -> Attr {
        let exact = |value| ApFloat::from_f64(crate::FloatFormat::F64, value);
        Self::dense_floats(ty, values.into_iter().map(exact))
    }

    /// A constant from bytes laid out as [`DenseElements::bytes`] describes.
    pub fn dense_from_bytes(ty: Type, bytes: Vec<u8>) -> Attr {
        let bytes = stored(ty, bytes, element_size(ty));
        Attr::new(AttrKind::Dense(DenseElements { ty, bytes }))
    }

    /// A constant of strings.
    pub fn dense_strings(ty: Type, values: impl IntoIterator<Item = Name>) -> Attr {
        let stored = stored(ty, values.into_iter().collect(), 1);
        Attr::new(AttrKind::DenseStrings(DenseStrings { ty, stored }))
    }

    /// The one value of a dense splat of numbers.
    pub fn as_splat(self) -> Option<Attr> {
        self.as_dense()?.splat_value()
    }
}

/// Checks that `data` fills `ty` at `size` items an element, and keeps one element if all are equal.
fn stored<T: PartialEq>(ty: Type, mut data: Vec<T>, size: usize) -> Box<[T]> {
    assert!(ty.has_static_shape(), "{ty} does not have a static shape");
    assert!(
        data.len() == size || count(ty).checked_mul(size) == Some(data.len()),
        "{} elements do not fill {ty}",
        data.len() / size
    );
    if data.len() > size && data[size..] == data[..data.len() - size] {
        data.truncate(size);
    }
    data.into()
}
