//! Creating, changing, moving and erasing ops.

use smallvec::SmallVec;

use super::body::{NONE, Span, next_index};
use super::op_data::Layout;
use super::{BlockId, Ir, Mapping, OpId, OpState, Position, ROOT, RegionId, ValueId};
use crate::traits::{IsolatedFromAbove, SymbolTable};
use crate::{Attr, KindId, Loc, Name, Type};

/// The fixed parts of a new op.
pub(super) struct Header<'a> {
    pub kind: KindId,
    pub loc: Loc,
    pub results: &'a [Type],
    pub properties: &'a [Option<Attr>],
    pub attributes: Option<Attr>,
    pub regions: &'a [RegionId],
    pub successors: &'a [BlockId],
    /// All of them, or none if they are filled in later.
    pub operands: &'a [ValueId],
    pub operand_count: usize,
}

#[inline]
#[track_caller]
pub(super) fn assert_same_body(ours: u32, theirs: u32) {
    assert!(
        ours == theirs,
        "a value or block of one function cannot be used in another"
    );
}

impl Ir {
    /// The body for the regions of a new op of `kind` in `body`.
    pub(crate) fn body_for_regions(&mut self, kind: KindId, body: u32) -> u32 {
        let kind = self.context.kind(kind);
        if body == ROOT && kind.has_trait::<IsolatedFromAbove>() && !kind.has_trait::<SymbolTable>()
        {
            self.body_mut(ROOT);
            self.owned.push(Some(Box::default()));
            next_index(&self.owned) - 1
        } else {
            body
        }
    }

    /// Makes an op that is in no block.
    #[inline(always)]
    pub(super) fn allocate(&mut self, body_id: u32, header: &Header<'_>) -> OpId {
        let body = self.body_mut(body_id);
        let index = next_index(&body.ops);
        let operands = Span {
            start: next_index(&body.uses),
            len: header.operand_count as u32,
        };
        for value in header.operands {
            assert_same_body(body_id, value.body);
            body.push_use(index, value.index);
        }
        for _ in header.operands.len()..header.operand_count {
            body.new_use(index);
        }
        let results = Span {
            start: next_index(&body.values),
            len: header.results.len() as u32,
        };
        for ty in header.results {
            body.new_value(*ty, index);
        }
        let properties = next_index(&body.properties);
        for property in header.properties {
            body.properties.push(*property);
        }
        body.push_op(
            Layout {
                kind: header.kind,
                operands,
                results,
            },
            header.loc,
            properties,
        );
        let op = OpId::new(body_id, index);
        if !header.regions.is_empty()
            || !header.successors.is_empty()
            || header.attributes.is_some()
        {
            self.attach_links(op, header.regions, header.successors, header.attributes);
        }
        self.touch(op);
        op
    }

    fn attach_links(
        &mut self,
        op: OpId,
        regions: &[RegionId],
        successors: &[BlockId],
        attributes: Option<Attr>,
    ) {
        let region_body = regions.first().map_or(op.body, |region| region.body);
        for (number, region) in (0..).zip(regions) {
            assert_same_body(region_body, region.body);
            let data = &mut self.body_mut(region_body).regions[region.index as usize];
            assert!(data.owner.index == NONE, "a region belongs to one op");
            (data.owner, data.number) = (op, number);
        }
        let body = self.body_mut(op.body);
        for successor in successors {
            assert_same_body(op.body, successor.body);
            body.add_edge(op.index, successor.index);
        }
        let (regions, successors) = (
            regions.iter().map(|region| region.index),
            successors.iter().map(|block| block.index),
        );
        body.add_links(op.index, region_body, regions, successors);
        body.set_attributes(op.index, attributes);
    }

    #[inline(always)]
    pub(super) fn create_detached(&mut self, body: u32, state: &mut OpState) -> OpId {
        let attributes = state.take_attribute_dictionary();
        let slots = self.context.kind(state.kind).default_properties().len();
        assert!(
            state.properties.len() == slots,
            "an op has one property per declared attribute"
        );
        let header = Header {
            kind: state.kind,
            loc: state.loc,
            results: &state.results,
            properties: &state.properties,
            attributes,
            regions: &state.regions,
            successors: &state.successors,
            operands: &state.operands,
            operand_count: state.operands.len(),
        };
        self.allocate(body, &header)
    }

