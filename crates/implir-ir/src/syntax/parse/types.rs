//! Builtin types.

use smallvec::SmallVec;

use super::Parser;
use crate::limits::MAX_INTEGER_WIDTH;
use crate::{
    Attr, AttrKind, DYNAMIC, FloatFormat, Result, Shape, Signedness, TensorType, Type, TypeKind,
    TypeList, VectorType,
};

/// The signedness and the digits of the width, if `word` spells an integer type.
fn integer_type_parts(word: &str) -> Option<(Signedness, &str)> {
    let (prefix, digits) = word.split_once('i')?;
    let signedness = match prefix {
        "" => Signedness::Signless,
        "s" => Signedness::Signed,
        "u" => Signedness::Unsigned,
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
        .then_some((signedness, digits))
}

/// Whether `ty` may be an element of a vector. Another dialect's type is taken on trust.
fn fits_vector(ty: Type) -> bool {
    use TypeKind::{Dialect, Float, Index, Integer, Opaque};
    matches!(
        ty.kind(),
        Integer { .. } | Index | Float(_) | Dialect(_) | Opaque(_)
    )
}

fn fits_tensor(ty: Type) -> bool {
    fits_vector(ty) || matches!(ty.kind(), TypeKind::Complex(_) | TypeKind::Vector(_))
}

/// Types.
impl Parser<'_> {
    /// Whether a type is next.
    pub fn at_type(&self) -> bool {
        let word = self.peek_keyword();
        matches!(self.peek(), b'!' | b'(')
            || Type::fixed_at_start_of(self.rest()).is_some()
            || matches!(word, "memref" | "tensor" | "vector" | "complex" | "tuple")
            || integer_type_parts(word).is_some()
            || FloatFormat::from_name(word).is_some()
    }

    /// Reads a type.
    #[inline]
    pub fn ty(&mut self) -> Result<Type> {
        let Some((ty, length)) = Type::fixed_at_start_of(self.rest()) else {
            return self.uncommon_type();
        };
        self.advance(length);
        Ok(ty)
    }

    #[inline(never)]
    fn uncommon_type(&mut self) -> Result<Type> {
        let word = self.peek_keyword();
        let read = match word {
            "memref" => Self::memref_type,
            "tensor" => Self::tensor_type,
            "vector" => Self::vector_type,
            "complex" => Self::complex_type,
            "tuple" => Self::tuple_type,
            _ if self.peek() == b'(' => Self::function_type,
            _ if self.peek() == b'!' => Self::dialect_type,
            _ => return self.number_type(word),
        };
        self.nested(read)
    }

    fn number_type(&mut self, word: &str) -> Result<Type> {
        let ty = if let Some((signedness, digits)) = integer_type_parts(word) {
            let width = digits
                .parse()
                .map_err(|_| self.error("invalid integer width"))?;
            if width > MAX_INTEGER_WIDTH {
                let limit = MAX_INTEGER_WIDTH;
                return Err(self.error(format_args!("integer bitwidth is limited to {limit} bits")));
            }
            Type::integer_with(width, signedness)
        } else {
            let format = FloatFormat::from_name(word);
            Type::float(format.ok_or_else(|| self.error_missing("expected non-function type"))?)
        };
        self.advance(word.len());
        Ok(ty)
    }

    /// Reads one or more types between commas.
    pub fn types(&mut self) -> Result<TypeList> {
        let mut types = TypeList::new();
        loop {
            types.push(self.ty()?);
            if !self.eat(",") {
                return Ok(types);
            }
        }
    }

    /// Reads `: type`.
    #[inline]
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// Reads `(types)`, which may be empty.
    pub fn parenthesized_types(&mut self) -> Result<TypeList> {
        self.expect("(")?;
        if self.eat(")") {
            return Ok(TypeList::new());
        }
        let types = self.types()?;
        self.expect(")")?;
        Ok(types)
    }

    /// Reads what follows `->`: one type, or a list in parentheses.
    pub fn result_types(&mut self) -> Result<TypeList> {
        if self.peek() == b'(' {
            self.parenthesized_types()
        } else {
            Ok(smallvec::smallvec![self.ty()?])
        }
    }

    /// Reads `-> results`, if an arrow is next.
    pub fn optional_arrow_types(&mut self) -> Result<TypeList> {
        if self.eat("->") {
            self.result_types()
        } else {
            Ok(TypeList::new())
        }
    }

    fn function_type(&mut self) -> Result<Type> {
        let (inputs, results) = self.inputs_and_results()?;
        Ok(Type::function(&inputs, &results))
    }

    /// Reads a function type without interning it.
    pub(crate) fn inputs_and_results(&mut self) -> Result<(TypeList, TypeList)> {
        let inputs = self.parenthesized_types()?;
        self.expect_for("->", " in function type")?;
        Ok((inputs, self.result_types()?))
    }

    fn complex_type(&mut self) -> Result<Type> {
        self.open("<", " in complex type")?;
        let at = self.offset;
        let element = self.ty()?;
        self.expect_for(">", " in complex type")?;
        if element.bit_width().is_none() {
            return Err(self.error_at(at, "invalid element type for complex"));
        }
        Ok(Type::complex(element))
    }

    fn tuple_type(&mut self) -> Result<Type> {
        self.open("<", " in tuple type")?;
        let members = if self.at(">") {
            TypeList::new()
        } else {
            self.types()?
        };
        self.expect_for(">", " in tuple type")?;
        Ok(Type::tuple(&members))
    }

    /// Reads decimal digits alone, since `0xf32` is a size and an element type.
    fn dimension(&mut self) -> Result<i64> {
        let length = self
            .rest()
            .iter()
            .take_while(|byte| byte.is_ascii_digit())
            .count();
        let size = self.text[self.offset..self.offset + length].parse();
        let size = size.map_err(|_| self.error("invalid dimension"))?;
        self.advance(length);
        Ok(size)
    }

    /// Reads `4x?x`: the sizes before an element type.
    pub fn dimensions(&mut self) -> Result<Shape> {
        let mut shape = Shape::new();
        while matches!(self.peek(), b'0'..=b'9' | b'?') {
            shape.push(if self.eat("?") {
                DYNAMIC
            } else {
                self.dimension()?
            });
            self.expect_for("x", " in dimension list")?;
        }
        Ok(shape)
    }

    /// Reads the sizes before an element type, or `*x` as `None`.
    fn ranked_dimensions(&mut self) -> Result<Option<Shape>> {
        if self.eat("*") {
            self.expect_for("x", " in dimension list")?;
            return Ok(None);
        }
        self.dimensions().map(Some)
    }

    fn vector_type(&mut self) -> Result<Type> {
        let start = self.open("<", " in vector type")?;
        let (mut shape, mut scalable) = (Shape::new(), SmallVec::new());
        while matches!(self.peek(), b'0'..=b'9' | b'[') {
            let bracketed = self.eat("[");
            shape.push(self.dimension()?);
            if bracketed && !self.eat("]") {
                return Err(self.error_missing("missing ']' closing scalable dimension"));
            }
            scalable.push(bracketed);
            self.expect_for("x", " in dimension list")?;
        }
        let element = self.ty()?;
        self.expect_for(">", " in vector type")?;
        if !fits_vector(element) {
            let message = "failed to verify 'elementType': VectorElementTypeInterface instance";
            let note = format_args!("a vector holds integers, indices or floats, not '{element}'");
            return Err(self.error_at(start, message).help(note));
        }
        if shape.contains(&0) {
            let sizes: Vec<String> = shape.iter().map(i64::to_string).collect();
            let message = "vector types must have positive constant sizes but got";
            return Err(self.error_at(start, format_args!("{message} {}", sizes.join(", "))));
        }
        Ok(Type::new(TypeKind::Vector(VectorType {
            shape,
            scalable,
            element,
        })))
    }

    fn tensor_type(&mut self) -> Result<Type> {
        self.open("<", " in tensor type")?;
        let shape = self.ranked_dimensions()?;
        let at = self.offset;
        let element = self.ty()?;
        let encoding = if self.eat(",") && !self.at(">") {
            Some(self.attr()?)
        } else {
            None
        };
        self.expect_for(">", " in tensor type")?;
        if !fits_tensor(element) {
            return Err(self.error_at(at, "invalid tensor element type"));
        }
        match shape {
            Some(shape) => Ok(Type::new(TypeKind::Tensor(TensorType {
                shape,
                element,
                encoding,
            }))),
            None if encoding.is_none() => Ok(Type::unranked_tensor(element)),
            None => Err(self.error("cannot apply encoding to unranked tensor")),
        }
    }

    fn memref_type(&mut self) -> Result<Type> {
        let start = self.open("<", " in memref type")?;
        let shape = self.ranked_dimensions()?;
        let at = self.offset;
        let element = self.ty()?;
        if !fits_tensor(element) && !element.is_memref() {
            return Err(self.error_at(at, "invalid memref element type"));
        }
        let (layout, memory_space) = self.layout_and_memory_space(shape.is_some())?;
        if memory_space.is_some_and(|space| !is_memory_space(space)) {
            return Err(self.error_at(start, "unsupported memory space Attribute"));
        }
        let Some(shape) = shape else {
            return Ok(Type::unranked_memref(element, memory_space));
        };
        match layout.map(Attr::kind) {
            Some(AttrKind::AffineMap(map)) if map.dims as usize != shape.len() => {
                let message = "memref layout mismatch between rank and affine map";
                Err(self.error_at(
                    start,
                    format_args!("{message}: {} != {}", shape.len(), map.dims),
                ))
            }
            Some(AttrKind::Strided(layout)) if layout.strides.len() != shape.len() => {
                Err(self.error_at(start, "expected the number of strides to match the rank"))
            }
            _ => Ok(Type::memref_with(&shape, element, layout, memory_space)),
        }
    }

    /// Reads the rest of a memref type, after its element type.
    fn layout_and_memory_space(&mut self, ranked: bool) -> Result<(Option<Attr>, Option<Attr>)> {
        let (mut layout, mut memory_space) = (None, None);
        while !self.eat(">") {
            self.expect_for(",", " or '>' in memref type")?;
            if self.at(">") {
                return Err(self.error("expected list element"));
            }
            let attr = self.attr()?;
            let is_layout = match attr.kind() {
                AttrKind::AffineMap(_) | AttrKind::Strided(_) => true,
                // An unknown dialect's attribute can only be a layout if more follows.
                AttrKind::Opaque(..) => layout.is_none() && self.at(","),
                _ => false,
            };
            let problem = match (is_layout, memory_space) {
                (false, Some(_)) => "multiple memory spaces specified in memref type",
                (true, _) if !ranked => "cannot have affine map for unranked memref type",
                (true, Some(_)) => "expected memory space to be last in memref type",
                (_, None) => {
                    *(if is_layout {
                        &mut layout
                    } else {
                        &mut memory_space
                    }) = Some(attr);
                    continue;
                }
            };
            return Err(self.error(problem));
        }
        Ok((layout, memory_space))
    }
}

fn is_memory_space(attr: Attr) -> bool {
    use AttrKind::{Dialect, Dictionary, Integer, Opaque, String};
    matches!(
        attr.kind(),
        Integer(..) | String(..) | Dictionary(_) | Dialect(_) | Opaque(..)
    )
}
