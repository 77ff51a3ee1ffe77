//! The `ub` dialect: poison, and places that are never reached.

use implir_ir::prelude::*;

dialect! {
    /// Undefined behaviour, immediate and deferred.
    dialect ub [Inlinable] { constant make_poison }

    /// The value of a [`PoisonOp`].
    attr PoisonAttr "poison";

    /// A value that makes what is computed from it poison too.
    op PoisonOp "poison" [ConstantLike, Pure] {
        attributes { value: PoisonAttr = PoisonAttr::new() }
        results { result: AnyType }
        format "attr-dict (`<` $value^ `>`)? `:` type($result)"
    }

    /// Ends a block that is never run.
    op UnreachableOp "unreachable" [Terminator, NeverReturns] { format "attr-dict" }
}

/// Whether a constant is poison.
#[inline]
pub(crate) fn is_poison(constant: Option<Attr>) -> bool {
    constant.and_then(PoisonAttr::cast).is_some()
}

pub(crate) fn make_poison(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    is_poison(Some(value)).then(|| PoisonOp::build(b, ty))
}
