//! Splits a format into tokens.

use std::ops::Range;

use super::FormatError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Token<'t> {
    /// The text between backquotes.
    Literal(&'t str),
    /// The name after `$`.
    Variable(&'t str),
    /// The text between double quotes, escapes included.
    Quoted(&'t str),
    Word(&'t str),
    Sign(char),
    End,
}

/// The tokens of `text`, the last of which is [`Token::End`].
pub(super) fn tokens(text: &str) -> Result<Vec<(Token<'_>, Range<usize>)>, FormatError> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while let Some(first) = rest.chars().next() {
        let start = text.len() - rest.len();
        let error = |message: &str| FormatError::at(start..start + first.len_utf8(), message);
        let tail = &rest[first.len_utf8()..];
        let (token, length) = match first {
            '`' => {
                let end = tail.find('`');
                let end = end.ok_or_else(|| error("this literal has no closing backquote"))?;
                (Token::Literal(&tail[..end]), end + 2)
            }
            '"' => {
                let end = closing_quote(tail);
                let end = end.ok_or_else(|| error("this string has no closing quote"))?;
                (Token::Quoted(&tail[..end]), end + 2)
            }
            '$' => match word(tail, &['_']) {
                "" => return Err(error("expected a name after `$`")),
                name => (Token::Variable(name), name.len() + 1),
            },
            '(' | ')' | '<' | '>' | ',' | ':' | '?' | '^' | '|' => (Token::Sign(first), 1),
            _ => match word(rest, &['_', '-']) {
                "" | "-" => {
                    let message = format!("unexpected `{first}`");
                    return Err(error(&message).help("put literal text between backquotes"));
                }
                word => (Token::Word(word), word.len()),
            },
        };
        tokens.push((token, start..start + length));
        rest = rest[length..].trim_start();
    }
    let end = text.trim_end().len();
    tokens.push((Token::End, end..end));
    Ok(tokens)
}

/// The text that a quoted token stands for.
pub(super) fn unescape(quoted: &str) -> String {
    let pieces = quoted
        .split("\\\\")
        .map(|piece| piece.replace("\\\"", "\""));
    pieces.collect::<Vec<_>>().join("\\")
}

fn word<'t>(text: &'t str, also: &[char]) -> &'t str {
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !also.contains(&c));
    &text[..end.unwrap_or(text.len())]
}

fn closing_quote(text: &str) -> Option<usize> {
    let mut escaped = false;
    text.bytes().position(|byte| {
        let closes = byte == b'"' && !escaped;
        escaped = byte == b'\\' && !escaped;
        closes
    })
}
