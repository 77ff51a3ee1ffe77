//! What tensors, vectors and memrefs have in common: a shape and an element type.

use smallvec::SmallVec;

use crate::{Attr, Type, TypeKind};

/// A size, stride or offset that is known only at run time, written `?`.
pub const DYNAMIC: i64 = i64::MIN;

/// The sizes of a type's dimensions, each a number or [`DYNAMIC`].
pub type Shape = SmallVec<[i64; 4]>;

/// A tensor type of known rank.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TensorType {
    /// The size of each dimension.
    pub shape: Shape,
    /// The type of each element.
    pub element: Type,
    /// What follows the comma, if anything.
    pub encoding: Option<Attr>,
}

/// A vector type.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct VectorType {
    /// The size of each dimension.
    pub shape: Shape,
    /// For each dimension, whether the target multiplies its size, written `[4]`.
    pub scalable: SmallVec<[bool; 8]>,
    /// The type of each element.
    pub element: Type,
}

impl VectorType {
    /// Whether any dimension is scalable.
    pub fn is_scalable(&self) -> bool {
        self.scalable.contains(&true)
    }
}

/// Whether two shapes have one rank, and agree wherever both are static.
pub fn compatible_shapes(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len()
        && a.iter()
            .zip(b)
            .all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
}

/// Shaped types.
impl Type {
    /// A ranked tensor type without an encoding.
    pub fn tensor(shape: &[i64], element: Type) -> Type {
        let shape = Shape::from_slice(shape);
        Self::new(TypeKind::Tensor(TensorType {
            shape,
            element,
            encoding: None,
        }))
    }

    /// `tensor<*xelement>`.
    pub fn unranked_tensor(element: Type) -> Type {
        Self::new(TypeKind::UnrankedTensor(element))
    }

    /// A vector type with no scalable dimension.
    pub fn vector(shape: &[i64], element: Type) -> Type {
        let scalable = SmallVec::from_elem(false, shape.len());
        Self::new(TypeKind::Vector(VectorType {
            shape: shape.into(),
            scalable,
            element,
        }))
    }

    /// Whether this is a tensor, vector or memref type.
    #[inline]
    pub fn is_shaped(self) -> bool {
        self.element_type().is_some()
    }

    /// Whether this is a tensor type, ranked or not.
    #[inline]
    pub fn is_tensor(self) -> bool {
        matches!(
            self.kind(),
            TypeKind::Tensor(_) | TypeKind::UnrankedTensor(_)
        )
    }

    /// Whether this is a vector type.
    #[inline]
    pub fn is_vector(self) -> bool {
        self.as_vector().is_some()
    }

    /// The parts of a ranked tensor type.
    #[inline]
    pub fn as_tensor(self) -> Option<&'static TensorType> {
        match self.kind() {
            TypeKind::Tensor(tensor) => Some(tensor),
            _ => None,
        }
    }

    /// The parts of a vector type.
    #[inline]
    pub fn as_vector(self) -> Option<&'static VectorType> {
        match self.kind() {
            TypeKind::Vector(vector) => Some(vector),
            _ => None,
        }
    }

    /// The element type of a shaped type.
    #[inline]
    pub fn element_type(self) -> Option<Type> {
        match self.kind() {
            TypeKind::Vector(vector) => Some(vector.element),
            TypeKind::Tensor(tensor) => Some(tensor.element),
            TypeKind::MemRef(memref) => Some(memref.element),
            TypeKind::UnrankedTensor(element) | TypeKind::UnrankedMemRef { element, .. } => {
                Some(*element)
            }
            _ => None,
        }
    }

    /// The element type of a shaped type, and any other type itself.
    #[inline]
    pub fn element_or_self(self) -> Type {
        self.element_type().unwrap_or(self)
    }

    /// This shaped type with other elements. For any other type, `element` itself.
    pub fn with_element(self, element: Type) -> Type {
        if !self.is_shaped() {
            return element;
        }
        let mut kind = self.kind().clone();
        match &mut kind {
            TypeKind::Vector(vector) => vector.element = element,
            TypeKind::Tensor(tensor) => tensor.element = element,
            TypeKind::MemRef(memref) => memref.element = element,
            TypeKind::UnrankedTensor(old) | TypeKind::UnrankedMemRef { element: old, .. } => {
                *old = element;
            }
            _ => {}
        }
        Self::new(kind)
    }

    /// The same sort of shaped type with another shape. A memref loses its layout.
    pub fn with_shape(self, shape: &[i64]) -> Option<Type> {
        let element = self.element_type()?;
        Some(match self.kind() {
            TypeKind::Vector(_) => Type::vector(shape, element),
            TypeKind::Tensor(tensor) => Self::new(TypeKind::Tensor(TensorType {
                shape: shape.into(),
                ..*tensor
            })),
            TypeKind::UnrankedTensor(_) => Type::tensor(shape, element),
            _ => Type::memref_with(shape, element, None, self.memory_space()),
        })
    }

    /// The shape of a ranked type.
    #[inline]
    pub fn shape(self) -> Option<&'static [i64]> {
        match self.kind() {
            TypeKind::Vector(vector) => Some(&vector.shape),
            TypeKind::Tensor(tensor) => Some(&tensor.shape),
            TypeKind::MemRef(memref) => Some(&memref.shape),
            _ => None,
        }
    }

    /// The number of dimensions of a ranked type.
    pub fn rank(self) -> Option<usize> {
        self.shape().map(<[i64]>::len)
    }

    /// Whether this type is ranked and has no dynamic dimension.
    pub fn has_static_shape(self) -> bool {
        self.shape().is_some_and(|shape| !shape.contains(&DYNAMIC))
    }

    /// How many dimensions of a ranked type are dynamic.
    pub fn dynamic_dim_count(self) -> usize {
        self.shape()
            .unwrap_or_default()
            .iter()
            .filter(|&&size| size == DYNAMIC)
            .count()
    }

    /// The number of elements, if the shape is static and the number fits in an `i64`.
    pub fn element_count(self) -> Option<i64> {
        let shape = self.shape().filter(|_| self.has_static_shape())?;
        if shape.contains(&0) {
            return Some(0);
        }
        shape
            .iter()
            .try_fold(1_i64, |count, &size| count.checked_mul(size))
    }
}
