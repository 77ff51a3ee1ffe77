//! Finds the types that an op's declaration implies, and checks that an op has them.

use implir_ods::format::{Inference, Rule, Source};
use smallvec::SmallVec;

use crate::arities::Arities;
use crate::format::{Compiled, Lists};
use crate::{
    Arity, Attr, Context, Diagnostic, Ir, Op, OpDef, OpKind, OpState, Result, Type, TypeList,
    ValueField,
};

/// Sets the result types of an op that is about to be created.
///
/// They come from its `infer` hook, or else from derived fields, traits and buildable constraints.
///
/// # Errors
/// If the operands and attributes do not determine every result type.
pub fn result_types(ir: &Ir, kind: &OpKind, state: &mut OpState) -> Result {
    let error = |message| Diagnostic::error(state.loc, format!("'{}' op {message}", kind.name()));
    let def = kind
        .def()
        .ok_or_else(|| error("is not registered".to_owned()))?;
    if let Some(infer) = def.hooks.infer {
        state.results = infer(ir, state)?;
        return Ok(());
    }
    let mut types = operand_types(ir, kind, def, state)?;
    let plan = &Compiled::of(kind, def).result_plan;
    for inference in plan {
        apply(
            *inference,
            1,
            ir.context(),
            def,
            &state.properties,
            &mut types,
        )
        .map_err(error)?;
    }
    let mut results = TypeList::new();
    for (index, field) in (def.operands.len()..).zip(def.results) {
        if !plan.iter().any(|inference| inference.field == index) {
            return Err(error(format!("cannot infer the type of '{}'", field.name)));
        }
        types.get(index).iter().for_each(|ty| results.push(*ty));
    }
    state.results = results;
    Ok(())
}

/// The types of each operand field.
#[inline(always)]
fn operand_types(ir: &Ir, kind: &OpKind, def: &OpDef, state: &OpState) -> Result<Lists<Type>> {
    let (slot, total) = (kind.operand_segments_slot(), state.operands.len());
    let mut types = Lists::EMPTY;
    if kind.operand_arities == Arities::Single && total == def.operands.len() {
        for (field, operand) in state.operands.iter().enumerate() {
            types.set(field, [ir.ty(*operand)]);
        }
        return Ok(types);
    }
    let sizes = field_sizes(def.operands, slot, &state.properties, total).ok_or_else(|| {
        Diagnostic::error(
            state.loc,
            format!("'{}' op cannot have {total} operands", def.name),
        )
    })?;
    let mut operands = state.operands.iter().map(|&operand| ir.ty(operand));
    for (field, size) in sizes.into_iter().enumerate() {
        types.set(field, operands.by_ref().take(size));
    }
    Ok(types)
}

/// Checks the operands and attributes that were read, so that an `infer` hook can rely on them.
pub(crate) fn check_inputs(ir: &Ir, def: &OpDef, state: &OpState) -> Result {
    let error = |message| {
        Err(Diagnostic::error(
            state.loc,
            format!("'{}' op {message}", def.name),
        ))
    };
    let types = operand_types(ir, ir.context().kind(state.kind), def, state)?;
    let typed = (def.operands.iter().enumerate()).flat_map(|(index, field)| {
        types
            .get(index)
            .iter()
            .map(move |&ty| (field.constraint, ty))
    });
    for (index, (constraint, ty)) in typed.enumerate() {
        if !constraint.accepts(ty) {
            return error(format!(
                "operand #{index} must be {constraint}, but got '{ty}'"
            ));
        }
    }
    for (field, attr) in def.attributes.iter().zip(&state.properties) {
        let (name, constraint) = (field.name, field.constraint);
        match attr {
            None if !field.optional => return error(format!("requires attribute '{name}'")),
            Some(attr) if !constraint.accepts(*attr) => {
                return error(format!(
                    "attribute '{name}' failed to satisfy constraint: {constraint}"
                ));
            }
            _ => {}
        }
    }
    Ok(())
}

/// How many of `total` values each field has, if they can be shared out.
pub(crate) fn field_sizes(
    fields: &[ValueField],
    segments_slot: Option<usize>,
    properties: &[Option<Attr>],
    total: usize,
) -> Option<SmallVec<[usize; 8]>> {
    let sizes: SmallVec<[usize; 8]> = if let Some(slot) = segments_slot {
        let segments = properties[slot]?.as_i32_array()?.iter();
        segments
            .map(|&size| usize::try_from(size).ok())
            .collect::<Option<_>>()?
    } else {
        let fixed = fields
            .iter()
            .filter(|field| field.arity == Arity::One)
            .count();
        let each = total.checked_sub(fixed)? / (fields.len() - fixed).max(1);
        (fields
            .iter()
            .map(|field| if field.arity == Arity::One { 1 } else { each }))
        .collect()
    };
    (sizes.len() == fields.len() && sizes.iter().sum::<usize>() == total).then_some(sizes)
}

/// An operand field, or a result field counted on from the operands.
fn value_field(def: &OpDef, index: usize) -> &ValueField {
    (def.operands.get(index)).unwrap_or_else(|| &def.results[index - def.operands.len()])
}

