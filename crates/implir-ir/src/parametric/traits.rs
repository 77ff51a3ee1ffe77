//! Traits and interfaces of a dialect's types and attributes.

use std::any::Any;

use crate::constraints::Subject;
use crate::{Attr, Type};

/// Declares traits that a dialect's types and attributes can list.
///
/// Each is a Rust trait, with or without methods. The traits that it `implies` are its supertraits,
/// and are found at run time too.
///
/// ```
/// use implir_ir::prelude::*;
///
/// value_trait! {
///     /// Can be kept in memory.
///     pub trait Storable {}
///     /// Takes a known amount of memory.
///     pub trait HasSize implies Storable {
///         /// The amount, in bytes.
///         fn size(&self) -> i64;
///     }
/// }
///
/// dialect! {
///     dialect demo;
///     type BytesType "bytes" [HasSize] { params { count: I64Attr } }
/// }
///
/// impl Storable for BytesType {}
/// impl HasSize for BytesType {
///     fn size(&self) -> i64 {
///         self.count()
///     }
/// }
///
/// let ty: Type = BytesType::new(16).into();
/// assert!(ty.has_trait::<dyn Storable>());
/// assert_eq!(ty.interface::<dyn HasSize>().unwrap().size(), 16);
/// # assert!(!Type::I32.has_trait::<dyn Storable>());
/// ```
#[macro_export]
macro_rules! value_trait {
    ($(
        $(#[$attribute:meta])*
        $visibility:vis trait $name:ident $(implies $($implied:path),+)? { $($methods:tt)* }
    )*) => {$(
        $(#[$attribute])*
        $visibility trait $name: $($($implied +)+)? 'static { $($methods)* }

        impl<T: $name + ::core::marker::Copy> $crate::OfferedBy<T> for dyn $name {
            fn offer(value: T, request: &mut $crate::TraitRequest<'_>) {
                request.answer::<dyn $name>(|| ::std::boxed::Box::new(value));
                $($(<dyn $implied as $crate::OfferedBy<T>>::offer(value, request);)+)?
            }
        }
    )*};
}

/// Implemented by [`value_trait!`](crate::value_trait) for `dyn Trait`, for each `T` that has it.
#[diagnostic::on_unimplemented(
    message = "`{T}` cannot list `{Self}`",
    note = "declare the trait with `value_trait!`, and implement it for `{T}`"
)]
#[doc(hidden)]
pub trait OfferedBy<T> {
    /// Answers `request` if it asks for this trait or one that it implies.
    fn offer(value: T, request: &mut TraitRequest<'_>);
}

/// A query for one trait of a type or attribute.
#[doc(hidden)]
pub struct TraitRequest<'a>(&'a mut dyn Any);

impl TraitRequest<'_> {
    /// Supplies the trait `I`, if that is the one asked for.
    pub fn answer<I: ?Sized + 'static>(&mut self, make: impl FnOnce() -> Box<I>) {
        if let Some(slot) = self.0.downcast_mut::<Option<Box<I>>>() {
            slot.get_or_insert_with(make);
        }
    }
}

fn find<I: ?Sized + 'static>(subject: impl Subject) -> Option<Box<I>> {
    let defined = subject.defined()?;
    let mut found = None;
    defined.def.traits?(&defined.params, &mut TraitRequest(&mut found));
    found
}

macro_rules! queries {
    ($($handle:ident)*) => {$(
        impl $handle {
            /// Whether this has the [`value_trait!`](crate::value_trait) `I`, given as `dyn Trait`.
            pub fn has_trait<I: ?Sized + 'static>(self) -> bool {
                self.interface::<I>().is_some()
            }

            /// The methods of the [`value_trait!`](crate::value_trait) `I`, if this has it.
            pub fn interface<I: ?Sized + 'static>(self) -> Option<Box<I>> {
                find(self)
            }
        }
    )*};
}

queries!(Type Attr);
