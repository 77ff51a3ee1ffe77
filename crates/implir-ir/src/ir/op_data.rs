//! How an op is stored. Ops are most of a module's memory, so rare cases go elsewhere.

use std::sync::atomic::AtomicU32;

use super::body::{Body, NONE, Span, next_index};
use crate::{Attr, KindId, Loc};

/// In [`OpData::block`], marks an erased op.
const ERASED: u32 = u32::MAX - 1;
/// In [`OpData::kind`], says that the [`Layout`] is in [`Body::links`], at `first_result`.
const OVERSIZED: u16 = u16::MAX;
/// In [`OpData::extra`].
const HAS_LINKS: u32 = 1 << 31;

/// The entries of [`Body::links`] ahead of an op's regions and successors.
const REGION_COUNT: usize = 0;
const SUCCESSOR_COUNT: usize = 1;
const REGION_BODY: usize = 2;
const ATTRIBUTES: usize = 3;
const PROPERTIES: usize = 4;
const HEADER: usize = 5;

pub(super) struct OpData {
    kind: u16,
    operand_count: u8,
    result_count: u8,
    pub block: u32,
    pub prev: u32,
    pub next: u32,
    /// Increases along the block while that is `ordered`. Readers renumber lazily.
    pub order: AtomicU32,
    pub loc: Loc,
    first_operand: u32,
    first_result: u32,
    /// Into [`Body::properties`], or with [`HAS_LINKS`] into [`Body::links`].
    extra: u32,
}

/// What an op is, and where its operands and results are.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub kind: KindId,
    pub operands: Span,
    pub results: Span,
}

/// The parts that most ops lack.
#[derive(Clone, Copy, Default)]
pub(super) struct Links<'a> {
    pub region_body: u32,
    pub attributes: Option<Attr>,
    pub regions: &'a [u32],
    pub successors: &'a [u32],
}

// Another thread may be renumbering, so a copy takes no keys, and its blocks start unordered.
impl Clone for OpData {
    fn clone(&self) -> Self {
        OpData {
            order: AtomicU32::new(0),
            ..*self
        }
    }
}

impl OpData {
    #[inline]
    pub fn is_live(&self) -> bool {
        self.block != ERASED
    }

    pub fn mark_erased(&mut self) {
        self.block = ERASED;
    }

    /// Where its links are, if it has ever had regions, successors or undeclared attributes.
    #[inline]
    pub fn links(&self) -> Option<usize> {
        (self.extra >= HAS_LINKS).then_some((self.extra & !HAS_LINKS) as usize)
    }

    #[inline]
    fn set_layout(
        &mut self,
        Layout {
            kind,
            operands,
            results,
        }: Layout,
        links: &mut Vec<u32>,
    ) {
        self.first_operand = operands.start;
        if kind.0 < OVERSIZED.into() && (operands.len | results.len) <= u8::MAX.into() {
            (self.kind, self.first_result) = (kind.0 as u16, results.start);
            (self.operand_count, self.result_count) = (operands.len as u8, results.len as u8);
        } else {
            (self.kind, self.first_result) = (OVERSIZED, next_index(links));
            links.extend([kind.0, operands.len, results.start, results.len]);
        }
    }
}

impl Body {
    /// Appends an op that is in no block.
    #[inline]
    pub fn push_op(&mut self, layout: Layout, loc: Loc, properties: u32) {
        let mut data = OpData {
            kind: 0,
            operand_count: 0,
            result_count: 0,
            block: NONE,
            prev: NONE,
            next: NONE,
            order: AtomicU32::new(0),
            loc,
            first_operand: 0,
            first_result: 0,
            extra: properties,
        };
        data.set_layout(layout, &mut self.links);
        self.ops.push(data);
    }

    #[inline(always)]
    pub fn layout(&self, op: &OpData) -> Layout {
        let [kind, operands, first_result, results] = match op.kind {
            OVERSIZED => *self.oversized(op),
            kind => [
                kind.into(),
                op.operand_count.into(),
                op.first_result,
                op.result_count.into(),
            ],
        };
        Layout {
            kind: KindId(kind),
            operands: Span {
                start: op.first_operand,
                len: operands,
            },
            results: Span {
                start: first_result,
                len: results,
            },
        }
    }

    #[cold]
    fn oversized(&self, op: &OpData) -> &[u32; 4] {
        let words = self.links[op.first_result as usize..].first_chunk();
        words.expect("the layout was stored there")
    }

    pub fn set_operand_span(&mut self, op: u32, operands: Span) {
        let layout = Layout {
            operands,
            ..self.layout(self.op(op))
        };
        self.ops[op as usize].set_layout(layout, &mut self.links);
    }

    #[inline]
    pub fn first_property(&self, op: &OpData) -> usize {
        op.links()
            .map_or(op.extra, |at| self.links[at + PROPERTIES]) as usize
    }

    #[inline]
    pub fn links(&self, op: &OpData) -> Links<'_> {
        let Some(at) = op.links() else {
            return Links::default();
        };
        let (header, rest) = self.links[at..].split_at(HEADER);
        let (regions, rest) = rest.split_at(header[REGION_COUNT] as usize);
        Links {
            region_body: header[REGION_BODY],
            attributes: (header[ATTRIBUTES] != 0).then(|| Attr::from_raw(header[ATTRIBUTES])),
            regions,
            successors: &rest[..header[SUCCESSOR_COUNT] as usize],
        }
    }

    /// Gives an op that has no links its regions and successors, and no undeclared attributes.
    pub fn add_links(
        &mut self,
        op: u32,
        region_body: u32,
        regions: impl ExactSizeIterator<Item = u32>,
        successors: impl ExactSizeIterator<Item = u32>,
    ) {
        let at = HAS_LINKS | next_index(&self.links);
        let mut header = [0; HEADER];
        header[REGION_COUNT] = regions.len() as u32;
        header[SUCCESSOR_COUNT] = successors.len() as u32;
        header[REGION_BODY] = region_body;
        header[PROPERTIES] = std::mem::replace(&mut self.ops[op as usize].extra, at);
        self.links.extend(header);
        self.links.extend(regions);
        self.links.extend(successors);
    }

    pub fn set_attributes(&mut self, op: u32, attributes: Option<Attr>) {
        let at = self.op(op).links().expect("the op has links");
        self.links[at + ATTRIBUTES] = attributes.map_or(0, Attr::raw);
    }

    pub fn set_successor(&mut self, op: u32, index: usize, block: u32) {
        let at = self.op(op).links().expect("the op has successors");
        let slot = at + HEADER + self.links[at + REGION_COUNT] as usize + index;
        let old = std::mem::replace(&mut self.links[slot], block);
        self.remove_edge(op, old);
        self.add_edge(op, block);
    }
}
