//! What the bundled ops compute and the facts that they contribute. Each dialect's `setup` hook
//! attaches its own, as another crate could.

pub(crate) mod affine;
pub(crate) mod branches;
pub(crate) mod gpu;
pub(crate) mod integers;
pub(crate) mod memref;
pub(crate) mod scf;

/// Implements an interface of one method for ops, and defines a function that attaches it to them.
macro_rules! models {
    ($visibility:vis fn $attach:ident: $interface:ident, $implementation:ident::$method:ident -> $output:ty {
        $($($op:ident)::+: $body:expr,)*
    }) => {
        $(impl<'a> $implementation<'a> for $($op)::+<'a> {
            fn $method(self) -> $output {
                let body: fn(Self) -> $output = $body;
                body(self)
            }
        })*

        $visibility fn $attach(context: &mut ContextBuilder) {
            $(context.attach::<$interface, $($op)::+>();)*
        }
    };
}

use models;
