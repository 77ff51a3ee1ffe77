//! The parser's position, its errors, and single tokens.
//!
//! There is no token stream. The parser always rests on the first byte of the next token, so
//! looking ahead is reading one byte.

mod affine;
mod attrs;
mod dense;
mod dialect;
mod file;
mod location;
mod number;
mod opaque;
mod string;
mod types;

use std::fmt::Display;

pub use file::{FileState, ResourceGroup, ResourceValue};
pub(crate) use string::symbols_in;

use super::{CLASSES, SUFFIX, WORD, run_length, word_length};
use crate::limits::MAX_NESTING;
use crate::{Context, Diagnostic, Loc, Origin, Result, grow_stack};

/// Reads tokens, types and attributes from MLIR text.
///
/// `at_*` methods look at the next token, `eat*` methods take it if it matches, and the rest fail
/// with a located error when the text is not what they read.
pub struct Parser<'s> {
    context: &'s Context,
    text: &'s str,
    /// Where the part that is being read starts.
    start: usize,
    offset: usize,
    origin: Origin,
    file: &'s FileState,
    nesting: usize,
}

/// Position and errors.
impl<'s> Parser<'s> {
    /// A parser at the first token of `text`, whose locations count from `origin`.
    #[doc(hidden)]
    pub fn new(context: &'s Context, text: &'s str, origin: Origin, file: &'s FileState) -> Self {
        let mut parser = Self {
            context,
            text,
            start: 0,
            offset: 0,
            origin,
            file,
            nesting: 0,
        };
        parser.seek(0);
        parser
    }

    /// This parser, moved to a part of the text that nothing before it belongs to.
    pub(crate) fn starting_at(mut self, offset: usize) -> Self {
        self.start = offset;
        self.seek(offset);
        self
    }

    /// The context that supplies the dialects.
    #[inline]
    pub fn context(&self) -> &'s Context {
        self.context
    }

    /// The whole text.
    #[inline]
    pub fn text(&self) -> &'s str {
        self.text
    }

    /// The byte offset of the next token.
    #[inline]
    pub fn offset(&self) -> usize {
        self.offset
    }

    /// Moves to the first token at or after `offset`.
    #[inline(always)]
    pub fn seek(&mut self, offset: usize) {
        let bytes = self.text.as_bytes();
        let (next, byte) = match bytes.get(offset..).and_then(<[u8]>::first_chunk) {
            Some(&[b' ', second]) => (offset + 1, second),
            Some(&[first, _]) => (offset, first),
            None => (offset, 0),
        };
        self.offset = if byte > b' ' && byte != b'/' {
            next
        } else {
            skip_trivia(bytes, next)
        };
    }

    #[inline]
    fn advance(&mut self, length: usize) {
        self.seek(self.offset + length);
    }

    #[inline]
    fn byte_at(&self, offset: usize) -> u8 {
        self.text.as_bytes().get(offset).copied().unwrap_or(0)
    }

    #[inline]
    fn rest(&self) -> &'s [u8] {
        &self.text.as_bytes()[self.offset..]
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline]
    pub fn peek(&self) -> u8 {
        self.byte_at(self.offset)
    }

    /// Whether no token is left.
    #[inline]
    pub fn at_end(&self) -> bool {
        self.offset >= self.text.len()
    }

    /// The location of the next token.
    #[inline]
    pub fn loc(&self) -> Loc {
        self.loc_at(self.offset)
    }

    /// The location of a byte offset.
    #[inline]
    pub fn loc_at(&self, offset: usize) -> Loc {
        Loc::in_source(self.origin, offset)
    }

    /// An error at the next token.
    #[cold]
    pub fn error(&self, message: impl Display) -> Diagnostic {
        self.error_at(self.offset, message)
    }

    /// An error at a byte offset.
    #[cold]
    pub fn error_at(&self, offset: usize, message: impl Display) -> Diagnostic {
        Diagnostic::error(self.loc_at(offset), message)
    }

    /// An error just after the last token, which is where something that is missing belongs.
    #[cold]
    pub fn error_missing(&self, message: impl Display) -> Diagnostic {
        if let Some(stray) = self.stray_character() {
            return self
                .error(format_args!("unexpected character {stray:?}"))
                .note(message);
        }
        let mut before = self
            .text
            .get(self.start..self.offset)
            .unwrap_or_default()
            .trim_end_matches([' ', '\t']);
        while let Some(earlier) = before.strip_suffix(['\n', '\r']) {
            let line = earlier.rfind(['\n', '\r']).map_or(0, |newline| newline + 1);
            let end = earlier[line..]
                .find("//")
                .map_or(earlier.len(), |comment| line + comment);
            before = earlier[..end].trim_end_matches([' ', '\t']);
        }
        self.error_at(
            if before.is_empty() {
                self.offset
            } else {
                self.start + before.len()
            },
            message,
        )
    }

    /// The next character, if no token starts with it.
    fn stray_character(&self) -> Option<char> {
        let next = self.text.get(self.offset..)?.chars().next()?;
        let is_lone_dot = next == '.' && !self.at("...");
        (!next.is_ascii_graphic() || "&';\\`~$".contains(next) || is_lone_dot).then_some(next)
    }

    /// Runs `read` one level deeper, unless that passes [`MAX_NESTING`].
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting >= MAX_NESTING {
            return Err(self.too_deep(self.offset));
        }
        self.nesting += 1;
        let result = grow_stack(|| read(self));
        self.nesting -= 1;
        result
    }

    fn too_deep(&self, offset: usize) -> Diagnostic {
        self.error_at(
            offset,
            format_args!("types, attributes and expressions may nest at most {MAX_NESTING} deep"),
        )
    }
}

