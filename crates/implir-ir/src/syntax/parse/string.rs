//! String literals and symbol names.

use std::borrow::Cow;

use super::Parser;
use crate::syntax::word_length;
use crate::{Name, Result};

/// An offset into a literal, and what is wrong there.
type Flaw = (usize, &'static str);

/// The contents of the string literal that `bytes` starts with, and the literal's length.
fn literal(bytes: &[u8]) -> Result<(Cow<'_, [u8]>, usize), Flaw> {
    let mut unescaped = Vec::new();
    let mut start = 1;
    loop {
        let rest = &bytes[start..];
        let end = start + memchr::memchr3(b'"', b'\\', b'\n', rest).unwrap_or(rest.len());
        let plain = &bytes[start..end];
        let (byte, length) = match bytes[end..] {
            [b'"', ..] if start == 1 => return Ok((Cow::Borrowed(plain), end + 1)),
            [b'"', ..] => {
                unescaped.extend_from_slice(plain);
                return Ok((Cow::Owned(unescaped), end + 1));
            }
            [b'\\', byte @ (b'"' | b'\\'), ..] => (byte, 2),
            [b'\\', b'n', ..] => (b'\n', 2),
            [b'\\', b't', ..] => (b'\t', 2),
            [b'\\', ..] => {
                let digits = bytes.get(end + 1..end + 3).unwrap_or_default();
                let [byte] = const_hex::decode_to_array(digits)
                    .map_err(|_| (end, "unknown escape in string literal"))?;
                (byte, 3)
            }
            _ => return Err((end, "expected '\"' in string literal")),
        };
        unescaped.extend_from_slice(plain);
        unescaped.push(byte);
        start = end + length;
    }
}

/// Calls `visit` with the name after each `@` in the text of an opaque type or attribute.
pub(crate) fn symbols_in(mut text: &[u8], visit: &mut dyn FnMut(Name)) {
    while let Some(at) = memchr::memchr(b'@', text) {
        text = &text[at + 1..];
        if text.first() != Some(&b'"') {
            let word = &text[..word_length(text)];
            if !word.is_empty() {
                visit(Name::from_bytes(word));
            }
        } else if let Ok((name, _)) = literal(text) {
            visit(Name::from_bytes(&name));
        }
    }
}

/// Strings.
impl<'s> Parser<'s> {
    /// The contents of the string literal at `offset`, and the offset of its end.
    pub(super) fn string_at(&self, offset: usize) -> Result<(Cow<'s, [u8]>, usize)> {
        match literal(&self.text.as_bytes()[offset..]) {
            Ok((contents, length)) => Ok((contents, offset + length)),
            Err((at, message)) => Err(self.error_at(offset + at, message)),
        }
    }

    /// Reads a string literal without interning it.
    pub fn string_bytes(&mut self) -> Result<Cow<'s, [u8]>> {
        if self.peek() != b'"' {
            return Err(self.error("expected string"));
        }
        let (contents, end) = self.string_at(self.offset)?;
        self.seek(end);
        Ok(contents)
    }

    /// Reads a string literal.
    pub fn string(&mut self) -> Result<Name> {
        Ok(Name::from_bytes(&self.string_bytes()?))
    }

    /// Reads a bare identifier or a string literal, if one is next.
    pub fn optional_keyword_or_string(&mut self) -> Result<Option<Name>> {
        if self.peek() == b'"' {
            return self.string().map(Some);
        }
        Ok(self.optional_keyword().map(Name::new))
    }

    /// Reads `@name` or `@"name"`.
    pub fn symbol_name(&mut self) -> Result<Name> {
        if self.peek() != b'@' {
            return Err(self.error("expected valid '@'-identifier for symbol name"));
        }
        self.offset += 1;
        let at = self.offset;
        self.optional_keyword_or_string()?
            .ok_or_else(|| self.error_at(at, "@ identifier expected to start with letter or '_'"))
    }

    /// Reads `"0x..."` as bytes. Gives `None` for any other string.
    pub(super) fn hex_string(&mut self) -> Result<Option<Vec<u8>>> {
        let text = self.string_bytes()?;
        Ok(text
            .starts_with(b"0x")
            .then(|| const_hex::decode(&text).ok())
            .flatten())
    }
}
