//! Interned strings.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt;
use std::num::NonZeroU32;

use once_cell::race::OnceBox;
use smol_str::SmolStr;

use crate::AttrKind;
use crate::intern::{Entry, interner};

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

/// A short name is held in place, since following a pointer to it would be one more cache miss.
#[derive(PartialEq, Eq)]
enum Spelling {
    Text(SmolStr),
    /// The bytes, and the nearest text.
    NotUtf8(Box<(Vec<u8>, String)>),
}

impl Spelling {
    #[inline]
    fn bytes(&self) -> &[u8] {
        match self {
            Spelling::Text(text) => text.as_bytes(),
            Spelling::NotUtf8(both) => &both.0,
        }
    }
}

interner!(NAMES<Spelling, OnceBox<[AttrKind; 2]>> = &[]);

impl Name {
    /// Interns `text`.
    #[inline]
    pub fn new(text: &str) -> Self {
        Self::from_bytes(text.as_bytes())
    }

    /// Interns `bytes`, which need not be UTF-8: MLIR's strings may hold any byte.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let create = |bytes: &[u8]| Entry {
            value: match String::from_utf8_lossy(bytes) {
                Cow::Borrowed(text) => Spelling::Text(text.into()),
                Cow::Owned(text) => Spelling::NotUtf8(Box::new((bytes.into(), text))),
            },
            facts: OnceBox::new(),
        };
        Self(NAMES.intern_by(bytes, |key, value| *key == value.bytes(), create))
    }

    #[inline]
    pub(crate) fn id(self) -> NonZeroU32 {
        self.0
    }

    #[inline]
    pub(crate) fn from_id(id: NonZeroU32) -> Self {
        Self(id)
    }

    /// Where the kinds of `"name"` and `@name` are kept.
    pub(crate) fn attr_kinds(self) -> &'static OnceBox<[AttrKind; 2]> {
        &NAMES.get(self.0).facts
    }

    /// The text, with U+FFFD for any bytes that are not UTF-8.
    #[inline]
    pub fn as_str(self) -> &'static str {
        match &NAMES.get(self.0).value {
            Spelling::Text(text) => text,
            Spelling::NotUtf8(both) => &both.1,
        }
    }

    /// The exact bytes.
    #[inline]
    pub fn as_bytes(self) -> &'static [u8] {
        NAMES.get(self.0).value.bytes()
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