/// The first offset from `offset` on that is in no white space or comment.
fn skip_trivia(bytes: &[u8], mut offset: usize) -> usize {
    loop {
        match bytes.get(offset) {
            Some(b' ' | b'\n' | b'\t' | b'\r' | 0) => offset += 1,
            Some(b'/') if bytes.get(offset + 1) == Some(&b'/') => {
                let rest = &bytes[offset..];
                offset += memchr::memchr2(b'\n', b'\r', rest).unwrap_or(rest.len());
            }
            _ => return offset.min(bytes.len()),
        }
    }
}

/// Punctuation and identifiers.
impl<'s> Parser<'s> {
    /// Whether the next token is `punctuation`.
    #[inline(always)]
    pub fn at(&self, punctuation: &str) -> bool {
        match *punctuation.as_bytes() {
            [b'-'] => self.peek() == b'-' && self.byte_at(self.offset + 1) != b'>',
            [b'{'] => self.peek() == b'{' && !self.rest().starts_with(b"{-#"),
            [byte] => self.peek() == byte,
            [first, second] => self.peek() == first && self.byte_at(self.offset + 1) == second,
            ref bytes => self.rest().starts_with(bytes),
        }
    }

    /// Takes the next token if it is `punctuation`.
    #[inline(always)]
    pub fn eat(&mut self, punctuation: &str) -> bool {
        let found = self.at(punctuation);
        if found {
            self.advance(punctuation.len());
        }
        found
    }

    /// Takes the next token, which must be `punctuation`.
    #[inline(always)]
    pub fn expect(&mut self, punctuation: &str) -> Result {
        self.expect_for(punctuation, "")
    }

    /// Like [`expect`](Self::expect). The error goes on with `purpose`, such as " in tuple type".
    #[inline(always)]
    pub fn expect_for(&mut self, punctuation: &str, purpose: &str) -> Result {
        if self.eat(punctuation) {
            Ok(())
        } else {
            Err(self.missing(punctuation, purpose))
        }
    }

    #[cold]
    fn missing(&self, token: &str, purpose: &str) -> Diagnostic {
        self.error_missing(format_args!("expected '{token}'{purpose}"))
    }

    /// Skips the keyword that is next and reads `bracket`. Gives the keyword's offset.
    fn open(&mut self, bracket: &str, purpose: &str) -> Result<usize> {
        let start = self.offset;
        self.optional_keyword();
        self.expect_for(bracket, purpose)?;
        Ok(start)
    }

