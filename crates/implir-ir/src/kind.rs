//! Op kinds: what a context knows about all the ops of one name.

use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};

use once_cell::sync::OnceCell;

use crate::arities::Arities;
use crate::trait_table::TraitTable;
use crate::traits::{AttrSizedOperandSegments, AttrSizedResultSegments};
use crate::{
    Attr, BlockLimits, DialectDef, Interface, InterfaceModel, Op, OpDef, Param, Result, ShapeRule,
    Trait, TraitChain, TraitDef, TraitRole, TraitUse, TypedOp, format,
};

/// Names an [`OpKind`] within its context.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct KindId(pub(crate) u32);

impl KindId {
    /// A small number for indexing side tables. Registered kinds come first, in the order of
    /// [`Context::kinds`](crate::Context::kinds).
    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// All the ops of one name: their description, and their traits closed under implication.
///
/// ```
/// use implir_ir::prelude::*;
///
/// let context = Context::builder().build();
/// let module = context.kind_named("builtin.module").unwrap();
/// assert!(module.has_trait::<SingleBlock>());
/// assert_eq!(module.block_limits(0).max, Some(1));
/// ```
pub struct OpKind {
    traits: TraitTable,
    id: KindId,
    name: &'static str,
    dialect_name: &'static str,
    def: Option<&'static OpDef>,
    dialect: Option<&'static DialectDef>,
    property_names: Box<[&'static str]>,
    default_properties: Box<[Option<Attr>]>,
    operand_segments_slot: Option<usize>,
    result_segments_slot: Option<usize>,
    /// The slot of `value`, which every rewrite reads of a constant, if the result has its type.
    pub(crate) value_slot: Option<usize>,
    has_derived_types: bool,
    regions: Box<[(TraitTable, BlockLimits)]>,
    /// The demands on the op's shape that its fields do not already enforce.
    shape: Box<[(ShapeRule, &'static str)]>,
    /// Each with whether it looks only at the op's signature.
    verified: Box<[(TraitUse, bool)]>,
    has_checks_beyond_signature: bool,
    pub(crate) operand_arities: Arities,
    pub(crate) result_arities: Arities,
    serial: u32,
    verified_after_regions: Box<[TraitUse]>,
    pub(crate) format: OnceCell<format::Compiled>,
}

fn next_serial() -> u32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    NEXT.fetch_add(1, Ordering::Relaxed)
}

impl OpKind {
    pub(crate) fn unregistered(
        id: KindId,
        name: &'static str,
        dialect: Option<&'static DialectDef>,
    ) -> Self {
        Self {
            traits: TraitTable::default(),
            id,
            name,
            dialect_name: dialect_prefix(name),
            def: None,
            dialect,
            property_names: Box::default(),
            default_properties: Box::new([None]),
            operand_segments_slot: None,
            result_segments_slot: None,
            value_slot: None,
            has_derived_types: false,
            regions: Box::default(),
            shape: Box::default(),
            verified: Box::default(),
            has_checks_beyond_signature: false,
            operand_arities: Arities::Mixed,
            result_arities: Arities::Mixed,
            serial: next_serial(),
            verified_after_regions: Box::default(),
            format: OnceCell::new(),
        }
    }

    pub(crate) fn registered(
        id: KindId,
        def: &'static OpDef,
        dialect: &'static DialectDef,
        attached: &[(TraitUse, Option<InterfaceModel>)],
    ) -> Self {
        let named = def.traits.iter().copied();
        let mut traits = TraitTable::new(named.chain(attached.iter().map(|&(used, _)| used)));
        let models = attached.iter().filter_map(|&(_, model)| model);
        for model in def.interfaces.iter().copied().chain(models) {
            traits.implement(model);
        }

        let mut names: Vec<_> = def.attributes.iter().map(|field| field.name).collect();
        let mut add_slot = |name| {
            names.push(name);
            names.len() - 1
        };
        let operand_segments_slot =
            (traits.has::<AttrSizedOperandSegments>()).then(|| add_slot("operandSegmentSizes"));
        let result_segments_slot =
            (traits.has::<AttrSizedResultSegments>()).then(|| add_slot("resultSegmentSizes"));
        let default = |slot: usize| {
            let field = def.attributes.get(slot).filter(|field| !field.optional)?;
            Some(field.default?())
        };

        let regions = def.regions.iter().map(|field| {
            let own = TraitTable::new(field.traits.iter().copied());
            let limits = BlockLimits::default().narrowed_by(&traits);
            let limits = limits.narrowed_by(&own);
            (own, limits)
        });
        let shape = traits.uses().flat_map(|TraitUse { def: owner, .. }| {
            let open = owner
                .shape
                .iter()
                .filter(|rule| !rule.is_guaranteed_by(def));
            open.map(|&rule| (rule, owner.name))
        });
        let shape: Box<[_]> = shape.collect();
        let verified = traits.in_verification_order(|def| def.verify.is_some());
        let verified: Box<[_]> = verified
            .iter()
            .map(|used| (*used, crate::traits::relates_only_types(used.def)))
            .collect();
        let verified_after_regions =
            traits.in_verification_order(|def| def.verify_regions.is_some());
        let mut values = def.operands.iter().chain(def.results);
        Self {
            id,
            name: def.name,
            dialect_name: dialect.name,
            def: Some(def),
            dialect: Some(dialect),
            default_properties: (0..names.len()).map(default).collect(),
            value_slot: (names.iter().position(|name| *name == "value"))
                .filter(|_| is_typed_by_value(def)),
            property_names: names.into(),
            operand_segments_slot,
            result_segments_slot,
            has_derived_types: values.any(|field| field.derived.is_some()),
            regions: regions.collect(),
            has_checks_beyond_signature: !shape.is_empty()
                || verified.iter().any(|(_, by_signature)| !by_signature)
                || !verified_after_regions.is_empty()
                || def.hooks.verify.or(def.hooks.verify_regions).is_some()
                || traits.has::<crate::traits::SymbolUserOpInterface>(),
            operand_arities: Arities::of(def.operands, operand_segments_slot.is_some()),
            result_arities: Arities::of(def.results, result_segments_slot.is_some()),
            serial: next_serial(),
            shape,
            verified,
            verified_after_regions,
            format: OnceCell::new(),
            traits,
        }
    }

    /// Its id in the context.
    #[inline]
    pub fn id(&self) -> KindId {
        self.id
    }

    /// The full name, such as `arith.addi`.
    #[inline]
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The name of the dialect, such as `arith`.
    #[inline]
    pub fn dialect_name(&self) -> &'static str {
        self.dialect_name
    }

    /// The dialect, if the context has it.
    #[inline]
    pub fn dialect(&self) -> Option<&'static DialectDef> {
        self.dialect
    }

