//! The impls that are the same for every enum, type and attribute that `dialect!` declares.

/// For a plain or bit enum with `ENUM`, `value`, `from_value` and a constraint of its own name.
#[doc(hidden)]
#[macro_export]
macro_rules! __enum_impls {
    ($name:ident) => {
        impl $name {
            /// The value that `text` spells.
            pub fn from_keyword(text: &str) -> ::core::option::Option<Self> {
                Self::from_value(Self::ENUM.lookup(text)?)
            }
        }

        impl $crate::constraints::AttrCodec for $name {
            type Value = Self;
            type Arg<'a> = Self;

            fn decode(attr: $crate::Attr) -> ::core::option::Option<Self> {
                Self::from_value(Self::ENUM.decode(&$name, attr)?)
            }

            fn encode(value: Self) -> $crate::Attr {
                $crate::EnumDef::encode(&$name, value.value())
            }
        }

        impl ::core::convert::From<$name> for $crate::Attr {
            fn from(value: $name) -> Self {
                <$name as $crate::constraints::AttrCodec>::encode(value)
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                Self::ENUM.write(self.value(), f)
            }
        }
    };
}

/// For `struct Name { bits: u64 }`, of which only the bits in the mask can be set.
#[doc(hidden)]
#[macro_export]
macro_rules! __bits_impls {
    ($name:ident, $mask:expr) => {
        impl $name {
            /// The flags that are stored as `value`.
            pub const fn from_value(value: u64) -> ::core::option::Option<Self> {
                match value & !$mask {
                    0 => ::core::option::Option::Some(Self { bits: value }),
                    _ => ::core::option::Option::None,
                }
            }

            /// The number that the flags are stored as.
            pub const fn value(self) -> u64 {
                self.bits
            }

            /// Whether every flag of `other` is set.
            pub const fn contains(self, other: Self) -> bool {
                self.bits & other.bits == other.bits
            }

            /// Whether no flag is set.
            pub const fn is_empty(self) -> bool {
                self.bits == 0
            }
        }

        impl ::core::ops::BitOr for $name {
            type Output = Self;

            fn bitor(self, other: Self) -> Self {
                Self {
                    bits: self.bits | other.bits,
                }
            }
        }

        impl ::core::ops::BitAnd for $name {
            type Output = Self;

            fn bitand(self, other: Self) -> Self {
                Self {
                    bits: self.bits & other.bits,
                }
            }
        }

        impl ::core::ops::Not for $name {
            type Output = Self;

            fn not(self) -> Self {
                Self {
                    bits: !self.bits & $mask,
                }
            }
        }
    };
}

/// For `struct Name { handle }` with `DEF` and a constraint of its own name.
#[doc(hidden)]
#[macro_export]
macro_rules! __parametric_impls {
    ($name:ident, $handle:ty) => {
        impl $name {
            /// Views `handle` as this, if that is what it is.
            pub fn cast(handle: $handle) -> ::core::option::Option<Self> {
                $name.accepts(handle).then_some(Self { handle })
            }

            /// Checks the parameters as the parser does, and says what is wrong with them.
            pub fn verify(self) -> ::core::result::Result<(), ::std::string::String> {
                Self::DEF.check(self.__params())
            }

            fn __of(params: &[::core::option::Option<$crate::Attr>]) -> Self {
                Self {
                    handle: <$handle>::parametric(Self::DEF, params),
                }
            }

            fn __params(self) -> &'static [::core::option::Option<$crate::Attr>] {
                self.handle
                    .as_parametric()
                    .map_or(&[], |defined| &defined.params)
            }
        }

        impl ::core::ops::Deref for $name {
            type Target = $handle;

            fn deref(&self) -> &$handle {
                &self.handle
            }
        }

        impl ::core::convert::From<$name> for $handle {
            fn from(value: $name) -> Self {
                value.handle
            }
        }

        impl ::core::fmt::Display for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Display::fmt(&self.handle, f)
            }
        }

        impl ::core::fmt::Debug for $name {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                ::core::fmt::Debug::fmt(&self.handle, f)
            }
        }
    };
}

/// Lets a dialect's attribute be the type of a field.
#[doc(hidden)]
#[macro_export]
macro_rules! __attr_codec {
    ($name:ident) => {
        impl $crate::constraints::AttrCodec for $name {
            type Value = Self;
            type Arg<'a> = Self;

            fn decode(attr: $crate::Attr) -> ::core::option::Option<Self> {
                Self::cast(attr)
            }

            fn encode(value: Self) -> $crate::Attr {
                value.handle
            }
        }
    };
}
