//! The text of a type or attribute whose dialect is unknown.

use super::Parser;
use crate::attrs::Node;
use crate::syntax::{SUFFIX, run_length, word_length};
use crate::{Attr, Name, Opaque, Result, upstream};

impl Parser<'_> {
    /// Reads the data from `start` on. A `<` at `name_end` opens a body that ends at its `>`.
    pub(super) fn opaque(
        &mut self,
        dialect: &str,
        start: usize,
        name_end: usize,
    ) -> Result<Opaque> {
        // `mlir-opt` resolves the aliases in text that it reads itself, so those must still mean
        // the same after we have renamed them. Any other text it leaves alone.
        let resolves = upstream::has_dialect(dialect);
        let bytes = self.text.as_bytes();
        let (mut data, mut embedded) = (Vec::new(), Vec::new());
        let (mut copied, mut offset) = (start, name_end);
        let mut open = Vec::new();
        while !open.is_empty() || offset == name_end && self.byte_at(offset) == b'<' {
            if resolves && let Some((attr, end)) = self.embedded_at(offset)? {
                data.extend_from_slice(&bytes[copied..offset]);
                data.push(Opaque::HOLE);
                embedded.push(attr);
                (copied, offset) = (end, end);
            } else {
                offset = self.skip_opaque_token(offset, &mut open, name_end)?;
            }
        }
        // In `!dialect<data>` the brackets are not part of the data.
        data.extend_from_slice(&bytes[copied..offset - usize::from(start > name_end)]);
        self.seek(offset);
        Ok(Opaque {
            dialect: Name::new(dialect),
            data: Name::from_bytes(&data),
            embedded: (!embedded.is_empty()).then(|| Attr::array(&embedded)),
        })
    }

    /// Reads the `<...>` of the type or attribute `name`, which the text has left out.
    pub(crate) fn opaque_body(&mut self, name: &str) -> Result<Opaque> {
        let (dialect, mnemonic) = name.split_once('.').unwrap_or_default();
        if self.context.dialect(dialect).is_none() && !self.context.allows_unregistered() {
            let error = self.error(format_args!("`{name}` is not from a registered dialect"));
            return Err(error.help("pass --allow-unregistered-dialect to keep it as text"));
        }
        let body = self.opaque(dialect, self.offset, self.offset)?;
        let data = Name::from_bytes(&[mnemonic.as_bytes(), body.data.as_bytes()].concat());
        Ok(Opaque { data, ..body })
    }

    /// The offset after the token at `offset`. `open` holds the brackets that are not closed yet.
    fn skip_opaque_token(&self, offset: usize, open: &mut Vec<u8>, body: usize) -> Result<usize> {
        let byte = self.byte_at(offset);
        match (byte, open.last().copied().unwrap_or(b'<')) {
            (b'"', _) => return Ok(self.string_at(offset)?.1),
            (b'-', _) if self.byte_at(offset + 1) == b'>' => return Ok(offset + 2),
            (b'<' | b'[' | b'(' | b'{', _) => open.push(byte),
            (b'>', b'<') | (b']', b'[') | (b')', b'(') | (b'}', b'{') => drop(open.pop()),
            (b'>' | b']' | b')' | b'}' | 0, unclosed) => {
                let unclosed = char::from(unclosed);
                let message =
                    format_args!("unbalanced '{unclosed}' character in pretty dialect name");
                return Err(self.error_at(body, message));
            }
            _ => {}
        }
        Ok(offset + word_length(&self.text.as_bytes()[offset..]).max(1))
    }

    /// The attribute at `offset` and its end, if its meaning depends on the rest of the file.
    fn embedded_at(&mut self, offset: usize) -> Result<Option<(Attr, usize)>> {
        let rest = &self.text.as_bytes()[offset..];
        if rest.starts_with(b"distinct[") || rest.starts_with(b"dense_resource<") {
            self.offset = offset;
            return Ok(Some((self.attr()?, self.offset)));
        }
        let [b'#' | b'!', name @ ..] = rest else {
            return Ok(None);
        };
        let end = offset + 1 + run_length(name, SUFFIX);
        if self.byte_at(end) == b'<' || !self.is_alias(&self.text[offset..end], offset) {
            return Ok(None);
        }
        Ok(Some(match self.expand_alias(offset, end)? {
            Node::Type(ty) => (Attr::of_type(ty), end),
            Node::Attr(attr) => (attr, end),
        }))
    }
}
