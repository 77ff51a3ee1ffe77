//! Typed options, read from text such as `a=1 b={x y}`.

use implir_ir::{Diagnostic, Result};

use super::{Pipeline, Registry, misuse, suggest};

/// A type that an option can have.
pub trait OptionValue: Sized {
    /// What the text must be, such as "a whole number".
    fn expected() -> String;

    /// Reads it. An option that is named without `=` has the empty text.
    fn parse(text: &str) -> Option<Self>;
}

impl OptionValue for bool {
    fn expected() -> String {
        "true or false".into()
    }

    fn parse(text: &str) -> Option<Self> {
        match text {
            "" | "1" | "true" | "True" | "TRUE" => Some(true),
            "0" | "false" | "False" | "FALSE" => Some(false),
            _ => None,
        }
    }
}

macro_rules! from_str_options {
    ($($expected:literal: $($ty:ty),*;)*) => {$($(
        impl OptionValue for $ty {
            fn expected() -> String {
                $expected.into()
            }

            fn parse(text: &str) -> Option<Self> {
                text.parse().ok()
            }
        }
    )*)*};
}

from_str_options! {
    "a whole number, zero or more": u32, u64, usize;
    "a whole number, one or more": std::num::NonZeroU32, std::num::NonZeroU64, std::num::NonZeroUsize;
    "a whole number": i32, i64;
    "a number": f64;
    "text": String;
}

impl<T: OptionValue> OptionValue for Option<T> {
    fn expected() -> String {
        T::expected()
    }

    fn parse(text: &str) -> Option<Self> {
        T::parse(text).map(Some)
    }
}

impl<T: OptionValue> OptionValue for Vec<T> {
    fn expected() -> String {
        format!("a list with commas, each entry {}", T::expected())
    }

    fn parse(text: &str) -> Option<Self> {
        split(text, |c| c == ',')
            .ok()?
            .into_iter()
            .map(|entry| T::parse(unwrap(entry)))
            .collect()
    }
}

/// Binds the fields of a pass to the names of its options. See [`Pass::options`](super::Pass::options).
pub struct Options<'a> {
    pass: &'static str,
    registry: &'a Registry,
    /// The names and values that no field has taken yet.
    given: Vec<(&'a str, &'a str)>,
    /// The name and help of each field so far.
    pub(super) known: Vec<(&'static str, &'static str)>,
    errors: Vec<Diagnostic>,
}

impl<'a> Options<'a> {
    pub(super) fn parse(pass: &'static str, text: &'a str, registry: &'a Registry) -> Result<Self> {
        let pairs = split(text, char::is_whitespace)?.into_iter().map(|pair| {
            pair.split_once('=')
                .map_or((pair, ""), |(name, value)| (name, unwrap(value)))
        });
        Ok(Options {
            pass,
            registry,
            given: pairs.collect(),
            known: Vec::new(),
            errors: Vec::new(),
        })
    }

    /// Sets `field` if the option `name` was given.
    pub fn add<T: OptionValue>(
        &mut self,
        name: &'static str,
        help: &'static str,
        field: &mut T,
    ) -> &mut Self {
        let pass = self.pass;
        self.bind(name, help, field, |text| {
            T::parse(text).ok_or_else(|| {
                misuse(format_args!(
                    "option '{name}' of pass '{pass}' must be {}, not '{text}'",
                    T::expected()
                ))
            })
        })
    }

    /// As [`add`](Self::add), for a count where -1 stands for no limit, which is `usize::MAX`.
    pub fn limit(
        &mut self,
        name: &'static str,
        help: &'static str,
        field: &mut usize,
    ) -> &mut Self {
        let mut given: Option<i64> = None;
        self.add(name, help, &mut given);
        *field = given.map_or(*field, |count| usize::try_from(count).unwrap_or(usize::MAX));
        self
    }

    /// As [`add`](Self::add), for a list of passes such as `cse,canonicalize`, which may be empty.
    pub fn pipeline(
        &mut self,
        name: &'static str,
        help: &'static str,
        field: &mut Pipeline,
    ) -> &mut Self {
        let registry = self.registry;
        self.bind(name, help, field, |text| {
            Pipeline::parse_list(text, registry)
        })
    }

    fn bind<T>(
        &mut self,
        name: &'static str,
        help: &'static str,
        field: &mut T,
        parse: impl Fn(&str) -> Result<T>,
    ) -> &mut Self {
        self.known.push((name, help));
        for (_, text) in self.given.extract_if(.., |(given, _)| *given == name) {
            match parse(text) {
                Ok(value) => *field = value,
                Err(error) => self.errors.push(error),
            }
        }
        self
    }

    pub(super) fn finish(self) -> Result {
        let known: Vec<&str> = self.known.iter().map(|(name, _)| *name).collect();
        let unknown = self.given.iter().map(|(name, _)| {
            let error = misuse(format_args!("pass '{}' has no option '{name}'", self.pass));
            let error = match known.is_empty() {
                true => error.note("it takes no options"),
                false => error.note(format_args!("its options are: {}", known.join(", "))),
            };
            suggest(error, name, known.iter().copied())
        });
        Diagnostic::join(self.errors.into_iter().chain(unknown))
    }
}

/// Brackets may nest this deep. Pipelines are parsed by recursion, once for each level.
const MAX_DEPTH: usize = 64;

/// The non-empty parts between the separators that stand outside brackets and quotes.
pub(super) fn split(text: &str, is_separator: impl Fn(char) -> bool) -> Result<Vec<&str>> {
    let (mut parts, mut closers, mut start) = (Vec::new(), Vec::new(), 0);
    for (at, c) in text.char_indices() {
        match c {
            _ if closers.last() == Some(&c) => drop(closers.pop()),
            _ if matches!(closers.last(), Some('"' | '\'')) => {}
            _ if closers.len() > MAX_DEPTH => {
                return Err(misuse(format_args!(
                    "brackets in a pipeline nest more than {MAX_DEPTH} deep"
                )));
            }
            '"' | '\'' => closers.push(c),
            '{' => closers.push('}'),
            '(' => closers.push(')'),
            '}' | ')' => return Err(misuse(format_args!("unexpected '{c}' in '{text}'"))),
            _ if closers.is_empty() && is_separator(c) => {
                parts.push(text[start..at].trim());
                start = at + c.len_utf8();
            }
            _ => {}
        }
    }
    if let Some(closer) = closers.last() {
        return Err(misuse(format_args!("missing '{closer}' in '{text}'")));
    }
    parts.push(text[start..].trim());
    parts.retain(|part| !part.is_empty());
    Ok(parts)
}

/// Takes off one pair of quotes or braces.
fn unwrap(text: &str) -> &str {
    let pairs = [('"', '"'), ('\'', '\''), ('{', '}')].into_iter();
    pairs
        .filter_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close))
        .next()
        .unwrap_or(text)
}
