//! Remembering ops, so that copies can be made after the originals have changed or gone.

use smallvec::SmallVec;

use super::edit::Header;
use super::{BlockId, Ir, Op, OpId, Position, RegionId, ValueId};
use crate::{Attr, KindId, Loc, Type};

/// An op without its operands, its successors and the contents of its regions.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Shell {
    kind: KindId,
    attributes: Option<Attr>,
    first_result: u32,
    first_property: u32,
    results: u32,
    operands: u32,
    regions: u32,
}

impl Shell {
    /// Which op it is.
    pub fn kind(&self) -> KindId {
        self.kind
    }
}

/// The result types and properties of some [`Shell`]s.
#[derive(Clone, Default, Debug)]
#[doc(hidden)]
pub struct Shells {
    types: Vec<Type>,
    properties: Vec<Option<Attr>>,
}

impl Shells {
    /// Remembers `op`.
    #[inline]
    pub fn add(&mut self, op: Op<'_>) -> Shell {
        let shell = Shell {
            kind: op.kind().id(),
            attributes: op.attribute_dictionary(),
            first_result: self.types.len() as u32,
            first_property: self.properties.len() as u32,
            results: op.results().len() as u32,
            operands: op.operands().len() as u32,
            regions: op.regions().len() as u32,
        };
        self.types.extend(op.results().types());
        self.properties.extend(op.properties().iter().copied());
        shell
    }

    /// Forgets every shell.
    pub fn clear(&mut self) {
        self.types.clear();
        self.properties.clear();
    }

    /// The types of the results of one of its shells.
    #[inline]
    pub fn results(&self, shell: &Shell) -> &[Type] {
        &self.types[shell.first_result as usize..][..shell.results as usize]
    }

    /// Makes an op of one of its shells, with empty regions. If the operands are not known yet,
    /// pass none and use [`Ir::set_operands`] before it is read.
    #[inline]
    pub fn create(
        &self,
        ir: &mut Ir,
        shell: &Shell,
        (at, loc): (Position, Loc),
        operands: &[ValueId],
        successors: &[BlockId],
    ) -> OpId {
        let slots = ir.context.kind(shell.kind).default_properties().len();
        let mut regions = SmallVec::<[RegionId; 2]>::new();
        if shell.regions > 0 {
            let body = ir.body_for_regions(shell.kind, at.body());
            regions.extend((0..shell.regions).map(|_| ir.new_region_in(body)));
        }
        let header = Header {
            kind: shell.kind,
            loc,
            operands,
            operand_count: shell.operands as usize,
            results: self.results(shell),
            properties: &self.properties[shell.first_property as usize..][..slots],
            attributes: shell.attributes,
            regions: &regions,
            successors,
        };
        let op = ir.allocate(at.body(), &header);
        ir.link(op, at);
        op
    }
}
