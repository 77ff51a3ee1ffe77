//! `arith.constant`.

use implir_ir::prelude::*;

use super::ConstantOp;
use crate::ub;

impl ConstantOp<'_> {
    /// Builds an integer of type `ty`.
    pub fn int(b: &mut Builder<'_>, ty: Type, value: i64) -> ValueId {
        ConstantOp::build(b, Attr::int(ty, value))
    }

    /// Builds an `index`.
    pub fn index(b: &mut Builder<'_>, value: i64) -> ValueId {
        ConstantOp::int(b, Type::INDEX, value)
    }

    /// Builds an `i1`.
    pub fn bool(b: &mut Builder<'_>, value: bool) -> ValueId {
        ConstantOp::build(b, Attr::bool(value))
    }

    /// Builds the float of type `ty` that is nearest to `value`.
    pub fn float(b: &mut Builder<'_>, ty: Type, value: f64) -> ValueId {
        ConstantOp::build(b, Attr::float(ty, value))
    }
}

/// Why `value` cannot be an `arith.constant` of type `ty`.
fn obstacle(value: Attr, ty: Type) -> Option<&'static str> {
    if ty.is_integer() && !ty.is_signless_integer() {
        Some("integer return type must be signless")
    } else if value.as_int().is_some() || value.as_float().is_some() {
        None
    } else if !value.is_elements() && !might_be_elements(value, ty) {
        Some("value must be an integer, float, or elements attribute")
    } else if ty.as_vector().is_some_and(VectorType::is_scalable) && value.as_splat().is_none() {
        Some(
            "initializing scalable vectors with elements attribute is not supported unless it's \
             a vector splat",
        )
    } else {
        None
    }
}

/// An unknown dialect may have an elements attribute of its own.
fn might_be_elements(value: Attr, ty: Type) -> bool {
    matches!(value.kind(), AttrKind::Opaque(..)) && ty.shape().is_some()
}

pub(super) fn verify(op: ConstantOp<'_>) -> Result {
    obstacle(op.value(), op.result().ty()).map_or(Ok(()), |reason| Err(op.error(reason)))
}

pub(crate) fn make_constant(b: &mut Builder<'_>, value: Attr, ty: Type) -> Option<ValueId> {
    if value.ty() == Some(ty) && obstacle(value, ty).is_none() {
        return Some(ConstantOp::build(b, value));
    }
    ub::make_poison(b, value, ty)
}

pub(super) fn name(op: ConstantOp<'_>, namer: &mut Namer) {
    let AttrKind::Integer(value, ty) = op.value().kind() else {
        return namer.name(0, "cst");
    };
    match (value.to_i64(), ty.bit_width()) {
        _ if *ty == Type::I1 => namer.name(0, if value.is_zero() { "false" } else { "true" }),
        (None, _) => namer.name(0, &format!("c{}_{ty}", value.signed())),
        (Some(value), width) => {
            namer.name(0, "c");
            let name = namer.append_number(value);
            if let Some(width) = width {
                name.push_str("_i");
                namer.append_number(width.into());
            }
        }
    }
}
