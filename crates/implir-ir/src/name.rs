//! Interned strings.

use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU32;

use crate::intern::{Entry, Interner};

/// An interned string: a symbol, an attribute's name, or the bytes of a string attribute.
///
/// Names are equal when their bytes are, and are ordered by their bytes.
///
/// ```
/// use implir_ir::Name;
///
/// assert_eq!(Name::new("main"), Name::from_bytes(b"main"));
/// assert!(Name::new("a") < Name::new("b"));
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name(NonZeroU32);

static NAMES: Interner<&'static [u8], &'static str> = Interner::new(&[]);

impl Name {
    /// Interns `text`.
    #[inline]
    pub fn new(text: &str) -> Self {
        Self::from_bytes(text.as_bytes())
    }

    /// Interns `bytes`, which need not be UTF-8: MLIR's strings may hold any byte.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let create = |bytes: &[u8]| {
            let value: &'static [u8] = Box::leak(bytes.into());
            let facts = match String::from_utf8_lossy(value) {
                std::borrow::Cow::Borrowed(text) => text,
                std::borrow::Cow::Owned(text) => &*text.leak(),
            };
            Entry { value, facts }
        };
        Self(NAMES.intern_by(bytes, |key, value| key == value, create))
    }

    /// The text, with U+FFFD for any bytes that are not UTF-8.
    #[inline]
    pub fn as_str(self) -> &'static str {
        NAMES.get(self.0).facts
    }

    /// The exact bytes.
    #[inline]
    pub fn as_bytes(self) -> &'static [u8] {
        NAMES.get(self.0).value
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_bytes() == other.as_bytes()
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.as_bytes().cmp(other.as_bytes())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}
