//! Reading an op.

use std::ops::Range;
use std::sync::atomic::Ordering;

use super::body::{Body, NONE};
use super::lists::Source;
use super::op_data::{Layout, OpData};
use super::{Block, BlockId, Ir, OpId, Region, Regions, Successors, Value, Values};
use crate::arities::field_range;
use crate::{Attr, Context, Diagnostic, Loc, Name, OpDef, OpKind};

/// A view of an op. Typed ops and interface views dereference to it.
#[derive(Clone, Copy)]
pub struct Op<'a> {
    kind: &'a OpKind,
    pub(super) ir: &'a Ir,
    pub(super) body: &'a Body,
    id: OpId,
}

impl Ir {
    /// Reads an op.
    ///
    /// # Panics
    /// If it was erased.
    #[inline]
    #[track_caller]
    pub fn op(&self, id: OpId) -> Op<'_> {
        Op::new(self, self.body(id.body), id)
    }
}

impl<'a> Op<'a> {
    #[inline]
    #[track_caller]
    pub(super) fn new(ir: &'a Ir, body: &'a Body, id: OpId) -> Self {
        Op {
            kind: ir.context.kind(body.layout(body.op(id.index)).kind),
            ir,
            body,
            id,
        }
    }

    #[inline]
    pub(super) fn data(self) -> &'a OpData {
        &self.body.ops[self.id.index as usize]
    }

    #[inline(always)]
    pub(super) fn layout(self) -> Layout {
        self.body.layout(self.data())
    }

    #[inline]
    fn sibling(self, index: u32) -> Option<Op<'a>> {
        (index != NONE).then(|| Op::new(self.ir, self.body, OpId::new(self.id.body, index)))
    }

    /// The id, which outlives the view and is what edits take.
    #[inline]
    pub fn id(self) -> OpId {
        self.id
    }

    /// What all ops of this name share: their description and traits.
    #[inline]
    pub fn kind(self) -> &'a OpKind {
        self.kind
    }

    /// The full name, such as `arith.addi`.
    #[inline]
    pub fn name(self) -> &'static str {
        self.kind.name()
    }

    /// Whether a dialect of the context describes this op.
    #[inline]
    pub fn is_registered(self) -> bool {
        self.kind.def().is_some()
    }

    /// The IR that holds it.
    #[inline]
    pub fn ir(self) -> &'a Ir {
        self.ir
    }

    /// The context of that IR.
    #[inline]
    pub fn context(self) -> &'a Context {
        &self.ir.context
    }

    /// Where it came from.
    #[inline]
    pub fn loc(self) -> Loc {
        self.data().loc
    }

    /// An error at this op, worded `'name' op message`.
    #[cold]
    pub fn error(self, message: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.loc(), format!("'{}' op {message}", self.name()))
    }

    /// Its operands.
    #[inline]
    pub fn operands(self) -> Values<'a> {
        Values::new(
            self.ir,
            self.body,
            self.id.body,
            Source::Operands,
            self.layout().operands,
        )
    }

    /// Its results.
    #[inline]
    pub fn results(self) -> Values<'a> {
        Values::new(
            self.ir,
            self.body,
            self.id.body,
            Source::Results,
            self.layout().results,
        )
    }

    /// The operand at `index`, which must exist.
    #[inline]
    #[track_caller]
    pub fn operand(self, index: usize) -> Value<'a> {
        self.operands()
            .get(index)
            .expect("the op has an operand at this index")
    }

    /// The result at `index`, which must exist.
    #[inline]
    #[track_caller]
    pub fn result(self, index: usize) -> Value<'a> {
        self.results()
            .get(index)
            .expect("the op has a result at this index")
    }

    /// Whether nothing uses any of its results.
    #[inline]
    pub fn is_unused(self) -> bool {
        self.results().iter().all(Value::is_unused)
    }

    /// Whether it has any region, even an empty one.
    #[inline]
    pub fn has_regions(self) -> bool {
        !self.body.links(self.data()).regions.is_empty()
    }

    /// Its regions.
    #[inline]
    pub fn regions(self) -> Regions<'a> {
        let links = self.body.links(self.data());
        Regions::new(self.ir, links.region_body, links.regions)
    }

    /// The region at `index`, which must exist.
    #[inline]
    #[track_caller]
    pub fn region(self, index: usize) -> Region<'a> {
        self.regions()
            .get(index)
            .expect("the op has a region at this index")
    }

    /// The blocks that it may branch to.
    #[inline]
    pub fn successors(self) -> Successors<'a> {
        Successors::new(
            self.ir,
            self.id.body,
            self.body.links(self.data()).successors,
        )
    }

    /// The successor at `index`, which must exist.
    #[inline]
    #[track_caller]
    pub fn successor(self, index: usize) -> Block<'a> {
        self.successors()
            .get(index)
            .expect("the op has a successor at this index")
    }

    #[inline]
    fn def(self) -> &'static OpDef {
        self.kind
            .def()
            .expect("only a registered op has declared fields")
    }

    /// Which operands belong to the declared operand field number `field`.
    #[inline(always)]
    pub fn operand_range(self, field: usize) -> Range<usize> {
        match self
            .kind
            .operand_arities
            .range(field, self.operands().len())
        {
            Some(range) => range,
            None => self.shared_operand_range(field),
        }
    }

    fn shared_operand_range(self, field: usize) -> Range<usize> {
        let sizes = self.segment_sizes(self.kind.operand_segments_slot());
        let arities = self.def().operands.iter().map(|field| field.arity);
        field_range(arities, sizes, self.layout().operands.len as usize, field)
    }

    /// The operands of the declared operand field number `field`.
    #[inline(always)]
    pub fn operand_field(self, field: usize) -> Values<'a> {
        self.operands().slice(self.operand_range(field))
    }

    /// The results of the declared result field number `field`.
    #[inline(always)]
    pub fn result_field(self, field: usize) -> Values<'a> {
        let range = self.kind.result_arities.range(field, self.results().len());
        self.results()
            .slice(range.unwrap_or_else(|| self.shared_result_range(field)))
    }

    fn shared_result_range(self, field: usize) -> Range<usize> {
        let sizes = self.segment_sizes(self.kind.result_segments_slot());
        let arities = self.def().results.iter().map(|field| field.arity);
        field_range(arities, sizes, self.results().len(), field)
    }

    /// The values of the operand or result field called `name`.
    pub fn field(self, name: &str) -> Option<Values<'a>> {
        let def = self.kind.def()?;
        match def.operands.iter().position(|field| field.name == name) {
            Some(field) => Some(self.operand_field(field)),
            None => Some(self.result_field(def.results.iter().position(|f| f.name == name)?)),
        }
    }

    /// The regions of the declared region field number `field`.
    pub fn region_field(self, field: usize) -> Regions<'a> {
        let arities = self.def().regions.iter().map(|field| field.arity);
        self.regions()
            .slice(field_range(arities, None, self.regions().len(), field))
    }

    /// The blocks of the declared successor field number `field`.
    pub fn successor_field(self, field: usize) -> Successors<'a> {
        let arities = self.def().successors.iter().map(|field| field.arity);
        self.successors()
            .slice(field_range(arities, None, self.successors().len(), field))
    }

    #[inline]
    fn segment_sizes(self, slot: Option<usize>) -> Option<&'static [i32]> {
        self.property(slot?)?.as_i32_array()
    }

    /// Its declared attributes, in the order of [`OpKind::property_names`].
    #[inline]
    pub fn properties(self) -> &'a [Option<Attr>] {
        &self.body.properties[self.body.first_property(self.data())..]
            [..self.kind.default_properties().len()]
    }

    /// The declared attribute in `slot`.
    #[inline]
    pub fn property(self, slot: usize) -> Option<Attr> {
        self.properties()[slot]
    }

    /// The dictionary of the attributes that it does not declare, if it has any.
    #[inline(always)]
    pub fn attribute_dictionary(self) -> Option<Attr> {
        self.body.links(self.data()).attributes
    }

    /// The attributes that it does not declare, sorted by name.
    #[inline]
    pub fn attributes(self) -> &'static [(Name, Attr)] {
        self.attribute_dictionary()
            .and_then(|all| all.as_dictionary())
            .unwrap_or_default()
    }

    /// The attribute called `name`, declared or not.
    #[inline(always)]
    pub fn attr(self, name: &str) -> Option<Attr> {
        let declared = self
            .kind
            .property_slot(name)
            .and_then(|slot| self.property(slot));
        declared.or_else(|| self.undeclared_attr(name))
    }

    fn undeclared_attr(self, name: &str) -> Option<Attr> {
        let properties = (!self.is_registered()).then(|| self.property(0)).flatten();
        let found = properties.and_then(|properties| properties.get(name));
        found.or_else(|| self.attribute_dictionary()?.get(name))
    }

    /// The block that holds it. Only the outermost module has none.
    #[inline]
    pub fn parent_block(self) -> Option<Block<'a>> {
        let block = self.data().block;
        (block != NONE).then(|| Block::new(self.ir, self.body, BlockId::new(self.id.body, block)))
    }

    /// The region that holds it.
    #[inline]
    pub fn parent_region(self) -> Option<Region<'a>> {
        self.parent_block().map(Block::region)
    }

    /// The op that holds it.
    #[inline]
    pub fn parent_op(self) -> Option<Op<'a>> {
        self.parent_region()?.owner()
    }

    /// The ops around it, innermost first.
    pub fn ancestors(self) -> impl Iterator<Item = Op<'a>> + Clone {
        std::iter::successors(self.parent_op(), |op| op.parent_op())
    }

    /// Whether `other` is this op or lies inside it.
    pub fn contains(self, other: Op<'_>) -> bool {
        self.id == other.id || other.ancestors().any(|ancestor| ancestor.id == self.id)
    }

    /// The op after it in its block.
    #[inline]
    pub fn next(self) -> Option<Op<'a>> {
        self.sibling(self.data().next)
    }

    /// The op before it in its block.
    #[inline]
    pub fn previous(self) -> Option<Op<'a>> {
        self.sibling(self.data().prev)
    }

    /// Whether it comes before `other`, which must be in the same block. Amortised O(1).
    #[inline]
    pub fn is_before(self, other: Op<'_>) -> bool {
        let (ours, theirs) = (self.data(), other.data());
        assert!(
            self.id.body == other.id.body && ours.block == theirs.block,
            "blocks differ"
        );
        self.body.order(ours) < self.body.order(theirs)
    }

    /// Whether its regions are stored apart, so that [`Ir::for_each_isolated`] can edit them on a
    /// thread of their own.
    #[inline(always)]
    pub fn owns_body(self) -> bool {
        let links = self.body.links(self.data());
        !links.regions.is_empty() && links.region_body != self.id.body
    }

    /// Whether it has no regions, successors or undeclared attributes. It may say no wrongly.
    #[inline]
    pub(crate) fn is_plain(self) -> bool {
        self.data().links().is_none()
    }

    /// The common case of dominance, without making a view of each operand.
    #[inline]
    pub(crate) fn uses_only_earlier_values_of_its_block(self) -> bool {
        let (body, data) = (self.body, self.data());
        let order = body.order(data);
        body.layout(data).operands.range().all(|slot| {
            let value = &body.values[body.uses[slot as usize].value as usize];
            match value.defining_op() {
                Some(op) => {
                    let op = &body.ops[op as usize];
                    op.block == data.block && op.order.load(Ordering::Relaxed) < order
                }
                None => value
                    .argument_slot()
                    .is_some_and(|slot| body.arguments[slot as usize].block == data.block),
            }
        })
    }

    /// The ops in the body that it owns, in no particular order.
    #[inline]
    pub(crate) fn ops_of_body(self) -> impl Iterator<Item = Op<'a>> {
        let region = self.region(0);
        let live = (0..)
            .zip(&region.body.ops)
            .filter(|(_, data)| data.is_live());
        live.map(move |(index, _)| {
            Op::new(self.ir, region.body, OpId::new(region.id().body, index))
        })
    }

    /// Whether a type or attribute in the body that it owns needs an alias. This scan spares most
    /// functions the printer's dry run.
    pub(crate) fn body_needs_aliases(self) -> bool {
        let mut types = self
            .region(0)
            .body
            .values
            .iter()
            .filter_map(|value| value.ty);
        let in_attributes = |op: Op<'_>| {
            op.properties()
                .iter()
                .flatten()
                .any(|attr| attr.needs_alias())
                || op.attribute_dictionary().is_some_and(Attr::needs_alias)
        };
        types.any(|ty| ty.needs_alias()) || self.ops_of_body().any(in_attributes)
    }

    /// An upper bound on the ops in the body that it owns, for sharing out work.
    #[inline]
    #[doc(hidden)]
    pub fn body_size(self) -> usize {
        if self.owns_body() {
            self.region(0).body.ops.len()
        } else {
            0
        }
    }
}

view_identity!(Op, OpId);
