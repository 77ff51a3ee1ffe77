//! `dense<...>`, `sparse<...>` and `dense_resource<...>`.
//!
//! The type follows the elements, so they are read twice: once for their shape, and once more
//! straight into their bytes. No token is stored.

use super::Parser;
use super::number::Notation;
use crate::attrs::scalar_size;
use crate::{ApInt, Attr, AttrKind, Result, Shape, SparseElements, Type};

/// Elements whose syntax has been checked, and whose values have not been read.
struct Literal {
    offset: usize,
    /// The length of each level of brackets, innermost first. A lone element has none.
    levels: Shape,
    /// The number of integers, floats and strings.
    scalars: usize,
}

impl Literal {
    fn shape(&self) -> Shape {
        self.levels.iter().rev().copied().collect()
    }
}

impl Parser<'_> {
    pub(super) fn dense_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let start = self.open("<", " after 'dense'")?;
        let empty = Literal {
            offset: self.offset,
            levels: Shape::new(),
            scalars: 0,
        };
        let literal = if self.at(">") { empty } else { self.literal()? };
        self.expect(">")?;
        let ty = self.elements_type(ty, start)?;
        self.elements(&literal, ty, start)
    }

    pub(super) fn dense_resource_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        self.open("<", " after 'dense_resource'")?;
        let name = self.resource_key("expected identifier key for 'resource' entry")?;
        self.expect(">")?;
        let at = self.offset;
        let ty = ty.map_or_else(|| self.colon_type(), Ok)?;
        if !ty.is_shaped() {
            return Err(self.error_at(at, "`dense_resource` expected a shaped type"));
        }
        Ok(Attr::dense_resource(ty, self.file.resource(name)))
    }

    pub(super) fn sparse_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let start = self.open("<", " after 'sparse'")?;
        let mut literals = None;
        if !self.at(">") {
            let indices = self.literal()?;
            self.expect(",")?;
            literals = Some((indices, self.literal()?));
        }
        self.expect(">")?;
        let ty = self.elements_type(ty, start)?;
        let rank = ty.rank().unwrap_or(0) as i64;
        let empty = |levels: &[i64]| Literal {
            offset: start,
            levels: levels.into(),
            scalars: 0,
        };
        let (indices, values) = literals.unwrap_or_else(|| (empty(&[rank, 0]), empty(&[0])));

        let shape_or = |literal: &Literal, lone: &[i64]| match literal.levels.is_empty() {
            true => Shape::from_slice(lone),
            false => literal.shape(),
        };
        let indices_shape = shape_or(&indices, &[1, rank]);
        let values_shape = shape_or(&values, &indices_shape[..1]);
        let indices = self.elements(&indices, Type::tensor(&indices_shape, Type::I64), start)?;
        let values = self.elements(
            &values,
            Type::tensor(&values_shape, ty.element_or_self()),
            start,
        )?;
        let sparse = SparseElements {
            ty,
            indices,
            values,
        };
        match sparse_problem(&sparse, &indices_shape, &values_shape) {
            Some(problem) => Err(self.error_at(start, problem)),
            None => Ok(Attr::new(AttrKind::Sparse(sparse))),
        }
    }

    fn elements_type(&mut self, ty: Option<Type>, start: usize) -> Result<Type> {
        let ty = ty.map_or_else(|| self.colon_type(), Ok)?;
        if !ty.is_shaped() {
            return Err(self.error_at(start, "elements literal must be a shaped type"));
        }
        if !ty.has_static_shape() {
            return Err(self.error_at(start, "elements literal type must have static shape"));
        }
        Ok(ty)
    }

    fn literal(&mut self) -> Result<Literal> {
        let (offset, mut scalars) = (self.offset, 0);
        let levels = self.skip_elements(&mut scalars)?;
        Ok(Literal {
            offset,
            levels,
            scalars,
        })
    }

    /// Skips an element or a list, and gives the length of each level, innermost first.
    fn skip_elements(&mut self, scalars: &mut usize) -> Result<Shape> {
        if !self.eat("[") {
            self.skip_element(scalars)?;
            return Ok(Shape::new());
        }
        let (mut levels, mut length) = (Shape::new(), 0);
        let item = |p: &mut Self| {
            let inner = p.skip_elements(scalars)?;
            if length == 0 {
                levels = inner;
            } else if inner != levels {
                let message =
                    "tensor literal is invalid; ranks are not consistent between elements";
                return Err(p.error(message));
            }
            length += 1;
            Ok(())
        };
        self.nested(|p| p.list_until("]", "", item))?;
        levels.push(length);
        Ok(levels)
    }

    fn skip_element(&mut self, scalars: &mut usize) -> Result {
        if !self.eat("(") {
            *scalars += 1;
            return self.skip_scalar();
        }
        *scalars += 2;
        self.skip_scalar()?;
        self.expect_for(",", " between complex elements")?;
        self.skip_scalar()?;
        self.expect_for(")", " after complex elements")
    }

    fn skip_scalar(&mut self) -> Result {
        if self.at_number() {
            self.number("expected integer or floating point literal")?;
        } else if self.peek() == b'"' {
            self.string_bytes()?;
        } else if !self.eat_keyword("true") && !self.eat_keyword("false") {
            return Err(self.error("expected element literal of primitive type"));
        }
        Ok(())
    }

    /// Reads the values of `literal` as a constant of `ty`, and comes back.
    fn elements(&mut self, literal: &Literal, ty: Type, start: usize) -> Result<Attr> {
        let resume = self.offset;
        self.offset = literal.offset;
        let attr = self.element_values(literal, ty, start)?;
        self.offset = resume;
        Ok(attr)
    }

    fn element_values(&mut self, literal: &Literal, ty: Type, start: usize) -> Result<Attr> {
        let element = ty.element_or_self();
        let (scalar, parts) = element.as_complex().map_or((element, 1), |part| (part, 2));
        if let Some(size) = scalar_size(scalar).filter(|_| self.peek() == b'"') {
            return self.hex_elements(ty, scalar, size, parts, start);
        }
        if let Some(problem) = count_problem(literal, ty, parts) {
            return Err(self.error_at(start, problem));
        }
        let Some(size) = scalar_size(scalar) else {
            let string = |_| {
                self.skip_to_scalar();
                self.string().map_err(|_| {
                    self.error(format_args!(
                        "expected string token, got a number in '{ty}'"
                    ))
                })
            };
            let strings: Vec<_> = (0..literal.scalars).map(string).collect::<Result<_>>()?;
            return Ok(Attr::dense_strings(ty, strings));
        };
        self.spend((literal.scalars as u64).saturating_mul(size as u64), start)?;
        let mut bytes = Vec::with_capacity(literal.scalars * size);
        for _ in 0..literal.scalars {
            self.skip_to_scalar();
            match scalar.as_float() {
                Some(format) => {
                    let number = self.number("expected floating point literal")?;
                    self.float_value(number, format)?.write_le_bytes(&mut bytes);
                }
                None => self.int_element(scalar)?.write_le_bytes(size, &mut bytes),
            }
        }
        Ok(Attr::dense_from_bytes(ty, bytes))
    }

    fn skip_to_scalar(&mut self) {
        while matches!(self.peek(), b'[' | b']' | b'(' | b')' | b',') {
            self.advance(1);
        }
    }

    fn int_element(&mut self, ty: Type) -> Result<ApInt> {
        let width = ty.constant_width().unwrap_or_default();
        if let Some(value) = self.optional_bool(width)? {
            return Ok(ApInt::new(width, value.into()));
        }
        let number = self.number("expected integer elements, but parsed a string")?;
        let problem = if number.negative && ty.is_unsigned_integer() {
            "expected unsigned integer elements, but parsed negative value"
        } else if number.notation == Notation::Float {
            "expected integer elements, but parsed floating-point"
        } else if let Some(value) = number.to_int(ty, width) {
            return Ok(value);
        } else {
            "integer constant out of range for type"
        };
        Err(self.error_at(number.offset, problem))
    }

    fn hex_elements(
        &mut self,
        ty: Type,
        scalar: Type,
        size: usize,
        parts: usize,
        start: usize,
    ) -> Result<Attr> {
        let at = self.offset;
        let message = "expected string containing hex digits starting with `0x`";
        let mut bytes = self
            .hex_string()?
            .ok_or_else(|| self.error_at(at, message))?;
        let count = ty
            .element_count()
            .and_then(|count| usize::try_from(count).ok());
        let width = scalar.constant_width().unwrap_or_default();
        let fits = if width == 1 && parts == 1 {
            unpack_bits(&mut bytes, count)
        } else {
            let element = size * parts;
            bytes.len() == element
                || count.and_then(|n| n.checked_mul(element)) == Some(bytes.len())
        };
        if !fits {
            let message = "elements hex data size is invalid for provided type";
            return Err(self.error_at(start, format_args!("{message}: '{ty}'")));
        }
        let spare = 8 * size as u32 - width;
        if spare > 0 {
            let mask = u8::MAX.checked_shr(spare).unwrap_or(0);
            bytes
                .iter_mut()
                .skip(size - 1)
                .step_by(size)
                .for_each(|top| *top &= mask);
        }
        Ok(Attr::dense_from_bytes(ty, bytes))
    }
}

