//! Traits that relate the types of an op's operands and results.

use super::quoted;
use crate::{DYNAMIC, Op, OpState, Param, Result, Trait, TraitDef, Type, TypeList, op_trait};

op_trait! {
    /// All operands have one type.
    pub trait SameTypeOperands core(24) verify same_type_operands;

    /// All operands have compatible shapes.
    pub trait SameOperandsShape verify same_operands_shape;

    /// All operands have one element type.
    pub trait SameOperandsElementType verify same_operands_element_type;

    /// All operands and results have compatible shapes.
    pub trait SameOperandsAndResultShape core(25) verify same_shape;

    /// All operands and results have one element type.
    pub trait SameOperandsAndResultElementType core(26) verify same_element_type;

    /// All operands and results that have a rank have the same one.
    pub trait SameOperandsAndResultRank verify same_rank;

    /// All operands and results have one type, but for dimensions that some leave dynamic.
    pub trait SameOperandsAndResultType core(27)
        implies SameTypeOperands, SameOperandsAndResultShape
        verify same_type;

    /// The named operands, results and attributes have one type.
    pub trait AllTypesMatch<Fields: Names> repeatable verify all_types_match;

    /// The named fields have one element type.
    pub trait AllElementTypesMatch<Fields: Names> repeatable verify all_element_types_match;

    /// The named fields have one shape.
    pub trait AllShapesMatch<Fields: Names> repeatable verify all_shapes_match;

    /// The named fields have one rank.
    pub trait AllRanksMatch<Fields: Names> repeatable verify all_ranks_match;

    /// The named fields have the same number of elements.
    pub trait AllElementCountsMatch<Fields: Names> repeatable verify all_element_counts_match;

    /// The shapes of the results are what the shapes of the operands broadcast to.
    pub trait ResultsBroadcastableShape verify broadcastable;

    /// Each result is a float, or a vector or tensor of them.
    pub trait ResultsAreFloatLike verify results_are_floats;

    /// Each result has the type of the op's first attribute, or the type that it holds.
    pub trait FirstAttrDerivedResultType verify first_attribute_gives_type;

    /// On vectors and tensors, the op works on each element alone.
    pub trait Elementwise core(28) verify elementwise;

    /// An [`Elementwise`] op that also takes scalars.
    pub trait Scalarizable requires Elementwise;

    /// An [`Elementwise`] op that also takes vectors.
    pub trait Vectorizable requires Elementwise;

    /// An [`Elementwise`] op that also takes tensors.
    pub trait Tensorizable requires Elementwise;

    /// An op that is the same on scalars, vectors and tensors.
    pub list ElementwiseMappable = [Elementwise, Scalarizable, Vectorizable, Tensorizable];

    /// The op still works when its memrefs are given the identity layout.
    pub trait MemRefsNormalizable;

    /// The op's `infer` hook works out its result types. Giving the hook gives this trait.
    pub trait InferTypeOpInterface core(29) verify_regions results_are_inferred;

    /// The op converts its operands to other types.
    pub interface CastOpInterface verify is_compatible_cast {
        /// Whether it can convert values of the types `inputs` to `outputs`.
        fn can_convert(inputs: &[Type], outputs: &[Type]) -> bool;
    }
}

/// Whether a trait's verifier looks at nothing but an op's types, with those of its attributes.
pub(crate) fn relates_only_types(def: &TraitDef) -> bool {
    [
        SameTypeOperands::DEF,
        SameOperandsAndResultShape::DEF,
        SameOperandsAndResultElementType::DEF,
        SameOperandsAndResultType::DEF,
        AllTypesMatch::DEF,
        Elementwise::DEF,
        CastOpInterface::DEF,
    ]
    .contains(&def)
}

