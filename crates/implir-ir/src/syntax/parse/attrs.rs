//! Builtin attributes, other than numbers, elements, locations and affine ones.

use smallvec::SmallVec;

use super::Parser;
use super::number::Notation;
use crate::{ApInt, Attr, AttrKind, DYNAMIC, HashSet, Name, Result, Shape, Type};

/// Up to this many entries, a repeated key is found by a scan and not by a set.
const SHORT_DICTIONARY: usize = 16;

/// Reads an attribute, given the type that it must have if that is known.
type Reader<'s> = fn(&mut Parser<'s>, Option<Type>) -> Result<Attr>;

/// Attributes.
impl<'s> Parser<'s> {
    fn keyword_reader(word: &str) -> Option<Reader<'s>> {
        Some(match word {
            "true" => |p, _| p.keyword().map(|_| Attr::TRUE),
            "false" => |p, _| p.keyword().map(|_| Attr::FALSE),
            "unit" => |p, _| p.keyword().map(|_| Attr::UNIT),
            "affine_map" => |p, _| p.affine_map_attr(),
            "affine_set" => |p, _| p.integer_set_attr(),
            "array" => |p, _| p.dense_array_attr(),
            "dense" => Self::dense_attr,
            "dense_resource" => Self::dense_resource_attr,
            "distinct" => Self::distinct_attr,
            "loc" => |p, _| p.location_attr(),
            "sparse" => Self::sparse_attr,
            "strided" => |p, _| p.strided_attr(),
            _ => return None,
        })
    }

    /// Whether an attribute is next. A dictionary does not count, since a region starts alike.
    pub fn at_attr(&self) -> bool {
        matches!(self.peek(), b'"' | b'@' | b'#' | b'[')
            || self.at_number()
            || Self::keyword_reader(self.peek_keyword()).is_some()
            || self.at_type()
    }

    /// Reads an attribute.
    pub fn attr(&mut self) -> Result<Attr> {
        self.attr_with(None)
    }

    /// Reads an attribute whose type is known to be `ty`, and so is not written.
    pub fn attr_of_type(&mut self, ty: Type) -> Result<Attr> {
        self.attr_with(Some(ty))
    }

    fn attr_with(&mut self, ty: Option<Type>) -> Result<Attr> {
        match self.peek() {
            _ if self.at_number() => self.number_attr(ty),
            b'"' => {
                let name = self.string()?;
                let ty = if ty.is_none() && self.eat(":") {
                    Some(self.ty()?)
                } else {
                    ty
                };
                Ok(match ty {
                    None | Some(Type::NONE) => Attr::from_name(name),
                    _ => Attr::new(AttrKind::String(name, ty)),
                })
            }
            b'@' => self.symbol_attr(),
            b'#' => self.nested(|p| p.dialect_attr(ty)),
            b'[' => self.nested(Self::array_attr),
            b'{' => self.dictionary_entries().map(Attr::dictionary),
            _ => {
                if let Some(read) = Self::keyword_reader(self.peek_keyword()) {
                    return self.nested(|p| read(p, ty));
                }
                if !self.at_type() {
                    return Err(self.error_missing("expected attribute value"));
                }
                self.ty().map(Attr::of_type)
            }
        }
    }

    fn symbol_attr(&mut self) -> Result<Attr> {
        let root = self.symbol_name()?;
        let mut nested = Vec::new();
        while self.eat("::") {
            if self.peek() != b'@' {
                return Err(self.error("expected nested symbol reference identifier"));
            }
            nested.push(self.symbol_name()?);
        }
        Ok(Attr::nested_symbol(root, &nested))
    }

    fn array_attr(&mut self) -> Result<Attr> {
        self.expect("[")?;
        let mut elements = SmallVec::<[Attr; 8]>::new();
        self.list_until("]", "", |p| p.attr().map(|element| elements.push(element)))?;
        Ok(Attr::array(&elements))
    }

    /// Reads `{name = value, flag}`, and gives the entries as they are written.
    pub fn dictionary_entries(&mut self) -> Result<Vec<(Name, Attr)>> {
        const PURPOSE: &str = " in attribute dictionary";
        self.expect_for("{", PURPOSE)?;
        let mut entries: Vec<(Name, Attr)> = Vec::new();
        let mut later_names = HashSet::new();
        let entry = |p: &mut Self| {
            let at = p.offset;
            let name = p.optional_keyword_or_string()?;
            let name = name.ok_or_else(|| p.error_missing("expected attribute name"))?;
            if name.as_bytes().is_empty() {
                return Err(p.error_at(at, "expected valid attribute name"));
            }
            if entries
                .iter()
                .take(SHORT_DICTIONARY)
                .any(|&(other, _)| other == name)
                || entries.len() >= SHORT_DICTIONARY && !later_names.insert(name)
            {
                let message = format_args!("duplicate key '{name}' in dictionary attribute");
                return Err(p.error_at(at, message));
            }
            entries.push((name, if p.eat("=") { p.attr()? } else { Attr::UNIT }));
            Ok(())
        };
        self.nested(|p| p.list_until("}", PURPOSE, entry))?;
        Ok(entries)
    }

    fn strided_attr(&mut self) -> Result<Attr> {
        self.open("<", " after 'strided'")?;
        self.expect("[")?;
        let mut strides = Shape::new();
        while !self.at("]") && strides.is_empty() || !strides.is_empty() && self.eat(",") {
            strides.push(self.stride_or_offset()?);
        }
        self.expect("]")?;
        let mut offset = 0;
        if !self.at(">") {
            self.expect(",")?;
            if !self.eat_keyword("offset") {
                return Err(self.error_missing("expected 'offset' after comma"));
            }
            self.expect_for(":", " after 'offset'")?;
            offset = self.stride_or_offset()?;
        }
        self.expect(">")?;
        Ok(Attr::strided(&strides, offset))
    }

    fn stride_or_offset(&mut self) -> Result<i64> {
        if self.eat("?") {
            return Ok(DYNAMIC);
        }
        let at = self.offset;
        let sign = if self.eat("-") { -1 } else { 1 };
        let value = self.unsigned::<i64>().map(|magnitude| sign * magnitude);
        value.ok_or_else(|| self.error_at(at, "expected a 64-bit signed integer or '?'"))
    }

    fn distinct_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let at = self.open("[", " after 'distinct'")?;
        if !self.peek().is_ascii_digit() {
            return Err(self.error_missing("expected distinct ID"));
        }
        let id = self
            .unsigned()
            .ok_or_else(|| self.error("expected an unsigned 64-bit integer"))?;
        self.expect_for("]", " to close distinct ID")?;
        self.expect_for("<", " after distinct ID")?;
        let referenced = if self.at(">") {
            Attr::UNIT
        } else {
            self.attr_with(ty)?
        };
        self.expect_for(">", " to close distinct attribute")?;
        self.file.distinct(id, referenced).map_err(|earlier| {
            let message = "referenced attribute does not match previous definition";
            self.error_at(at, format_args!("{message}: {earlier}"))
        })
    }

    fn dense_array_attr(&mut self) -> Result<Attr> {
        self.open("<", " after 'array'")?;
        let at = self.offset;
        let element = self.ty()?;
        let Some(width) = element.bit_width() else {
            return Err(self.error_at(
                at,
                format_args!("expected integer or float type, got: '{element}'"),
            ));
        };
        if width % 8 != 0 && !(width == 1 && element.is_integer()) {
            return Err(self.error_at(at, "element type bitwidth must be a multiple of 8"));
        }
        // The long arrays are these, so their elements are not interned one by one.
        let integer = |p: &mut Self| {
            Ok(p.array_integer(element, width)?
                .to_i64()
                .unwrap_or_default())
        };
        Ok(match (element, element.as_float()) {
            (Type::I64, _) => Attr::i64_array(&self.array_elements(integer)?),
            (Type::I32, _) => Attr::i32_array(&self.array_elements(|p| Ok(integer(p)? as i32))?),
            (_, Some(format)) => Attr::dense_array(
                element,
                &self.array_elements(|p| {
                    let number = p.number("expected integer or floating point literal")?;
                    p.float_value(number, format).map(Attr::from_float)
                })?,
            ),
            (_, None) => Attr::dense_array(
                element,
                &self.array_elements(|p| {
                    Ok(Attr::from_int(element, p.array_integer(element, width)?))
                })?,
            ),
        })
    }

    /// Reads the rest of `array<type: elements>` or `array<type>`.
    fn array_elements<T>(
        &mut self,
        read: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<SmallVec<[T; 8]>> {
        let mut values = SmallVec::new();
        if !self.at(">") {
            self.expect_for(":", " after dense array type")?;
            while values.is_empty() || self.eat(",") {
                values.push(read(self)?);
            }
        }
        self.expect_for(">", " to close an array attribute")?;
        Ok(values)
    }

    fn array_integer(&mut self, element: Type, width: u32) -> Result<ApInt> {
        if let Some(value) = self.optional_bool(width)? {
            return Ok(ApInt::new(width, value.into()));
        } else if width == 1 {
            return Err(self.error("expected 'true' or 'false' values for i1 type"));
        }
        let number = self.number("expected integer literal")?;
        // MLIR lets an unsigned element wrap, but a wide one could print as millions of digits.
        let wraps_far = number.negative && width > 128 && element.is_unsigned_integer();
        let problem = match number.to_int(element, width) {
            _ if number.notation == Notation::Float => "expected integer literal",
            Some(value) if !wraps_far => return Ok(value),
            _ => "integer constant out of range",
        };
        Err(self.error_at(number.offset, problem))
    }

    /// Reads `true` or `false` as an integer of `width` bits, if one is next.
    pub(super) fn optional_bool(&mut self, width: u32) -> Result<Option<bool>> {
        let word @ ("true" | "false") = self.peek_keyword() else {
            return Ok(None);
        };
        if width != 1 {
            return Err(self.error("expected i1 type for 'true' or 'false' values"));
        }
        self.advance(word.len());
        Ok(Some(word == "true"))
    }
}
