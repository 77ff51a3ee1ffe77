//! Memref types and their layouts.

use crate::{
    AffineExpr, AffineKind, AffineMap, AffineOp, Attr, AttrKind, DYNAMIC, Shape, Type, TypeKind,
    grow_stack,
};

/// A memref type of known rank.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct MemRefType {
    /// The size of each dimension.
    pub shape: Shape,
    /// The type of each element.
    pub element: Type,
    /// An affine map or a strided layout, unless the layout is the identity map.
    pub layout: Option<Attr>,
    /// The memory space, unless it is the default one.
    pub memory_space: Option<Attr>,
}

/// `strided<[4, 1], offset: ?>`: element `i` is at `offset + i · strides`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct StridedLayout {
    /// The step of each dimension, in elements, or [`DYNAMIC`].
    pub strides: Shape,
    /// The position of the first element, or [`DYNAMIC`].
    pub offset: i64,
}

impl StridedLayout {
    /// The row-major layout of `shape`, without gaps.
    pub fn contiguous(shape: &[i64]) -> Self {
        let mut strides = Shape::from_elem(DYNAMIC, shape.len());
        let mut running = 1_i64;
        for (stride, &size) in strides.iter_mut().zip(shape).rev() {
            *stride = running;
            match running.checked_mul(size) {
                Some(product) if size > 0 => running = product,
                _ => break,
            }
        }
        Self { strides, offset: 0 }
    }

    /// The layout as a map, with a symbol for a dynamic offset and then one for each dynamic stride.
    pub fn to_map(&self) -> AffineMap {
        let mut symbols = 0;
        let mut term = |value: i64| {
            if value != DYNAMIC {
                return AffineExpr::constant(value);
            }
            symbols += 1;
            AffineExpr::symbol(symbols - 1)
        };
        let mut sum = term(self.offset);
        for (dim, &stride) in (0..).zip(&self.strides) {
            sum = sum + AffineExpr::dim(dim) * term(stride);
        }
        AffineMap::new(self.strides.len() as u32, symbols, [sum])
    }
}

impl MemRefType {
    /// The strides and offset, if the layout can be written so.
    pub fn strides_and_offset(&self) -> Option<StridedLayout> {
        let map = match self.layout.map(Attr::kind) {
            None => return Some(StridedLayout::contiguous(&self.shape)),
            Some(AttrKind::Strided(layout)) => return Some((**layout).clone()),
            Some(AttrKind::AffineMap(map)) => map,
            Some(_) => return None,
        };
        let [result] = *map.results else { return None };
        let zero = AffineExpr::constant(0);
        let mut terms = Terms {
            strides: vec![zero; self.shape.len()],
            offset: zero,
        };
        terms.gather(result.simplified(), AffineExpr::constant(1))?;
        let value = |term: AffineExpr| term.simplified().as_constant().unwrap_or(DYNAMIC);
        let strides = terms.strides.into_iter().map(value).collect();
        Some(StridedLayout {
            strides,
            offset: value(terms.offset),
        })
    }

    /// The layout, unless it is an identity map. MLIR omits one even if it declares symbols.
    pub(crate) fn written_layout(&self) -> Option<Attr> {
        self.layout
            .filter(|layout| !layout.as_affine_map().is_some_and(AffineMap::is_identity))
    }

    /// The layout as an affine map, unless it is a dialect's own attribute.
    pub fn layout_map(&self) -> Option<AffineMap> {
        match self.layout.map(Attr::kind) {
            None => Some(AffineMap::identity(self.shape.len() as u32)),
            Some(AttrKind::Strided(layout)) => Some(layout.to_map()),
            Some(AttrKind::AffineMap(map)) => Some(map.clone()),
            Some(_) => None,
        }
    }
}

/// The coefficient of each dimension in a layout map, and what is left over.
struct Terms {
    strides: Vec<AffineExpr>,
    offset: AffineExpr,
}

impl Terms {
    fn gather(&mut self, expr: AffineExpr, factor: AffineExpr) -> Option<()> {
        match expr.kind() {
            AffineKind::Dim(dim) => {
                let stride = self.strides.get_mut(dim as usize)?;
                *stride = *stride + factor;
            }
            AffineKind::Symbol(_) | AffineKind::Constant(_) => {
                self.offset = self.offset + expr * factor;
            }
            AffineKind::Binary(AffineOp::Add, lhs, rhs) => {
                grow_stack(|| self.gather(lhs, factor))?;
                grow_stack(|| self.gather(rhs, factor))?;
            }
            AffineKind::Binary(AffineOp::Mul, lhs, rhs) => {
                let (scale, rest) = if lhs.is_symbolic() {
                    (lhs, rhs)
                } else {
                    (rhs, lhs)
                };
                grow_stack(|| self.gather(rest, factor * scale))?;
            }
            AffineKind::Binary(..) => return None,
        }
        Some(())
    }
}

/// Gives each memref type one spelling, so that equal types get equal ids.
pub(super) fn drop_defaults(kind: &mut TypeKind) {
    let memory_space = match kind {
        TypeKind::MemRef(memref) => {
            memref
                .layout
                .take_if(|layout| layout.as_affine_map().is_some_and(AffineMap::is_identity));
            &mut memref.memory_space
        }
        TypeKind::UnrankedMemRef { memory_space, .. } => memory_space,
        _ => return,
    };
    memory_space.take_if(|space| space.as_i64() == Some(0));
}

/// Memref types.
impl Type {
    /// A memref type with the identity layout, in the default memory space.
    pub fn memref(shape: &[i64], element: Type) -> Type {
        Self::memref_with(shape, element, None, None)
    }

    /// A memref type with a layout and a memory space.
    pub fn memref_with(
        shape: &[i64],
        element: Type,
        layout: Option<Attr>,
        memory_space: Option<Attr>,
    ) -> Type {
        let shape = Shape::from_slice(shape);
        Self::new(TypeKind::MemRef(MemRefType {
            shape,
            element,
            layout,
            memory_space,
        }))
    }

    /// `memref<*xelement>`.
    pub fn unranked_memref(element: Type, memory_space: Option<Attr>) -> Type {
        Self::new(TypeKind::UnrankedMemRef {
            element,
            memory_space,
        })
    }

    /// Whether this is a memref type, ranked or not.
    #[inline]
    pub fn is_memref(self) -> bool {
        matches!(
            self.kind(),
            TypeKind::MemRef(_) | TypeKind::UnrankedMemRef { .. }
        )
    }

    /// The parts of a ranked memref type.
    #[inline]
    pub fn as_memref(self) -> Option<&'static MemRefType> {
        match self.kind() {
            TypeKind::MemRef(memref) => Some(memref),
            _ => None,
        }
    }

    /// The memory space of a memref type, ranked or not, unless it is the default one.
    pub fn memory_space(self) -> Option<Attr> {
        match self.kind() {
            TypeKind::MemRef(memref) => memref.memory_space,
            TypeKind::UnrankedMemRef { memory_space, .. } => *memory_space,
            _ => None,
        }
    }
}
