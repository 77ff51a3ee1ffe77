//! Mistakes in a format.

use std::fmt;
use std::ops::Range;

/// A mistake in a format.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FormatError {
    /// What is wrong.
    pub message: String,
    /// The bytes at fault, unless the mistake is an omission.
    pub span: Option<Range<usize>>,
    /// What to do about it.
    pub help: Option<String>,
}

impl FormatError {
    pub(super) fn at(span: Range<usize>, message: impl Into<String>) -> Self {
        Self {
            span: Some(span),
            ..Self::omission(message)
        }
    }

    pub(super) fn omission(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            span: None,
            help: None,
        }
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the candidate that `word` is probably a slip for.
    pub(super) fn suggest(self, word: &str, candidates: impl Iterator<Item = String>) -> Self {
        let scored = candidates.map(|c| (strsim::damerau_levenshtein(word, &c), c));
        match scored.min() {
            Some((distance, nearest)) if distance <= word.len().div_ceil(3) => {
                self.help(format!("did you mean `{nearest}`?"))
            }
            _ => self,
        }
    }

    /// The message, the line of `text` with the fault underlined, and the help.
    pub fn render(&self, text: &str) -> String {
        let mut lines = vec![self.message.clone()];
        if let Some(span) = &self.span {
            let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
            let before = text[start..span.start].trim_start();
            let rest = text[span.start..].lines().next().unwrap_or_default();
            let width = rest[..span.len().min(rest.len())].chars().count().max(1);
            let indent = " ".repeat(before.chars().count());
            lines.push(format!("  {before}{rest}"));
            lines.push(format!("  {indent}{}", "^".repeat(width)));
        }
        lines.extend(self.help.iter().map(|help| format!("help: {help}")));
        lines.join("\n")
    }
}

impl fmt::Display for FormatError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for FormatError {}

/// What to say when nothing gives the type of `field`.
pub fn unknown_type_message(field: &str) -> String {
    format!(
        "the format leaves the type of `${field}` unknown\n\
         help: write `type(${field})`, or tie it to a known type with `= field` or a trait"
    )
}
