//! How many blocks the traits of an op allow in a region.

use crate::trait_table::TraitTable;
use crate::traits::{MaxSizedRegion, MinSizedRegion, SingleBlock, SizedRegion};
use crate::{Param, Trait, TraitUse};

/// How many blocks a region may hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct BlockLimits {
    /// The least number.
    pub min: usize,
    /// The greatest number, if there is one.
    pub max: Option<usize>,
}

impl BlockLimits {
    /// Whether a region may hold this many blocks.
    pub fn allows(self, blocks: usize) -> bool {
        self.min <= blocks && self.max.is_none_or(|max| blocks <= max)
    }

    /// The limits that one trait sets, apart from those of the traits that it implies.
    pub(crate) fn of(used: TraitUse) -> Self {
        let size = used.params.first().and_then(Param::as_int);
        let size = size.map(|size| usize::try_from(size).unwrap_or(0));
        let (min, max) = match used.def {
            def if def == SingleBlock::DEF => (None, Some(1)),
            def if def == SizedRegion::DEF => (size, size),
            def if def == MinSizedRegion::DEF => (size, None),
            def if def == MaxSizedRegion::DEF => (None, size),
            _ => (None, None),
        };
        let min = min.unwrap_or(0);
        Self { min, max }
    }

    pub(crate) fn narrowed_by(self, table: &TraitTable) -> Self {
        table.uses().map(Self::of).fold(self, |a, b| Self {
            min: a.min.max(b.min),
            max: a.max.into_iter().chain(b.max).min(),
        })
    }
}