/// The type that an attribute has or holds.
fn attribute_type(attr: Option<Attr>) -> Option<Type> {
    attr.and_then(|attr| attr.as_type().or_else(|| attr.ty()))
}

/// What the function of `field` makes of `sources`, or the type that it refuses.
fn mapped(field: &ValueField, sources: &[Type]) -> std::result::Result<TypeList, Type> {
    let map = field.derived.and_then(|derived| derived.map);
    let mut types = TypeList::new();
    for &source in sources {
        types.extend(map.and_then(|map| map(source)).ok_or(source)?);
    }
    Ok(types)
}

/// Sets the types of one field, which has `count` values if the rule does not say how many.
#[inline(always)]
pub(crate) fn apply(
    inference: Inference,
    count: usize,
    context: &Context,
    def: &OpDef,
    properties: &[Option<Attr>],
    types: &mut Lists<Type>,
) -> std::result::Result<(), String> {
    let field = value_field(def, inference.field);
    let (Rule::First(source) | Rule::Each(source) | Rule::Map(source)) = inference.rule else {
        let built = field.constraint.build(context);
        if built.is_none() && count > 0 {
            return Err(unbuildable(field));
        }
        types.set(inference.field, std::iter::repeat_n(built, count).flatten());
        return Ok(());
    };
    if count == 0 && (field.arity == Arity::Optional || matches!(inference.rule, Rule::First(_))) {
        return Ok(());
    }
    let held;
    let sources = match source {
        Source::Value(index) => types.get(index),
        Source::Attribute(slot) => {
            held = attribute_type(properties[slot]);
            held.as_slice()
        }
    };
    let failure = |why: String| {
        let from = match source {
            Source::Value(index) => value_field(def, index).name,
            Source::Attribute(slot) => def.attributes[slot].name,
        };
        format!(
            "cannot infer the type of '{}' from '{from}', which {why}",
            field.name
        )
    };
    match (inference.rule, sources) {
        (Rule::First(_), &[first, ..]) => {
            types.set(inference.field, std::iter::repeat_n(first, count));
        }
        (_, []) if field.arity == Arity::One || matches!(inference.rule, Rule::First(_)) => {
            return Err(failure("has no type".into()));
        }
        (Rule::Map(_), _) => {
            let found = mapped(field, sources).map_err(|ty| failure(format!("is '{ty}'")))?;
            types.set(inference.field, found);
        }
        _ => types.set(inference.field, TypeList::from_slice(sources)),
    }
    Ok(())
}

#[cold]
fn unbuildable(field: &ValueField) -> String {
    let (name, constraint) = (field.name, field.constraint);
    format!("needs for '{name}' a type whose dialect is not registered: {constraint}")
}

/// Checks each field that is declared `= other` or `= f(other)`.
pub(crate) fn verify_derived(op: Op<'_>) -> Result {
    let Some(def) = op.kind().def() else {
        return Ok(());
    };
    let values = |index: usize| match index.checked_sub(def.operands.len()) {
        Some(result) => op.result_field(result),
        None => op.operand_field(index),
    };
    let fields = || def.operands.iter().chain(def.results);
    for (index, field) in fields().enumerate() {
        let Some(derived) = field.derived else {
            continue;
        };
        let actual = values(index);
        if actual.is_empty() && field.arity == Arity::Optional {
            continue;
        }
        let source = fields()
            .enumerate()
            .find(|(_, other)| other.name == derived.from);
        let single = || match source {
            Some((index, other)) if other.arity == Arity::One => values(index).types().next(),
            Some(_) => None,
            None => attribute_type(op.attr(derived.from)),
        };
        if derived.map.is_none() && field.arity == Arity::One && single() == actual.types().next() {
            continue;
        }
        let sources = match source {
            Some((index, _)) => values(index).type_list(),
            None => TypeList::from_iter(attribute_type(op.attr(derived.from))),
        };
        let is_pairwise = source.is_some_and(|(_, other)| other.arity == field.arity);
        let expected = match (derived.map, sources.first()) {
            (Some(_), _) => mapped(field, &sources).map_err(|ty| {
                let (name, from) = (field.name, derived.from);
                op.error(format!(
                    "cannot infer the type of '{name}' from '{from}', which is '{ty}'"
                ))
            })?,
            (None, _) if is_pairwise => sources,
            (None, Some(&first)) => TypeList::from_elem(first, actual.len()),
            (None, None) => continue,
        };
        if !actual.types().eq(expected.iter().copied()) {
            let (name, from) = (field.name, derived.from);
            let rule = match derived.map {
                Some(_) => format!("the type of '{name}' follows from '{from}'"),
                None => format!("all of {{{from}, {name}}} have same type"),
            };
            let (expected, actual) = (quoted(&expected), quoted(&actual.type_list()));
            return Err(op.error(format!(
                "failed to verify that {rule}: expected {expected}, but got {actual}"
            )));
        }
    }
    Ok(())
}

fn quoted(types: &[Type]) -> String {
    match types {
        [] => "nothing".into(),
        _ => Vec::from_iter(types.iter().map(|ty| format!("'{ty}'"))).join(", "),
    }
}