    #[inline]
    pub(super) fn fill_operands(&mut self, op: OpId, values: &[ValueId]) {
        let body = self.body_mut(op.body);
        for (slot, value) in body.layout(body.op(op.index)).operands.range().zip(values) {
            assert_same_body(op.body, value.body);
            body.link_use(slot, value.index);
        }
    }

    /// Makes exactly the op that `state` describes.
    pub(crate) fn insert(&mut self, at: Position, state: &mut OpState) -> OpId {
        let op = self.create_detached(at.body(), state);
        self.link(op, at);
        op
    }

    #[inline(always)]
    pub(super) fn link(&mut self, op: OpId, at: Position) {
        let body = self.body_mut(op.body);
        let (block, next) = match at {
            Position::Before(next) => (body.op(next.index).block, next.index),
            Position::After(prev) => (body.op(prev.index).block, body.op(prev.index).next),
            Position::Start(block) => (block.index, body.block(block.index).first),
            Position::End(block) => (block.index, NONE),
        };
        body.link_op(op.index, block, next);
    }

    /// The first result of an op that has any.
    #[inline]
    pub(crate) fn first_result(&self, op: OpId) -> ValueId {
        let body = self.body(op.body);
        ValueId::new(op.body, body.layout(body.op(op.index)).results.start)
    }

    /// A value with no definition yet, to be replaced by [`Ir::resolve_placeholder`].
    pub(crate) fn placeholder(&mut self, body: u32, ty: Type) -> ValueId {
        ValueId::new(body, self.body_mut(body).new_value(ty, NONE))
    }

    pub(crate) fn resolve_placeholder(&mut self, placeholder: ValueId, value: ValueId) {
        self.replace_uses(placeholder, value);
        self.body_mut(placeholder.body)
            .value_mut(placeholder.index)
            .ty = None;
    }

    /// Empties an operand slot, and reports the op that lost a use.
    #[inline]
    fn release(&mut self, body_id: u32, slot: u32) {
        let value = self.body_mut(body_id).unlink_use(slot);
        if self.changes.is_some()
            && let Some(op) = self
                .body(body_id)
                .values
                .get(value as usize)
                .and_then(|data| data.defining_op())
        {
            self.touch(OpId::new(body_id, op));
        }
    }

    /// Changes one operand.
    ///
    /// # Panics
    /// If there is no such operand, or `value` is in another function.
    pub fn set_operand(&mut self, op: OpId, index: usize, value: ValueId) {
        assert_same_body(op.body, value.body);
        let slot = self.op(op).layout().operands.range().nth(index);
        let slot = slot.expect("the op has an operand at this index");
        self.release(op.body, slot);
        self.body_mut(op.body).link_use(slot, value.index);
        self.touch(op);
    }

    /// Replaces all operands. Their number may change; segment sizes are left alone.
    ///
    /// # Panics
    /// If a value is in another function.
    pub fn set_operands(&mut self, op: OpId, values: &[ValueId]) {
        let mut span = self.op(op).layout().operands;
        for slot in span.range() {
            self.release(op.body, slot);
        }
        let body = self.body_mut(op.body);
        if values.len() > span.len as usize {
            span.start = next_index(&body.uses);
            for _ in values {
                body.new_use(op.index);
            }
        }
        span.len = values.len() as u32;
        body.set_operand_span(op.index, span);
        self.fill_operands(op, values);
        self.touch(op);
    }