fn all_types(op: Op<'_>) -> impl Iterator<Item = Type> + Clone + '_ {
    op.operands().types().chain(op.results().types())
}

#[inline]
fn all_equal<T: PartialEq>(mut items: impl Iterator<Item = T>) -> bool {
    items
        .next()
        .is_none_or(|first| items.all(|item| item == first))
}

#[inline]
fn require(op: Op<'_>, holds: bool, message: &str) -> Result {
    if holds {
        Ok(())
    } else {
        Err(op.error(message))
    }
}

/// Whether the types could all have one shape at run time. Scalars have the same shape.
pub fn have_compatible_shapes(types: impl Iterator<Item = Type> + Clone) -> bool {
    if all_equal(types.clone()) {
        return true;
    }
    let shapes = types.clone().filter_map(|ty| ty.shape());
    let rank = shapes.clone().next().map_or(0, <[i64]>::len);
    let is_scalable = |ty: Type| {
        ty.as_vector()
            .is_some_and(|vector| vector.scalable.contains(&true))
    };
    all_equal(types.clone().map(|ty| (ty.is_shaped(), is_scalable(ty))))
        && all_equal(shapes.clone().map(<[i64]>::len))
        && (0..rank).all(|at| {
            all_equal(
                shapes
                    .clone()
                    .map(|s| s[at])
                    .filter(|size| *size != DYNAMIC),
            )
        })
}

fn same_type_operands(op: Op<'_>) -> Result {
    // Under the stronger trait, MLIR lets static and dynamic shapes mix.
    let holds = op.has_trait::<SameOperandsAndResultType>() || all_equal(op.operands().types());
    require(op, holds, "requires all operands to have the same type")
}

fn same_operands_shape(op: Op<'_>) -> Result {
    require(
        op,
        have_compatible_shapes(op.operands().types()),
        "requires the same shape for all operands",
    )
}

fn same_operands_element_type(op: Op<'_>) -> Result {
    let holds = all_equal(op.operands().types().map(|ty| ty.element_or_self()));
    require(op, holds, "requires the same element type for all operands")
}

fn same_shape(op: Op<'_>) -> Result {
    let holds =
        op.has_trait::<SameOperandsAndResultType>() || have_compatible_shapes(all_types(op));
    require(
        op,
        holds,
        "requires the same shape for all operands and results",
    )
}

fn same_element_type(op: Op<'_>) -> Result {
    let holds = all_equal(all_types(op).map(|ty| ty.element_or_self()));
    require(
        op,
        holds,
        "requires the same element type for all operands and results",
    )
}

fn same_rank(op: Op<'_>) -> Result {
    let ranks = all_types(op).filter_map(|ty| Some(ty.shape()?.len()));
    require(
        op,
        all_equal(ranks),
        "requires the same rank for all operands and results",
    )
}

fn same_type(op: Op<'_>) -> Result {
    if all_equal(all_types(op)) {
        return Ok(());
    }
    let holds = all_equal(all_types(op).map(|ty| ty.element_or_self()))
        && have_compatible_shapes(all_types(op));
    require(
        op,
        holds,
        "requires the same type for all operands and results",
    )?;
    let encodings = all_types(op)
        .filter(|ty| ty.shape().is_some())
        .map(|ty| ty.as_tensor().and_then(|t| t.encoding));
    require(
        op,
        all_equal(encodings),
        "requires the same encoding for all operands and results",
    )
}

fn all_match<T: PartialEq>(
    op: Op<'_>,
    params: &[Param],
    what: &str,
    key: impl Fn(Type) -> T,
) -> Result {
    let names = params.iter().filter_map(Param::as_names).flatten();
    let types = names.clone().flat_map(|name| {
        let values = op.field(name);
        let attribute = if values.is_none() {
            op.attr(name).and_then(|attr| attr.ty())
        } else {
            None
        };
        values
            .into_iter()
            .flat_map(|values| values.types())
            .chain(attribute)
    });
    if all_equal(types.map(key)) {
        return Ok(());
    }
    let names = names.copied().collect::<Vec<&str>>().join(", ");
    Err(op.error(format_args!(
        "failed to verify that all of {{{names}}} have same {what}"
    )))
}

fn all_types_match(op: Op<'_>, params: &[Param]) -> Result {
    all_match(op, params, "type", |ty| ty)
}

fn all_element_types_match(op: Op<'_>, params: &[Param]) -> Result {
    all_match(op, params, "element type", |ty| ty.element_or_self())
}

fn all_shapes_match(op: Op<'_>, params: &[Param]) -> Result {
    all_match(op, params, "shape", |ty| ty.shape())
}

fn all_ranks_match(op: Op<'_>, params: &[Param]) -> Result {
    all_match(op, params, "rank", |ty| ty.shape().map(<[i64]>::len))
}

fn all_element_counts_match(op: Op<'_>, params: &[Param]) -> Result {
    let times = |count: u64, size: &i64| count.checked_mul(u64::try_from(*size).ok()?);
    all_match(op, params, "element count", |ty| {
        ty.shape()?.iter().try_fold(1, times)
    })
}

fn broadcastable(op: Op<'_>) -> Result {
    let (tensors, vectors) = (
        all_types(op).any(|ty| ty.is_tensor()),
        all_types(op).any(|ty| ty.is_vector()),
    );
    require(
        op,
        !(tensors && vectors),
        "cannot broadcast vector with tensor",
    )?;
    let mut shapes = op.operands().types().filter_map(|ty| ty.shape()).peekable();
    if shapes.peek().is_none() {
        return Ok(());
    }
    // Dimensions are matched from the last, so these are kept in reverse.
    let mut broadcast: Vec<i64> = Vec::new();
    for shape in shapes {
        broadcast.resize(broadcast.len().max(shape.len()), 1);
        for (known, &size) in broadcast.iter_mut().zip(shape.iter().rev()) {
            *known = match (*known, size) {
                (1, size) | (size, 1) | (DYNAMIC, size) | (size, DYNAMIC) => size,
                (known, size) if known == size => size,
                _ => return Err(op.error("operands don't have broadcast-compatible shapes")),
            };
        }
    }
    let fits = |shape: &[i64]| {
        let mut sizes = shape.iter().rev().zip(&broadcast);
        shape.len() >= broadcast.len()
            && sizes.all(|(&a, &b)| a == b || a == DYNAMIC || b == DYNAMIC)
    };
    let holds = op.results().types().filter_map(|ty| ty.shape()).all(fits);
    require(
        op,
        holds,
        "result type not broadcast compatible with broadcasted operands' shapes",
    )
}

fn results_are_floats(op: Op<'_>) -> Result {
    let holds = op
        .results()
        .types()
        .all(|ty| ty.element_or_self().is_float());
    require(op, holds, "requires a floating point type")
}

fn first_attribute_gives_type(op: Op<'_>) -> Result {
    let first = op.properties().first().copied().flatten();
    let wanted = first.and_then(|attr| attr.as_type().or(attr.ty()));
    let holds = op.results().types().all(|ty| Some(ty) == wanted);
    require(
        op,
        holds,
        "requires results of the type of its first attribute",
    )
}

fn elementwise(op: Op<'_>) -> Result {
    let is_mapped = |ty: &Type| ty.is_vector() || ty.is_tensor();
    let mapped = all_types(op).filter(is_mapped);
    if mapped.clone().next().is_none() {
        return Ok(());
    }
    let results = op.results().types().filter(is_mapped).count();
    let operands = op.operands().types().filter(is_mapped).count();
    require(
        op,
        operands > 0,
        "if a result is non-scalar, then at least one operand must be non-scalar",
    )?;
    require(
        op,
        results > 0,
        "if an operand is non-scalar, then there must be at least one non-scalar result",
    )?;
    require(
        op,
        results == op.results().len(),
        "if an operand is non-scalar, then all results must be non-scalar",
    )?;
    let base = |ty: Type| (ty.is_vector(), ty.shape().is_some());
    let holds = all_equal(mapped.clone().map(base)) && have_compatible_shapes(mapped);
    require(
        op,
        holds,
        "all non-scalar operands/results must have the same shape and base type",
    )
}

fn results_are_inferred(op: Op<'_>) -> Result {
    let Some(infer) = op.kind().def().and_then(|def| def.hooks.infer) else {
        return Ok(());
    };
    let mut state = OpState::of(op);
    state.regions.extend(op.regions().ids());
    let inferred: TypeList = infer(op.ir(), &state)?;
    if inferred == state.results {
        return Ok(());
    }
    Err(op.error(format_args!(
        "inferred type(s) {} are incompatible with return type(s) of operation {}",
        quoted(inferred.into_iter()),
        quoted(op.results().types())
    )))
}

fn is_compatible_cast(op: Op<'_>) -> Result {
    let Some(cast) = op.interface::<CastOpInterface>() else {
        return Ok(());
    };
    let (inputs, outputs) = (op.operands().type_list(), op.results().type_list());
    require(
        op,
        !outputs.is_empty(),
        "expected at least one result for cast operation",
    )?;
    if (cast.methods().can_convert)(&inputs, &outputs) {
        return Ok(());
    }
    let plural = |types: &[Type]| if types.len() == 1 { "" } else { "s" };
    Err(op.error(format_args!(
        "operand type{} {} and result type{} {} are cast incompatible",
        plural(&inputs),
        quoted(op.operands().types()),
        plural(&outputs),
        quoted(op.results().types())
    )))
}
