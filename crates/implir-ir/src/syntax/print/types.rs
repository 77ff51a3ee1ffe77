//! Types, and the frame around a dialect's types and attributes.

use super::Printer;
use super::attrs::Suffix;
use crate::attrs::Node;
use crate::{Attr, DYNAMIC, Opaque, Parametric, Signedness, Type, TypeKind};

/// Types.
impl Printer<'_> {
    /// Writes a type.
    #[inline]
    pub fn ty(&mut self, ty: Type) {
        match ty.fixed_text() {
            Some(text) => self.text(text),
            None => self.uncommon_type(ty),
        }
    }

    fn uncommon_type(&mut self, ty: Type) {
        self.node(Node::Type(ty), |p| p.type_body(ty));
    }

    /// Writes types with commas between them.
    #[inline]
    pub fn types(&mut self, types: impl IntoIterator<Item = Type>) {
        self.list(types, Self::ty);
    }

    /// Writes what follows `->`: one type alone, or a list in parentheses.
    pub fn result_types(&mut self, types: impl IntoIterator<Item = Type>) {
        let mut types = types.into_iter().fuse();
        match (types.next(), types.next()) {
            (Some(only), None) if only.as_function().is_none() => self.ty(only),
            (first, second) => {
                self.text("(");
                self.types(first.into_iter().chain(second).chain(types));
                self.text(")");
            }
        }
    }

    /// Writes `(inputs) -> results`.
    pub fn function_type(
        &mut self,
        inputs: impl IntoIterator<Item = Type>,
        results: impl IntoIterator<Item = Type>,
    ) {
        self.text("(");
        self.types(inputs);
        self.text(") -> ");
        self.result_types(results);
    }

    /// Writes a size, stride or offset: a number, or `?` for [`DYNAMIC`].
    pub fn extent(&mut self, extent: i64) {
        if extent == DYNAMIC {
            self.text("?")
        } else {
            self.integer(extent)
        }
    }

    pub(super) fn type_body(&mut self, ty: Type) {
        match ty.kind() {
            TypeKind::Integer { width, signedness } => {
                self.text(match signedness {
                    Signedness::Signless => "i",
                    Signedness::Signed => "si",
                    Signedness::Unsigned => "ui",
                });
                self.integer((*width).into());
            }
            TypeKind::Index => self.text("index"),
            TypeKind::Float(format) => self.text(format.name()),
            TypeKind::None => self.text("none"),
            TypeKind::Complex(element) => self.shaped("complex<", &[], *element, None, None),
            TypeKind::Tuple(members) => {
                self.text("tuple<");
                self.types(members.iter().copied());
                self.text(">");
            }
            TypeKind::Function(function) => {
                self.function_type(
                    function.inputs.iter().copied(),
                    function.results.iter().copied(),
                );
            }
            TypeKind::Vector(vector) => {
                self.text("vector<");
                for (&size, &scalable) in vector.shape.iter().zip(&vector.scalable) {
                    self.text(if scalable { "[" } else { "" });
                    self.integer(size);
                    self.text(if scalable { "]x" } else { "x" });
                }
                self.ty(vector.element);
                self.text(">");
            }
            TypeKind::Tensor(tensor) => {
                self.shaped(
                    "tensor<",
                    &tensor.shape,
                    tensor.element,
                    tensor.encoding,
                    None,
                );
            }
            TypeKind::UnrankedTensor(element) => {
                self.shaped("tensor<*x", &[], *element, None, None)
            }
            TypeKind::MemRef(memref) => {
                self.shaped(
                    "memref<",
                    &memref.shape,
                    memref.element,
                    memref.written_layout(),
                    memref.memory_space,
                );
            }
            TypeKind::UnrankedMemRef {
                element,
                memory_space,
            } => {
                self.shaped("memref<*x", &[], *element, None, *memory_space);
            }
            TypeKind::Dialect(parametric) => self.parametric("!", parametric),
            TypeKind::Opaque(opaque) => self.opaque("!", opaque),
        }
    }

    fn shaped(
        &mut self,
        open: &str,
        shape: &[i64],
        element: Type,
        layout: Option<Attr>,
        space: Option<Attr>,
    ) {
        self.text(open);
        for &size in shape {
            self.extent(size);
            self.text("x");
        }
        self.ty(element);
        for (attr, suffix) in [(layout, Suffix::Always), (space, Suffix::UnlessDefault)] {
            if let Some(attr) = attr {
                self.text(", ");
                self.attr_with(attr, suffix);
            }
        }
        self.text(">");
    }

    pub(super) fn parametric(&mut self, sigil: &str, parametric: &Parametric) {
        let name = parametric.def.name;
        let (dialect, mnemonic) = name.split_once('.').unwrap_or((name, ""));
        self.dialect_symbol(sigil, dialect, |p| {
            p.text(mnemonic);
            parametric.def.print_params(&parametric.params, p);
        });
    }

    pub(super) fn opaque(&mut self, sigil: &str, opaque: &Opaque) {
        self.dialect_symbol(sigil, opaque.dialect.as_str(), |p| {
            let mut embedded = opaque.embedded().iter();
            for piece in opaque.data.as_bytes().split(|&byte| byte == Opaque::HOLE) {
                p.buffer.extend_from_slice(piece);
                if let Some(&attr) = embedded.next() {
                    p.attr(attr);
                }
            }
        });
    }

    /// Writes `!dialect.data` if the data is a name and at most one `<...>`, else `!dialect<data>`.
    fn dialect_symbol(&mut self, sigil: &str, dialect: &str, write_data: impl FnOnce(&mut Self)) {
        self.text(sigil);
        self.text(dialect);
        self.text(".");
        let separator = self.held(write_data) - 1;
        let data = &self.buffer[separator + 1..];
        let in_name = |byte: &&u8| byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'_');
        let body = &data[data.iter().take_while(in_name).count()..];
        let starts_well = data.first().is_some_and(u8::is_ascii_alphabetic);
        if !(starts_well && (body.is_empty() || is_one_group(body))) {
            self.buffer[separator] = b'<';
            self.text(">");
        }
    }
}

/// Whether `text` starts with a `<` that its last byte closes, unlike `<a> : b<c>`.
fn is_one_group(text: &[u8]) -> bool {
    let [b'<', inside @ .., b'>'] = text else {
        return false;
    };
    let (mut bytes, mut angles, mut others) = (inside.iter().peekable(), 0, 0);
    while let Some(byte) = bytes.next() {
        match byte {
            b'"' => {
                while let Some(byte) = bytes.next().filter(|byte| **byte != b'"') {
                    bytes.next_if(|_| *byte == b'\\');
                }
            }
            b'-' => _ = bytes.next_if_eq(&&b'>'),
            b'(' | b'[' | b'{' => others += 1,
            b')' | b']' | b'}' => others -= 1,
            b'<' if others == 0 => angles += 1,
            b'>' if others == 0 && angles == 0 => return false,
            b'>' if others == 0 => angles -= 1,
            _ => {}
        }
    }
    true
}