    /// Replaces the operands of the declared field number `field`, and keeps segment sizes right.
    ///
    /// # Panics
    /// If a value is in another function.
    pub fn set_operand_field(&mut self, op: OpId, field: usize, values: &[ValueId]) {
        let view = self.op(op);
        let (range, all) = (view.operand_range(field), view.operands());
        let (before, after) = (all.slice(..range.start).ids(), all.slice(range.end..).ids());
        let operands: Vec<ValueId> = before.chain(values.iter().copied()).chain(after).collect();
        if let Some(slot) = view.kind().operand_segments_slot() {
            let sizes = view.property(slot).and_then(|sizes| sizes.as_i32_array());
            let mut sizes = sizes.expect("the op records its segment sizes").to_vec();
            sizes[field] = values.len() as i32;
            self.set_property(op, slot, Some(Attr::i32_array(&sizes)));
        }
        self.set_operands(op, &operands);
    }

    /// Makes every use of `old` a use of `new`.
    ///
    /// # Panics
    /// If the two are in different functions.
    pub fn replace_uses(&mut self, old: ValueId, new: ValueId) {
        assert_same_body(old.body, new.body);
        if old == new {
            return;
        }
        loop {
            let body = self.body_mut(old.body);
            let slot = body.value_mut(old.index).first_use;
            if slot == NONE {
                break;
            }
            body.unlink_use(slot);
            body.link_use(slot, new.index);
            let user = body.uses[slot as usize].op;
            self.touch(OpId::new(old.body, user));
        }
    }

