//! What the DSL's expansions refer to. None of it is public API.

#![allow(missing_debug_implementations)]

use std::marker::PhantomData;

pub use implir_macros::{finish_op, finish_trait, start_dialect, start_traits};
pub use linkme;

pub use crate::trait_table::plumbing::*;
use crate::traits::MaxSizedRegion;
pub use crate::{
    __implir_debug_by_name as debug_by_name, __implir_has_ids as has_ids,
    __implir_interface_view as interface_view, __implir_register_trait as register_trait,
    __implir_typed_op as typed_op,
};
use crate::{
    Attr, BlockId, Builder, Folded, Has, Namer, Op, OpDef, OpId, OpPrinter, OpState, Result, Trait,
    Type, TypeList, TypedOp, ValueId, infer,
};

/// Names an interface that a trait implies, which may not be in scope where the trait is used.
pub trait Reaches<const ID: u64> {
    type Interface;
}

/// The op `O` meets the bounds on a trait's parameter.
pub trait Accepts<const PARAMETER: usize, O> {}

pub const fn op_argument<T: Accepts<PARAMETER, O>, const PARAMETER: usize, O: TypedOp<'static>>()
-> &'static str {
    O::NAME
}

pub const fn assert_has<O: Has<T>, T: Trait>() {}

/// `HAS` is the inherent constant if the bound holds, and the fallback's otherwise.
pub struct Probe<O, T: Trait>(PhantomData<(O, T)>);

impl<O: Has<T>, T: Trait> Probe<O, T> {
    pub const HAS: bool = true;
}

pub trait ProbeFallback {
    const HAS: bool = false;
}

impl<O, T: Trait> ProbeFallback for Probe<O, T> {}

/// Stands in if an op's chain broke at an unknown trait, which is then the only error.
pub trait Undescribed {
    const __DESCRIBED: &'static OpDef = &OpDef::new("");
}

impl<O> Undescribed for O {}

/// What the function in `= function(field)` may return.
#[diagnostic::on_unimplemented(
    message = "a function that derives a field's type cannot return `{Self}`",
    note = "return a `Type`, a list of types, or an `Option` of either"
)]
pub trait IntoTypes {
    fn into_types(self) -> Option<TypeList>;
}

impl IntoTypes for Type {
    #[inline]
    fn into_types(self) -> Option<TypeList> {
        [self].as_slice().into_types()
    }
}

impl IntoTypes for &[Type] {
    #[inline]
    fn into_types(self) -> Option<TypeList> {
        Some(TypeList::from_slice(self))
    }
}

impl IntoTypes for Vec<Type> {
    fn into_types(self) -> Option<TypeList> {
        Some(self.into())
    }
}

impl IntoTypes for TypeList {
    #[inline]
    fn into_types(self) -> Option<TypeList> {
        Some(self)
    }
}

impl<T: IntoTypes> IntoTypes for Option<T> {
    #[inline]
    fn into_types(self) -> Option<TypeList> {
        self?.into_types()
    }
}

/// The argument of a hook on the typed op `O`: that type, or a plain `Op`.
#[diagnostic::on_unimplemented(
    message = "a hook of `{O}` cannot take `{Self}`",
    note = "take the op's own type, or `Op` to serve several ops"
)]
pub trait HookArgument<'a, O> {
    fn from_op(op: Op<'a>) -> Self;
}

#[diagnostic::do_not_recommend]
impl<'a, O: TypedOp<'a>> HookArgument<'a, O> for O {
    #[inline]
    fn from_op(op: Op<'a>) -> Self {
        O::wrap(op)
    }
}

#[diagnostic::do_not_recommend]
impl<'a, O: TypedOp<'a>> HookArgument<'a, O> for Op<'a> {
    #[inline]
    fn from_op(op: Op<'a>) -> Self {
        op
    }
}

#[inline]
pub fn verify<'a, O, A: HookArgument<'a, O>>(op: Op<'a>, hook: impl FnOnce(A) -> Result) -> Result {
    hook(A::from_op(op))
}

