//! `"name"` and `@name`, the attributes that are no more than a name.
//!
//! Their ids are the name's with a tag, so that making and reading one touches no memory.

use std::num::NonZeroU32;

use crate::intern::ID_BITS;
use crate::{Attr, AttrKind, Name, SymbolRef};

const STRING: u32 = 1 << ID_BITS;
const SYMBOL: u32 = 2 << ID_BITS;

impl Attr {
    /// A string that is already interned.
    #[inline]
    pub fn from_name(name: Name) -> Attr {
        Self(name.id() | STRING)
    }

    /// `@name`.
    #[inline]
    pub fn symbol(name: Name) -> Attr {
        Self(name.id() | SYMBOL)
    }

    /// The contents of a string.
    #[inline]
    pub fn as_name(self) -> Option<Name> {
        match self.stored().map(|entry| &entry.value) {
            Some(AttrKind::String(name, _)) => Some(*name),
            _ => self.name_tagged(STRING),
        }
    }

    /// The text of a string.
    #[inline]
    pub fn as_str(self) -> Option<&'static str> {
        self.as_name().map(Name::as_str)
    }

    /// The name in a symbol reference that has no `::`.
    #[inline]
    pub fn as_flat_symbol(self) -> Option<Name> {
        self.name_tagged(SYMBOL)
    }

    /// The names in a symbol reference.
    pub fn as_symbol(self) -> Option<&'static SymbolRef> {
        match self.kind() {
            AttrKind::Symbol(symbol) => Some(symbol),
            _ => None,
        }
    }

    #[inline]
    pub(super) fn is_named(self) -> bool {
        self.raw() >= STRING
    }

    /// The name of an attribute that [`is_named`](Self::is_named).
    #[inline]
    pub(super) fn only_name(self) -> Name {
        let id = NonZeroU32::new(self.raw() % STRING);
        Name::from_id(id.expect("a name's id is not 0"))
    }

    #[inline]
    fn name_tagged(self, tag: u32) -> Option<Name> {
        (self.raw() & tag != 0).then(|| self.only_name())
    }

    /// The kind of an attribute that [`is_named`](Self::is_named), made when it is first asked for.
    #[inline(never)]
    pub(super) fn named_kind(self) -> &'static AttrKind {
        let root = self.only_name();
        let [string, symbol] = root.attr_kinds().get_or_init(|| {
            let nested = Box::default();
            Box::new([
                AttrKind::String(root, None),
                AttrKind::Symbol(SymbolRef { root, nested }),
            ])
        });
        if self.raw() < SYMBOL { string } else { symbol }
    }
}