    /// The description, or `None` for an unregistered op.
    #[inline]
    pub fn def(&self) -> Option<&'static OpDef> {
        self.def
    }

    /// The name of each property slot. An unregistered op has one slot, with no name.
    #[inline]
    pub fn property_names(&self) -> &[&'static str] {
        &self.property_names
    }

    /// The slot of the property with this name.
    #[inline(always)]
    pub fn property_slot(&self, name: &str) -> Option<usize> {
        self.property_names.iter().position(|&known| known == name)
    }

    /// What each property slot holds in a new op.
    #[inline]
    pub(crate) fn default_properties(&self) -> &[Option<Attr>] {
        &self.default_properties
    }

    /// The slot of `operandSegmentSizes`, if the op has it.
    #[inline]
    pub fn operand_segments_slot(&self) -> Option<usize> {
        self.operand_segments_slot
    }

    /// The slot of `resultSegmentSizes`, if the op has it.
    #[inline]
    pub fn result_segments_slot(&self) -> Option<usize> {
        self.result_segments_slot
    }

    /// Whether some field takes its type from another.
    #[inline]
    pub(crate) fn has_derived_types(&self) -> bool {
        self.has_derived_types
    }

    /// Whether the op has the trait, by name or by implication, with any parameters.
    #[inline]
    pub fn has_trait<T: Trait>(&self) -> bool {
        self.traits.has::<T>()
    }

    /// As [`has_trait`](Self::has_trait), for a trait that is only known at run time.
    #[inline]
    pub fn has_trait_def(&self, def: &TraitDef) -> bool {
        self.traits.contains(def)
    }

    /// Whether the op has the trait, or is unregistered and so might have any.
    #[inline]
    pub fn might_have_trait<T: Trait>(&self) -> bool {
        self.has_trait::<T>() || self.def.is_none()
    }

