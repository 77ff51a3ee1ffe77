//! The printer's buffer, and single tokens.

mod affine;
mod aliases;
mod attrs;
mod dense;
mod float;
mod sink;
mod types;

use std::fmt;

pub(crate) use aliases::AliasUses;
pub use aliases::Aliases;
pub(crate) use sink::Sink;

use aliases::Usage;

use super::word_length;
use crate::attrs::Node;
use crate::{AffineExpr, AffineMap, ApFloat, Attr, HashMap, IntegerSet, Name, Type, grow_stack};

/// Without aliases, shared parts are written out each time. This many bytes of that are enough.
const DISPLAY_LIMIT: usize = 1 << 20;

/// Writes tokens, types and attributes as MLIR text, into a buffer.
///
/// ```
/// use implir_ir::{Aliases, Printer, Type};
///
/// let aliases = Aliases::default();
/// let mut printer = Printer::new(&aliases);
/// printer.function_type([Type::I32, Type::F32], [Type::I1]);
/// assert_eq!(printer.buffer(), b"(i32, f32) -> i1");
/// ```
pub struct Printer<'p> {
    buffer: Vec<u8>,
    mode: Mode<'p>,
    sink: Option<Sink<'p>>,
}

enum Mode<'p> {
    Aliased(&'p Aliases),
    /// Types and attributes are recorded and not written.
    Collecting(AliasUses),
    /// Nothing has an alias, and distinct attributes are numbered as they come.
    Standalone(HashMap<Attr, usize>),
}

impl<'p> Printer<'p> {
    /// A printer that writes the given aliases in place of what they stand for.
    #[doc(hidden)]
    pub fn new(aliases: &'p Aliases) -> Self {
        Self::in_mode(Mode::Aliased(aliases))
    }

    fn in_mode(mode: Mode<'p>) -> Self {
        Self {
            buffer: Vec::new(),
            mode,
            sink: None,
        }
    }

    /// A printer that only records which types and attributes would need aliases.
    pub(crate) fn collecting() -> Self {
        Self::in_mode(Mode::Collecting(AliasUses::default()))
    }

    /// What a [`collecting`](Self::collecting) printer has recorded.
    pub(crate) fn into_uses(self) -> AliasUses {
        match self.mode {
            Mode::Collecting(uses) => uses,
            _ => AliasUses::default(),
        }
    }

    /// Records what another printer met in the text that comes next.
    pub(crate) fn append_uses(&mut self, later: AliasUses) {
        if let Mode::Collecting(uses) = &mut self.mode {
            uses.append(later);
        }
    }

    /// The text that has not been handed on yet.
    #[inline]
    pub fn buffer(&mut self) -> &mut Vec<u8> {
        &mut self.buffer
    }

    /// Writes `text` as it is.
    #[inline]
    pub fn text(&mut self, text: &str) {
        self.buffer.extend_from_slice(text.as_bytes());
    }

    /// Writes `value` in decimal.
    #[inline]
    pub fn integer(&mut self, value: i64) {
        self.text(itoa::Buffer::new().format(value));
    }

    /// Writes `name` as a string literal.
    pub fn string(&mut self, name: Name) {
        self.quoted(name.as_bytes());
    }

    fn quoted(&mut self, mut rest: &[u8]) {
        self.text("\"");
        let needs_escape = |byte: &u8| matches!(byte, ..b' ' | b'"' | b'\\' | 0x7F..);
        while let Some(index) = rest.iter().position(needs_escape) {
            self.buffer.extend_from_slice(&rest[..index]);
            self.text("\\");
            if rest[index] == b'\\' {
                self.text("\\")
            } else {
                self.hex(&rest[index..=index])
            }
            rest = &rest[index + 1..];
        }
        self.buffer.extend_from_slice(rest);
        self.text("\"");
    }

    /// Writes `name` bare if it is an identifier, and otherwise as a string literal.
    pub fn keyword_or_string(&mut self, name: Name) {
        self.bare_or_quoted(name.as_bytes());
    }

    fn bare_or_quoted(&mut self, bytes: &[u8]) {
        if !bytes.is_empty() && word_length(bytes) == bytes.len() {
            self.buffer.extend_from_slice(bytes);
        } else {
            self.quoted(bytes);
        }
    }

    /// Writes `@name`.
    pub fn symbol_name(&mut self, name: Name) {
        self.text("@");
        self.keyword_or_string(name);
    }

    fn hex(&mut self, bytes: &[u8]) {
        for bytes in bytes.chunks(sink::FLUSH_BYTES) {
            let start = self.buffer.len();
            self.buffer.resize(start + 2 * bytes.len(), 0);
            const_hex::encode_to_slice_upper(bytes, &mut self.buffer[start..])
                .expect("there is room for two digits a byte");
            self.flush_if_full();
        }
    }

    /// Writes `items` with commas between them.
    #[inline]
    fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut write: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            write(self, item);
        }
    }

    /// Writes the alias of `node` if it has one, and otherwise runs `write`.
    fn node(&mut self, node: Node, write: impl FnOnce(&mut Self)) {
        let facts = node.facts();
        match &mut self.mode {
            Mode::Collecting(uses) => return uses.record(node, Usage::Early),
            Mode::Aliased(aliases) if facts.needs_alias => {
                if let Some(alias) = aliases.name(node) {
                    return self.alias(node, alias);
                }
            }
            Mode::Standalone(_) if facts.needs_alias && self.buffer.len() > DISPLAY_LIMIT => {
                return self.text("...");
            }
            _ => {}
        }
        if facts.needs_alias || facts.depth > 4 {
            grow_stack(|| write(self))
        } else {
            write(self)
        }
    }
}

macro_rules! display_as_text {
    ($($ty:ty: |$printer:ident, $value:ident| $write:expr;)*) => {$(
        impl fmt::Display for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let mut $printer = Printer::in_mode(Mode::Standalone(HashMap::new()));
                let $value = self;
                $write;
                f.pad(&String::from_utf8_lossy(&$printer.buffer))
            }
        }
    )*};
}

macro_rules! debug_as_display {
    ($($ty:ty),*) => {$(
        impl fmt::Debug for $ty {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

display_as_text! {
    Type: |p, ty| p.ty(*ty);
    Attr: |p, attr| p.attr(*attr);
    ApFloat: |p, value| p.float(*value);
    AffineExpr: |p, expr| p.affine_expr(*expr);
    AffineMap: |p, map| p.affine_map(map);
    IntegerSet: |p, set| p.integer_set(set);
}

debug_as_display!(Type, Attr, AffineExpr, AffineMap, IntegerSet);
