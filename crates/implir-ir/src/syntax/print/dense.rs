//! The elements of `dense<...>` and `sparse<...>`.

use super::Printer;
use crate::{ApFloat, ApInt, Attr, AttrKind, DenseElements, SparseElements, Type};

/// More elements than this are written as one string of hex digits.
const MAX_DECIMAL_ELEMENTS: usize = 100;

impl Printer<'_> {
    pub(super) fn dense_elements(&mut self, attr: Attr, allow_hex: bool) {
        match attr.kind() {
            AttrKind::Dense(dense) if dense.is_splat() => self.element(dense.ty(), dense.bytes()),
            AttrKind::Dense(dense) if allow_hex && dense.len() > MAX_DECIMAL_ELEMENTS => {
                self.enclosed("\"0x", "\"", |p| p.hex_elements(dense));
            }
            AttrKind::Dense(dense) if !dense.is_empty() => {
                let elements = dense
                    .bytes()
                    .chunks_exact(dense.bytes().len() / dense.len());
                self.in_brackets(dense.ty(), elements, |p, bytes| {
                    p.element(dense.ty(), bytes)
                });
            }
            AttrKind::DenseStrings(dense) => match *dense.stored() {
                [splat] => self.string(splat),
                ref all => self.in_brackets(dense.ty(), all.iter().copied(), Self::string),
            },
            _ => {}
        }
    }

    pub(super) fn sparse_elements(&mut self, sparse: &SparseElements) {
        if sparse
            .indices
            .as_dense()
            .is_some_and(|indices| !indices.is_empty())
        {
            self.dense_elements(sparse.indices, false);
            self.text(", ");
            self.dense_elements(sparse.values, true);
        }
    }

    fn hex_elements(&mut self, dense: &DenseElements) {
        if dense.ty().element_or_self().bit_width() != Some(1) {
            return self.hex(dense.bytes());
        }
        let pack = |bits: &[u8]| bits.iter().rev().fold(0, |byte, bit| byte << 1 | bit);
        self.hex(&dense.bytes().chunks(8).map(pack).collect::<Vec<u8>>());
    }

    /// Writes the row-major `elements` of `ty` in one level of brackets for each dimension.
    fn in_brackets<T>(
        &mut self,
        ty: Type,
        elements: impl Iterator<Item = T>,
        mut write: impl FnMut(&mut Self, T),
    ) {
        let shape = ty.shape().unwrap_or_default();
        let mut index = vec![0; shape.len()];
        let mut closed = shape.len();
        self.list(elements, |p, element| {
            p.buffer.extend(std::iter::repeat_n(b'[', closed));
            write(p, element);
            closed = 0;
            for (position, &size) in index.iter_mut().zip(shape).rev() {
                *position = (*position + 1) % size;
                if *position != 0 {
                    break;
                }
                closed += 1;
            }
            p.buffer.extend(std::iter::repeat_n(b']', closed));
        });
    }

    fn element(&mut self, shaped: Type, bytes: &[u8]) {
        let element = shaped.element_or_self();
        let Some(part) = element.as_complex() else {
            return self.scalar(element, bytes);
        };
        let (real, imaginary) = bytes.split_at(bytes.len() / 2);
        self.enclosed("(", ",", |p| p.scalar(part, real));
        self.enclosed("", ")", |p| p.scalar(part, imaginary));
    }

    fn scalar(&mut self, ty: Type, bytes: &[u8]) {
        match ty.as_float() {
            Some(format) => drop(self.float(ApFloat::from_le_bytes(format, bytes))),
            None => {
                let width = ty.constant_width().unwrap_or_default();
                self.int_element(&ApInt::from_le_bytes(width, bytes), ty);
            }
        }
    }

    /// Among elements, every integer of one bit is a boolean, even `si1`.
    pub(super) fn int_element(&mut self, value: &ApInt, ty: Type) {
        if value.width() == 1 {
            self.boolean(!value.is_zero())
        } else {
            self.ap_int(value, ty)
        }
    }
}