#[inline]
pub fn fold<'a, O, A: HookArgument<'a, O>>(
    op: Op<'a>,
    constants: &[Option<Attr>],
    hook: impl FnOnce(A, &[Option<Attr>]) -> Option<Folded>,
) -> Option<Folded> {
    hook(A::from_op(op), constants)
}

#[inline]
pub fn result_names<'a, O, A: HookArgument<'a, O>>(
    op: Op<'a>,
    namer: &mut Namer,
    hook: impl FnOnce(A, &mut Namer),
) {
    hook(A::from_op(op), namer);
}

#[inline]
pub fn print<'a, 'p, O, A: HookArgument<'a, O>>(
    printer: &mut OpPrinter<'p>,
    op: Op<'a>,
    hook: impl FnOnce(&mut OpPrinter<'p>, A),
) {
    hook(printer, A::from_op(op));
}

/// The attribute in a property slot, or else the field's default.
#[inline(always)]
pub fn attribute(op: Op<'_>, slot: usize) -> Option<Attr> {
    let default = || Some(op.kind().def()?.attributes[slot].default?());
    op.property(slot).or_else(default)
}

/// The value of a field that every valid op has.
#[inline]
#[track_caller]
pub fn present<T>(op: Op<'_>, field: Option<T>) -> T {
    #[cold]
    #[track_caller]
    fn invalid(op: Op<'_>) -> ! {
        panic!(
            "a field of {} is missing or of the wrong kind: verify the op first",
            op.name()
        )
    }
    match field {
        Some(field) => field,
        None => invalid(op),
    }
}

/// The state for an op's builder. Result types are inferred if they are not given.
#[track_caller]
pub fn state(
    builder: &Builder<'_>,
    def: &'static OpDef,
    results: Option<&[&[Type]]>,
    operands: &[&[ValueId]],
    attributes: &[(usize, Attr)],
    successors: &[&[BlockId]],
) -> OpState {
    let kind = builder.context().kind_of(def);
    let mut state = OpState::new(kind, builder.loc());
    append(&mut state.operands, operands);
    append(&mut state.successors, successors);
    for &(slot, attribute) in attributes {
        state.properties[slot] = Some(attribute);
    }
    if kind.operand_segments_slot().is_some() {
        state.set_operand_segments(&segment_sizes(operands));
    }
    if let Some(results) = results {
        append(&mut state.results, results);
        if kind.result_segments_slot().is_some() {
            state.set_result_segments(&segment_sizes(results));
        }
    } else if let Err(error) = infer::result_types(builder, kind, &mut state) {
        panic!("cannot infer the result types of {}: {error}", def.name);
    }
    state
}

/// `extend_from_slice` costs several times as much on groups this short.
#[inline]
fn append<T: Copy, const N: usize>(list: &mut smallvec::SmallVec<[T; N]>, groups: &[&[T]]) {
    for group in groups {
        group.iter().for_each(|item| list.push(*item));
    }
}

fn segment_sizes<T>(groups: &[&[T]]) -> smallvec::SmallVec<[i32; 8]> {
    let size = |group: &&[T]| i32::try_from(group.len()).expect("a segment's size fits in 32 bits");
    groups.iter().map(size).collect()
}

/// Creates an op that has one result, and returns the result.
#[inline]
pub fn create_value(builder: &mut Builder<'_>, state: OpState) -> ValueId {
    let op = builder.create(state);
    builder.op(op).result(0).id()
}

/// Creates an op that has an implicit terminator, with a terminated block in each region but those
/// declared with only a greatest size, such as an `else`.
pub fn create_terminated(builder: &mut Builder<'_>, state: OpState) -> OpId {
    let op = builder.create(state);
    let regions = builder.op(op).regions().iter();
    let needed = regions.filter(|region| {
        let (kind, field) = (region.parent_op().kind(), region.field().unwrap_or(0));
        region.block_limits().min > 0 || kind.region_trait_params::<MaxSizedRegion>(field).is_none()
    });
    for region in needed.map(|region| region.id()).collect::<Vec<_>>() {
        builder.ensure_terminator(region);
    }
    op
}