    /// Makes the uses of `old` that `replace` picks into uses of `new`.
    pub fn replace_uses_if(
        &mut self,
        old: ValueId,
        new: ValueId,
        mut replace: impl FnMut(super::Use<'_>) -> bool,
    ) {
        let picked = self.value(old).uses().filter(|operand| replace(*operand));
        let picked: SmallVec<[_; 4]> = picked.map(|used| (used.op.id(), used.index)).collect();
        for (op, index) in picked {
            self.set_operand(op, index, new);
        }
    }

    /// Replaces each result of `op` with the matching value, and erases it.
    ///
    /// # Panics
    /// Unless there is one value for each result, in the same function.
    pub fn replace_op(&mut self, op: OpId, values: &[ValueId]) {
        let results = self.op(op).layout().results;
        assert!(
            results.len as usize == values.len(),
            "each result needs one replacement"
        );
        for (result, value) in results.range().zip(values) {
            self.replace_uses(ValueId::new(op.body, result), *value);
        }
        self.erase_op(op);
    }

    /// Changes the type of a value in place.
    pub fn set_type(&mut self, value: ValueId, ty: Type) {
        self.body_mut(value.body).value_mut(value.index).ty = Some(ty);
        if let Some(mut changes) = self.changes.take() {
            let value = self.value(value);
            changes.extend(value.users().chain(value.defining_op()).map(|op| op.id()));
            self.changes = Some(changes);
        }
    }

    /// Changes where an op comes from.
    pub fn set_loc(&mut self, op: OpId, loc: Loc) {
        self.body_mut(op.body).op_mut(op.index).loc = loc;
    }

    /// Sets or clears the declared attribute in `slot`.
    ///
    /// # Panics
    /// If there is no such slot.
    pub fn set_property(&mut self, op: OpId, slot: usize, value: Option<Attr>) {
        let view = self.op(op);
        assert!(
            slot < view.properties().len(),
            "the op has a property in this slot"
        );
        let index = view.body.first_property(view.data()) + slot;
        self.body_mut(op.body).properties[index] = value;
        self.touch(op);
    }

    /// Sets the attribute called `name`, declared or not.
    pub fn set_attr(&mut self, op: OpId, name: &str, value: Attr) {
        self.update_attr(op, name, Some(value));
    }

    /// Removes the attribute called `name`, if the op has it.
    pub fn remove_attr(&mut self, op: OpId, name: &str) {
        self.update_attr(op, name, None);
    }

    fn update_attr(&mut self, op: OpId, name: &str, value: Option<Attr>) {
        let view = self.op(op);
        if view.is_registered()
            && let Some(slot) = view.kind().property_slot(name)
        {
            return self.set_property(op, slot, value);
        }
        let name = Name::new(name);
        let others = view
            .attributes()
            .iter()
            .copied()
            .filter(|(key, _)| *key != name);
        let entries: Vec<(Name, Attr)> = others.chain(value.map(|value| (name, value))).collect();
        let attributes = (!entries.is_empty()).then(|| Attr::dictionary(entries));
        match view.data().links() {
            None => self.attach_links(op, &[], &[], attributes),
            Some(_) => self.body_mut(op.body).set_attributes(op.index, attributes),
        }
        self.touch(op);
    }

    /// Changes where one branch edge leads.
    ///
    /// # Panics
    /// If there is no such edge, or `block` is in another function.
    pub fn set_successor(&mut self, op: OpId, index: usize, block: BlockId) {
        assert_same_body(op.body, block.body);
        assert!(
            index < self.op(op).successors().len(),
            "the op has a successor at this index"
        );
        self.body_mut(op.body)
            .set_successor(op.index, index, block.index);
        self.touch(op);
    }

    /// Moves an op, and returns its id there. Into another function it is copied and erased, so
    /// it must neither use nor define a value that stays behind.
    ///
    /// # Panics
    /// If it is the outermost module, `to` is inside it, or such a value stays behind.
    pub fn move_op(&mut self, op: OpId, to: Position) -> OpId {
        let view = self.op(op);
        let holder = view
            .has_regions()
            .then(|| self.block(to.block(self)).region().owner())
            .flatten();
        assert!(
            !holder.is_some_and(|holder| view.contains(holder)),
            "an op cannot be moved into itself"
        );
        if to.body() != op.body {
            let copy = self.clone_op(op, to, &mut Mapping::default());
            self.erase_op(op);
            return copy;
        }
        if to != Position::Before(op) && to != Position::After(op) {
            self.body_mut(op.body).unlink_op(op.index);
            self.link(op, to);
            self.touch(op);
        }
        op
    }

    /// Erases an op and everything in it.
    ///
    /// # Panics
    /// If something outside it still uses one of its results.
    #[track_caller]
    pub fn erase_op(&mut self, op: OpId) {
        if self.op(op).has_regions() {
            self.clear_regions(op);
        }
        self.release_op(op);
        assert!(
            self.op(op).is_unused(),
            "'{}' is erased while in use",
            self.op(op).name()
        );
        self.body_mut(op.body).unlink_op(op.index);
        self.bury(op);
    }

    /// Erases an op that is in no block.
    pub(super) fn destroy(&mut self, op: OpId) {
        self.clear_regions(op);
        self.bury(op);
    }

    fn clear_regions(&mut self, op: OpId) {
        let view = self.op(op);
        if view.owns_body() {
            self.free_body(view.region(0).id().body);
        } else {
            let blocks = view.regions().iter().flat_map(|region| region.blocks());
            let blocks: SmallVec<[BlockId; 4]> = blocks.map(|block| block.id()).collect();
            self.erase_blocks(&blocks);
        }
    }

    /// Drops an op's own uses of values and blocks.
    pub(super) fn release_op(&mut self, op: OpId) {
        let view = self.op(op);
        let operands = view.layout().operands;
        let successors: SmallVec<[BlockId; 2]> = view.successors().ids().collect();
        for slot in operands.range() {
            self.release(op.body, slot);
        }
        for successor in successors {
            self.body_mut(op.body)
                .remove_edge(op.index, successor.index);
            // With one edge fewer, the block may now merge into the predecessor that remains.
            if self.changes.is_some()
                && let Some(branch) = self.block(successor).only_branch_in()
            {
                self.touch(branch.id());
            }
        }
    }

    /// Marks a released op, its results and its regions as erased.
    pub(super) fn bury(&mut self, op: OpId) {
        let body = self.body_mut(op.body);
        let data = body.op(op.index);
        let (results, links) = (body.layout(data).results, body.links(data));
        let local = if links.region_body == op.body {
            links.regions
        } else {
            &[]
        };
        for region in SmallVec::<[u32; 4]>::from_slice(local) {
            body.regions[region as usize].number = NONE;
        }
        for result in results.range() {
            body.values[result as usize].ty = None;
        }
        body.op_mut(op.index).mark_erased();
    }
}
