//! What the bundled ops compute and the facts that they contribute.

mod affine;
mod branches;
mod gpu;
mod integers;
mod memref;
mod scf;

/// Implements an interface of one method for many ops.
macro_rules! models {
    ($implementation:ident::$method:ident -> $output:ty { $($($op:ident)::+: $body:expr,)* }) => {
        $(impl<'a> $implementation<'a> for $($op)::+<'a> {
            fn $method(self) -> $output {
                let body: fn(Self) -> $output = $body;
                body(self)
            }
        })*
    };
}

use models;
