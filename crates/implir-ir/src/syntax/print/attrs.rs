//! Attributes and locations.

use super::{Mode, Printer, Usage};
use crate::attrs::Node;
use crate::{ApInt, Attr, AttrKind, DenseArray, Location, Name, Type};

/// When a typed attribute is followed by `: type`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Suffix {
    Always,
    /// Not for an `i64` or a decimal `f64`, which the parser assumes.
    UnlessDefault,
    Never,
}

/// Attributes.
impl Printer<'_> {
    /// Writes an attribute.
    #[inline]
    pub fn attr(&mut self, attr: Attr) {
        self.attr_with(attr, Suffix::Always);
    }

    /// Writes an attribute without its `: type`.
    #[inline]
    pub fn attr_without_type(&mut self, attr: Attr) {
        self.attr_with(attr, Suffix::Never);
    }

    /// Records an attribute in a place where MLIR does not look for aliases.
    pub(crate) fn collect_inline(&mut self, attr: Attr) {
        if let Mode::Collecting(uses) = &mut self.mode {
            uses.record(Node::Attr(attr), Usage::Inline);
        }
    }

    /// Writes `name = value`, or just the name if the value is `unit`.
    pub fn named_attr(&mut self, name: Name, value: Attr) {
        self.entry(name.as_bytes(), value);
    }

    /// As [`named_attr`](Self::named_attr), for a name that need not be interned.
    pub(crate) fn entry(&mut self, name: &[u8], value: Attr) {
        self.bare_or_quoted(name);
        if value != Attr::UNIT {
            self.text(" = ");
            self.attr(value);
        }
    }

    /// Writes the `loc(...)` of an op, whose alias may be defined at the end of the file.
    pub fn location(&mut self, location: Attr) {
        if let Mode::Collecting(uses) = &mut self.mode {
            return uses.record(Node::Attr(location), Usage::Deferrable);
        }
        self.text("loc(");
        self.inner_location(location);
        self.text(")");
    }

    /// Writes the `loc(...)` of a block argument, which is spelt out even if it has an alias.
    pub(crate) fn argument_location(&mut self, location: Attr) {
        match &mut self.mode {
            Mode::Collecting(uses) => uses.record(Node::Attr(location), Usage::Early),
            _ => self.attr_body(location, Suffix::Always),
        }
    }

    pub(super) fn attr_with(&mut self, attr: Attr, suffix: Suffix) {
        match attr.as_flat_symbol() {
            Some(name) => self.symbol_name(name),
            None => self.node(Node::Attr(attr), |p| p.attr_body(attr, suffix)),
        }
    }

    pub(super) fn attr_body(&mut self, attr: Attr, suffix: Suffix) {
        let mut is_default_type = false;
        match attr.kind() {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Integer(value, Type::I1) => return self.boolean(!value.is_zero()),
            AttrKind::Integer(value, ty) => {
                self.ap_int(value, *ty);
                is_default_type = *ty == Type::I64;
            }
            AttrKind::Float(value) => {
                is_default_type = self.float(*value) && attr.ty() == Some(Type::F64);
            }
            AttrKind::String(name, _) => self.string(*name),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Array(elements) => self.enclosed("[", "]", |p| {
                p.list(elements, |p, &element| {
                    p.attr_with(element, Suffix::UnlessDefault)
                });
            }),
            AttrKind::Dictionary(entries) => self.enclosed("{", "}", |p| {
                p.list(entries, |p, &(name, value)| p.named_attr(name, value));
            }),
            AttrKind::Symbol(symbol) => {
                self.symbol_name(symbol.root);
                for &name in &symbol.nested {
                    self.text("::");
                    self.symbol_name(name);
                }
            }
            AttrKind::AffineMap(map) => self.enclosed("affine_map<", ">", |p| p.affine_map(map)),
            AttrKind::IntegerSet(set) => self.enclosed("affine_set<", ">", |p| p.integer_set(set)),
            AttrKind::Strided(layout) => self.enclosed("strided<", ">", |p| {
                p.enclosed("[", "]", |p| {
                    p.list(layout.strides.iter().copied(), Self::extent)
                });
                if layout.offset != 0 {
                    p.text(", offset: ");
                    p.extent(layout.offset);
                }
            }),
            AttrKind::DenseArray(array) => self.enclosed("array<", ">", |p| p.dense_array(array)),
            AttrKind::Dense(_) | AttrKind::DenseStrings(_) => {
                self.enclosed("dense<", ">", |p| p.dense_elements(attr, true));
            }
            AttrKind::Sparse(sparse) => {
                self.enclosed("sparse<", ">", |p| p.sparse_elements(sparse))
            }
            AttrKind::DenseResource(resource, _) => {
                self.enclosed("dense_resource<", ">", |p| {
                    p.keyword_or_string(p.resource_name(*resource))
                });
            }
            AttrKind::Distinct(distinct) => {
                let number = self.distinct_number(attr);
                self.enclosed("distinct[", "]", |p| p.integer(number as i64));
                self.enclosed("<", ">", |p| {
                    if distinct.referenced != Attr::UNIT {
                        p.attr(distinct.referenced);
                    }
                });
            }
            AttrKind::Location(location) => {
                self.enclosed("loc(", ")", |p| p.location_body(location))
            }
            AttrKind::Dialect(parametric) => self.parametric("#", parametric),
            AttrKind::Opaque(opaque, _) => self.opaque("#", opaque),
        }
        let elided = suffix == Suffix::Never || suffix == Suffix::UnlessDefault && is_default_type;
        if !elided && let Some(ty) = attr.ty() {
            self.text(" : ");
            self.ty(ty);
        }
    }

    #[inline]
    pub(super) fn enclosed(&mut self, open: &str, close: &str, write: impl FnOnce(&mut Self)) {
        self.text(open);
        write(self);
        self.text(close);
    }

    pub(super) fn boolean(&mut self, value: bool) {
        self.text(if value { "true" } else { "false" });
    }

    pub(super) fn ap_int(&mut self, value: &ApInt, ty: Type) {
        let unsigned = value.is_negative() && ty.is_unsigned_integer();
        match value.to_i64() {
            _ if unsigned => self.text(&value.unsigned().to_string()),
            Some(value) => self.integer(value),
            None => self.text(&value.signed().to_string()),
        }
    }

    fn dense_array(&mut self, array: &DenseArray) {
        self.ty(array.element_type());
        self.text(if array.is_empty() { "" } else { ": " });
        match array {
            DenseArray::Bool(values) => self.list(values.iter().copied(), Self::boolean),
            DenseArray::I32(values) => self.list(values, |p, &value| p.integer(value.into())),
            DenseArray::I64(values) => self.list(values.iter().copied(), Self::integer),
            DenseArray::Other(ty, values) => self.list(values, |p, &value| match value.as_int() {
                Some(value) => p.int_element(value, *ty),
                None => p.attr_without_type(value),
            }),
        }
    }

    fn inner_location(&mut self, attr: Attr) {
        self.node(Node::Attr(attr), |p| match attr.as_location() {
            Some(location) => p.location_body(location),
            None => p.attr_body(attr, Suffix::Always),
        });
    }

    fn location_body(&mut self, location: &Location) {
        match *location {
            Location::Unknown => self.text("unknown"),
            Location::File {
                file,
                line,
                column,
                end_line,
                end_column,
            } => {
                self.string(file);
                self.enclosed(":", ":", |p| p.integer(line.into()));
                self.integer(column.into());
                if (line, column) != (end_line, end_column) {
                    self.text(" to ");
                    if line != end_line {
                        self.integer(end_line.into());
                    }
                    self.text(":");
                    self.integer(end_column.into());
                }
            }
            Location::Name { name, child } => {
                self.string(name);
                if child.as_location() != Some(&Location::Unknown) {
                    self.enclosed("(", ")", |p| p.inner_location(child));
                }
            }
            Location::CallSite { callee, caller } => self.enclosed("callsite(", ")", |p| {
                p.inner_location(callee);
                p.text(" at ");
                p.inner_location(caller);
            }),
            Location::Fused {
                ref locations,
                metadata,
            } => {
                self.text("fused");
                if let Some(metadata) = metadata {
                    self.enclosed("<", ">", |p| p.attr(metadata));
                }
                self.enclosed("[", "]", |p| {
                    p.list(locations.iter().copied(), Self::inner_location)
                });
            }
        }
    }
}
