//! Which values are affine dimensions and symbols.

use implir_ir::HashSet;
use implir_ir::prelude::*;
use smallvec::smallvec;

use super::{ApplyOp, DelinearizeIndexOp, ForOp, LinearizeIndexOp, ParallelOp};
use crate::memref::{AllocOp, CastOp, DimOp, SubViewOp, ViewOp};

/// The rule for a value that is not at the top of its scope: see [`Derivation`].
///
/// - A *symbol* is a constant, the result of a pure op on symbols, or a size of a memref that is
///   at the top of a scope or was made with a symbol for that size.
/// - A *dimension* is a symbol, the count of an affine loop, or the result of `affine.apply`,
///   `affine.linearize_index` or `affine.delinearize_index` on dimensions.
pub fn derivation(value: Value<'_>, role: Role) -> Option<Roles<'_>> {
    if role == Role::TopLevel || !value.ty().is_index() {
        return None;
    }
    let Some(op) = value.defining_op() else {
        let owner = value.parent_block().parent_op();
        let counts = owner.is::<ParallelOp>() || owner.is::<ForOp>() && value.number() == 0;
        return (counts && role == Role::Dimension).then(Roles::new);
    };
    let needed =
        if op.is::<ApplyOp>() || op.is::<LinearizeIndexOp>() || op.is::<DelinearizeIndexOp>() {
            role
        } else if op.has_trait::<ConstantLike>() {
            return Some(Roles::new());
        } else if op.is::<DimOp>() || op.name() == "tensor.dim" {
            return size_derivation(op.operands().get(0)?, op.operands().get(1)?);
        } else if op.operands().types().all(Type::is_index) && op.is_pure() {
            Role::Symbol
        } else {
            return None;
        };
    Some(
        op.operands()
            .iter()
            .map(|operand| (operand, needed))
            .collect(),
    )
}

/// What makes a size of `shaped` a symbol.
fn size_derivation<'a>(shaped: Value<'a>, dimension: Value<'a>) -> Option<Roles<'a>> {
    let from_maker = made_size(shaped, dimension);
    let is_static = from_maker.as_ref().is_some_and(Roles::is_empty);
    if !is_static && shaped.parent_block().parent_op().has_trait::<AffineScope>() {
        return Some(smallvec![(shaped, Role::TopLevel)]);
    }
    from_maker
}

/// The operand, if any, that gave a size to an allocation or a view, perhaps before some casts.
fn made_size<'a>(mut memref: Value<'a>, dimension: Value<'a>) -> Option<Roles<'a>> {
    let dimension = usize::try_from(dimension.constant_i64()?).ok()?;
    let mut seen = HashSet::new();
    let sizes = loop {
        let (maker, _) = (memref.defining_op()?, memref.ty().as_memref()?);
        if let Some(allocation) = maker.cast::<AllocOp>() {
            break allocation.dynamic_sizes();
        } else if maker.is::<ViewOp>() || maker.is::<SubViewOp>() {
            break maker.field("sizes")?;
        } else if !maker.is::<CastOp>() || !seen.insert(maker.id()) {
            // In a graph region, casts can form a cycle.
            return None;
        }
        memref = maker.operand(0);
    };
    let shape = memref.ty().shape()?;
    if *shape.get(dimension)? != DYNAMIC {
        return Some(Roles::new());
    }
    let position = shape[..dimension]
        .iter()
        .filter(|&&size| size == DYNAMIC)
        .count();
    Some(smallvec![(sizes.get(position)?, Role::Symbol)])
}

/// The operands of a map or set, of which the first `dims` are dimensions and the rest symbols.
pub(super) fn of_inputs(
    operands: Values<'_>,
    dims: u32,
) -> impl Iterator<Item = (Value<'_>, Role)> {
    let role = move |at| {
        if at < dims as usize {
            Role::Dimension
        } else {
            Role::Symbol
        }
    };
    operands
        .iter()
        .enumerate()
        .map(move |(at, operand)| (operand, role(at)))
}

/// Checks indices that may be dimensions even where their map has a symbol.
pub(super) fn verify_indices<'a>(
    op: Op<'a>,
    checker: &mut RoleChecker<'a>,
    name: &str,
    indices: Values<'a>,
) -> Result {
    match checker.first_unfilled(of_inputs(indices, u32::MAX)) {
        Some(_) => Err(op.error(format_args!(
            "{name} must be a valid dimension or symbol identifier"
        ))),
        None => Ok(()),
    }
}

/// Implements [`AffineOperands`] for ops, given an iterator over the roles of one, and perhaps a
/// verifier for them.
macro_rules! affine_operands {
    ($op:ident, $($others:ident),+: $($rest:tt)+) => {
        affine_operands!($op: $($rest)+);
        affine_operands!($($others),+: $($rest)+);
    };
    ($op:ident: |$this:ident| $roles:expr $(, $verify:path)?) => {
        impl<'a> AffineOperandsImpl<'a> for $op<'a> {
            fn roles(self) -> Roles<'a> {
                let $this = self;
                $roles.collect()
            }

            fn derivation() -> Derivation {
                super::derivation
            }

            $(fn verify_roles(self, checker: &mut RoleChecker<'a>) -> Result {
                $verify(*self, checker)
            })?
        }
    };
}

pub(super) use affine_operands;