/// Turns eight booleans a byte into one a byte, if they are a splat or number `count`.
fn unpack_bits(bytes: &mut Vec<u8>, count: Option<usize>) -> bool {
    match (bytes.as_slice(), count) {
        ([0x00 | 0xFF], _) => true,
        (_, Some(count)) if count.div_ceil(8) == bytes.len() => {
            *bytes = (0..count)
                .map(|index| bytes[index / 8] >> (index % 8) & 1)
                .collect();
            true
        }
        _ => false,
    }
}

/// Why `literal` does not fill `ty`, whose elements are `parts` numbers each.
fn count_problem(literal: &Literal, ty: Type, parts: usize) -> Option<String> {
    let (shape, wanted) = (literal.shape(), ty.shape().unwrap_or_default());
    let count = ty.element_count().unwrap_or(i64::MAX) as u64;
    let scalars = literal.scalars as u64;
    let expected = if shape.is_empty() && scalars > 0 {
        1
    } else {
        count
    }
    .saturating_mul(parts as u64);
    if !shape.is_empty() && *shape != *wanted {
        let shape = &*shape;
        Some(format!(
            "inferred shape of elements literal ({shape:?}) does not match type ({wanted:?})"
        ))
    } else if scalars == 0 && count > 0 {
        Some(format!(
            "parsed zero elements, but type ('{ty}') expected at least 1"
        ))
    } else if scalars != expected {
        Some(format!(
            "parsed {scalars} elements, but type ('{ty}') expected {expected} elements"
        ))
    } else {
        None
    }
}

fn sparse_problem(sparse: &SparseElements, indices: &[i64], values: &[i64]) -> Option<String> {
    let shape = sparse.ty.shape().unwrap_or_default();
    let rank = shape.len();
    let rows = match (indices, values) {
        (_, [] | [_, _, ..]) => {
            return Some("expected 1-d tensor for sparse element values".into());
        }
        (&[rows, columns], &[count]) if columns == rank as i64 && rows == count => rows,
        (&[rows], &[count]) if rank == 1 && rows == count => rows,
        _ => {
            return Some(format!(
                "expected shape ({shape:?}); inferred shape of indices literal ({indices:?}); \
                 inferred shape of values literal ({values:?})"
            ));
        }
    };
    let mut coordinates = sparse.indices.as_dense()?.i64s()?;
    (0..rows).find_map(|row| {
        let index: Vec<i64> = coordinates.by_ref().take(rank).collect();
        let inside = index.iter().zip(shape).all(|(index, &size)| (0..size).contains(index));
        (!inside).then(|| {
            format!(
                "sparse index #{row} is not contained within the value shape, with index={index:?}, \
                 and type='{}'",
                sparse.ty
            )
        })
    })
}
