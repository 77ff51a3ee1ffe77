//! Interned strings.

use std::cmp::Ordering;
use std::fmt;
use std::num::{NonZeroU32, NonZeroUsize};

use once_cell::race::OnceNonZeroUsize;
use smol_str::SmolStr;

use crate::Attr;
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

/// A short name is held in place, since following a pointer to it would be one more cache miss.
struct Spelling {
    text: SmolStr,
    /// The bytes, if they are not those of the text.
    not_utf8: Option<Box<[u8]>>,
}

impl Spelling {
    #[inline]
    fn bytes(&self) -> &[u8] {
        self.not_utf8.as_deref().unwrap_or(self.text.as_bytes())
    }
}

/// With each name goes the attribute `@name`, once it has been asked for.
static NAMES: Interner<Spelling, OnceNonZeroUsize> = Interner::new(&[]);

impl Name {
    /// Interns `text`.
    #[inline]
    pub fn new(text: &str) -> Self {
        Self::from_bytes(text.as_bytes())
    }

    /// Interns `bytes`, which need not be UTF-8: MLIR's strings may hold any byte.
    pub fn from_bytes(bytes: &[u8]) -> Self {
        let create = |bytes: &[u8]| {
            let text = String::from_utf8_lossy(bytes);
            let not_utf8 = (text.as_bytes() != bytes).then(|| bytes.into());
            Entry {
                value: Spelling {
                    text: text.into(),
                    not_utf8,
                },
                facts: OnceNonZeroUsize::new(),
            }
        };
        Self(NAMES.intern_by(bytes, |key, value| *key == value.bytes(), create))
    }

    /// The attribute `@name`, which `make` is called for only once.
    #[inline]
    pub(crate) fn symbol(self, make: impl FnOnce() -> Attr) -> Attr {
        let make = || NonZeroUsize::new(make().raw() as usize).expect("ids count from 1");
        Attr::from_raw(NAMES.get(self.0).facts.get_or_init(make).get() as u32)
    }

    /// The text, with U+FFFD for any bytes that are not UTF-8.
    #[inline]
    pub fn as_str(self) -> &'static str {
        &NAMES.get(self.0).value.text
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