    /// The parameters of the op's first use of the trait.
    #[inline]
    pub fn trait_params<T: Trait>(&self) -> Option<&'static [Param]> {
        self.trait_uses::<T>().next()
    }

    /// The parameters of each of the op's uses of the trait.
    #[inline]
    pub fn trait_uses<T: Trait>(&self) -> impl Iterator<Item = &'static [Param]> {
        self.traits.params::<T>()
    }

    /// Every trait and interface of the op, with its parameters: named ones first, then implied ones.
    pub fn traits(&self) -> impl Iterator<Item = TraitUse> {
        let uses = self.traits.uses();
        uses.filter(|used| used.def.role != TraitRole::List)
    }

    /// The names of all its traits and interfaces, sorted.
    pub fn trait_names(&self) -> Vec<&'static str> {
        let mut names: Vec<_> = self.traits().map(|used| used.def.name).collect();
        names.sort_unstable();
        names.dedup();
        names
    }

    /// The op's methods for an interface.
    #[inline]
    pub fn methods<I: Interface>(&self) -> Option<&'static I::Methods> {
        self.traits.methods::<I>()
    }

    /// Why the op has the trait, or `None` if it does not.
    pub fn explain<T: Trait>(&self) -> Option<TraitChain> {
        self.explain_first(None, |used| used.def == T::DEF)
    }

    /// Why the op, or else one of its region fields, has the trait of this name.
    pub fn explain_trait(&self, name: &str) -> Option<TraitChain> {
        let mut owners = std::iter::once(None).chain((0..self.regions.len()).map(Some));
        owners.find_map(|owner| self.explain_first(owner, |used| used.def.name == name))
    }

    fn explain_first(
        &self,
        region_field: Option<usize>,
        wanted: impl FnMut(TraitUse) -> bool,
    ) -> Option<TraitChain> {
        let (table, region) = match region_field {
            Some(field) => (
                &self.regions.get(field)?.0,
                Some(self.def?.regions[field].name),
            ),
            None => (&self.traits, None),
        };
        let (op, steps) = (self.name, table.chain(wanted)?);
        Some(TraitChain { op, region, steps })
    }

    /// The parameters of a trait, such as `SizedRegion`, that a region field or the whole op has.
    pub fn region_trait_params<T: Trait>(&self, region_field: usize) -> Option<&'static [Param]> {
        let (own, _) = self.regions.get(region_field)?;
        own.params::<T>()
            .next()
            .or_else(|| self.trait_params::<T>())
    }

    /// How many blocks each region of a field may hold, by all the traits of the op and the field.
    #[inline]
    pub fn block_limits(&self, region_field: usize) -> BlockLimits {
        let region = self.regions.get(region_field);
        region.map_or_else(BlockLimits::default, |&(_, limits)| limits)
    }

    /// Why a region of a field may not hold this many blocks, or `None` if it may.
    pub fn explain_block_limit(&self, region_field: usize, blocks: usize) -> Option<TraitChain> {
        let forbids = |used| !BlockLimits::of(used).allows(blocks);
        self.explain_first(None, forbids)
            .or_else(|| self.explain_first(Some(region_field), forbids))
    }

    /// Tells it from the kinds of every other context too.
    #[inline]
    pub(crate) fn serial(&self) -> u32 {
        self.serial
    }

    #[inline]
    pub(crate) fn has_checks_beyond_signature(&self) -> bool {
        self.has_checks_beyond_signature
    }

    /// Runs the verifiers of the op's traits, structural ones first.
    #[inline]
    pub(crate) fn verify_traits(&self, op: Op<'_>, signature_passes: bool) -> Result {
        for &(rule, owner) in &self.shape {
            rule.verify(op, owner)?;
        }
        self.verify_traits_where(op, |by_signature| !(by_signature && signature_passes))
    }

    /// Runs only those that look at nothing but types.
    pub(crate) fn verify_signature_traits(&self, op: Op<'_>) -> Result {
        self.verify_traits_where(op, |by_signature| by_signature)
    }

    #[inline]
    fn verify_traits_where(&self, op: Op<'_>, wanted: impl Fn(bool) -> bool) -> Result {
        for (used, _) in self
            .verified
            .iter()
            .filter(|(_, by_signature)| wanted(*by_signature))
        {
            used.def
                .verify
                .map_or(Ok(()), |verify| verify(op, used.params))?;
        }
        Ok(())
    }

    /// Runs the trait verifiers that need the ops in the regions to be valid.
    pub(crate) fn verify_trait_regions(&self, op: Op<'_>) -> Result {
        for used in &self.verified_after_regions {
            used.def
                .verify_regions
                .map_or(Ok(()), |verify| verify(op, used.params))?;
        }
        Ok(())
    }
}

impl fmt::Debug for OpKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OpKind").field(&self.name).finish()
    }
}

fn is_typed_by_value(def: &OpDef) -> bool {
    let derived = def.results.first().and_then(|result| result.derived);
    derived.is_some_and(|derived| derived.from == "value" && derived.map.is_none())
}

/// What precedes the first dot of a name.
pub(crate) fn dialect_prefix(name: &str) -> &str {
    name.split_once('.').map_or(name, |(prefix, _)| prefix)
}

impl<'a> Op<'a> {
    /// Whether the op has the trait, by name or by implication, with any parameters. One bit test.
    #[inline]
    pub fn has_trait<T: Trait>(self) -> bool {
        self.kind().has_trait::<T>()
    }

    /// Whether the op has the trait, or is unregistered and so might have any.
    #[inline]
    pub fn might_have_trait<T: Trait>(self) -> bool {
        self.kind().might_have_trait::<T>()
    }

    /// The parameters of the op's first use of the trait.
    #[inline]
    pub fn trait_params<T: Trait>(self) -> Option<&'static [Param]> {
        self.kind().trait_params::<T>()
    }

    /// Whether this is an op of the type `O`.
    #[inline]
    pub fn is<O: TypedOp<'a>>(self) -> bool {
        self.kind().def.is_some_and(|def| std::ptr::eq(def, O::DEF))
    }

    /// The op as an `O`, if it is one.
    #[inline]
    pub fn cast<O: TypedOp<'a>>(self) -> Option<O> {
        self.is::<O>().then(|| O::wrap(self))
    }

    /// The op with the methods of an interface, if it has them.
    #[inline]
    pub fn interface<I: Interface>(self) -> Option<I::Ref<'a>> {
        Some(I::view(self, self.kind().methods::<I>()?))
    }
}
