//! `Debug` for types that hold closures, or too much working state to be worth showing.

/// Implements `Debug` to print the type's name alone.
#[doc(hidden)]
#[macro_export]
macro_rules! __implir_debug_by_name {
    ($($name:ident $(<$($lifetime:lifetime),*>)?),* $(,)?) => {$(
        impl ::core::fmt::Debug for $name $(<$($lifetime),*>)? {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct(::core::stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

use crate::format::{Bindings, Directive};
use crate::traits::RoleChecker;
use crate::{
    Aliases, AttrField, Builder, Derived, FileState, Namer, OpParser, OpPrinter, ParamDirective,
    ParamField, ParamSyntax, Parser, Printer, SourceFile, TraitRequest,
};

__implir_debug_by_name! {
    Aliases, AttrField, Bindings, Builder<'_>, Derived, Directive, FileState, Namer, OpParser<'_, '_>,
    OpPrinter<'_>, ParamDirective, ParamField, ParamSyntax, Parser<'_>, Printer<'_>, RoleChecker<'_>,
    SourceFile<'_>, TraitRequest<'_>,
}