    /// Reads items between commas, perhaps none, and then `close`.
    fn list_until(
        &mut self,
        close: &str,
        purpose: &str,
        mut item: impl FnMut(&mut Self) -> Result,
    ) -> Result {
        if self.eat(close) {
            return Ok(());
        }
        item(self)?;
        while self.eat(",") {
            item(self)?;
        }
        if purpose.is_empty() && !self.at(close) {
            return Err(self.error_missing(format_args!("expected ',' or '{close}'")));
        }
        self.expect_for(close, purpose)
    }

    /// The next token if it is a bare identifier, and otherwise "".
    #[inline]
    pub fn peek_keyword(&self) -> &'s str {
        let length = word_length(self.rest());
        self.text
            .get(self.offset..self.offset + length)
            .unwrap_or_default()
    }

    /// Whether the next token is the bare identifier `keyword`.
    #[inline]
    pub fn at_keyword(&self, keyword: &str) -> bool {
        keyword.as_bytes().first() == Some(&self.peek())
            && self.rest().starts_with(keyword.as_bytes())
            && CLASSES[self.byte_at(self.offset + keyword.len()) as usize] & WORD == 0
    }

    /// Takes the next token if it is the bare identifier `keyword`.
    #[inline]
    pub fn eat_keyword(&mut self, keyword: &str) -> bool {
        let found = self.at_keyword(keyword);
        if found {
            self.advance(keyword.len());
        }
        found
    }

    /// Takes the next token, which must be the bare identifier `keyword`.
    #[inline]
    pub fn expect_keyword(&mut self, keyword: &str) -> Result {
        if self.eat_keyword(keyword) {
            return Ok(());
        }
        Err(self.error(format_args!("expected '{keyword}'")))
    }

    /// Takes the next token if it is a bare identifier.
    #[inline]
    pub fn optional_keyword(&mut self) -> Option<&'s str> {
        let word = self.peek_keyword();
        self.advance(word.len());
        (!word.is_empty()).then_some(word)
    }

    /// Reads a bare identifier.
    #[inline]
    pub fn keyword(&mut self) -> Result<&'s str> {
        self.optional_keyword()
            .ok_or_else(|| self.error("expected valid keyword"))
    }

    /// Reads a name such as `%x` or `^bb0`, and gives it without its `sigil`.
    #[inline(always)]
    pub fn suffix_id(&mut self, sigil: u8) -> Result<&'s str> {
        let name = self.peek_suffix_id(sigil)?;
        self.advance(1 + name.len());
        Ok(name)
    }

    /// As [`suffix_id`](Self::suffix_id), but gives only the length, with the sigil.
    #[inline(always)]
    pub(crate) fn skip_suffix_id(&mut self, sigil: u8) -> Result<usize> {
        let length = 1 + self.suffix_length(sigil)?;
        self.advance(length);
        Ok(length)
    }

    fn peek_suffix_id(&self, sigil: u8) -> Result<&'s str> {
        let length = self.suffix_length(sigil)?;
        Ok(&self.text[self.offset + 1..][..length])
    }

    #[inline(always)]
    fn suffix_length(&self, sigil: u8) -> Result<usize> {
        let length = match self.rest() {
            [first, rest @ ..] if *first == sigil => match rest.first() {
                Some(b'0'..=b'9') => rest.iter().take_while(|byte| byte.is_ascii_digit()).count(),
                _ => run_length(rest, SUFFIX),
            },
            _ => 0,
        };
        if length == 0 {
            return Err(self.bad_suffix_id(sigil));
        }
        Ok(length)
    }

    #[cold]
    fn bad_suffix_id(&self, sigil: u8) -> Diagnostic {
        let (expected, invalid) = match sigil {
            b'%' => ("expected SSA operand", "invalid SSA name"),
            b'^' => ("expected block name", "invalid block name"),
            b'!' => ("expected '!' and a type name", "invalid type identifier"),
            _ => (
                "expected '#' and an attribute name",
                "invalid attribute name",
            ),
        };
        if self.peek() == sigil {
            self.error(invalid)
        } else {
            self.error_missing(expected)
        }
    }
}
