//! Whether two ops or blocks compute the same.

use std::hash::{Hash, Hasher};

use implir_ir::prelude::*;
use implir_ir::{HashMap, grow_stack};

pub(crate) fn hasher() -> foldhash::fast::FixedState {
    foldhash::fast::FixedState::default()
}

/// Hashes all of an op but its operands, successors and regions.
#[inline]
pub(crate) fn hash_header(op: Op<'_>, state: &mut impl Hasher) {
    op.kind().id().hash(state);
    op.properties()
        .iter()
        .chain([&op.attribute_dictionary()])
        .flatten()
        .for_each(|attr| attr.hash(state));
    op.results().types().for_each(|ty| ty.hash(state));
}

/// Compares, and pairs up the values that the two sides define on the way.
#[derive(Default)]
pub(crate) struct Matcher {
    pairs: HashMap<ValueId, ValueId>,
}

impl Matcher {
    /// Regions of several blocks never match.
    pub fn ops(&mut self, a: Op<'_>, b: Op<'_>) -> bool {
        a.kind().id() == b.kind().id()
            && a.properties() == b.properties()
            && a.attribute_dictionary() == b.attribute_dictionary()
            && self.operands(a, b)
            && a.results().types().eq(b.results().types())
            && a.successors().ids().eq(b.successors().ids())
            && a.regions().len() == b.regions().len()
            && a.regions().iter().zip(b.regions().iter()).all(|(a, b)| {
                match (a.entry(), b.entry()) {
                    (Some(first), Some(second)) => {
                        a.len() == 1 && b.len() == 1 && grow_stack(|| self.blocks(first, second))
                    }
                    (first, second) => first.is_none() && second.is_none(),
                }
            })
    }

    pub fn blocks(&mut self, a: Block<'_>, b: Block<'_>) -> bool {
        self.pairs
            .extend(a.arguments().ids().zip(b.arguments().ids()));
        a.arguments().types().eq(b.arguments().types())
            && a.ops().count() == b.ops().count()
            && a.ops().zip(b.ops()).all(|(a, b)| {
                self.pairs.extend(a.results().ids().zip(b.results().ids()));
                self.ops(a, b)
            })
    }

    fn operands(&self, a: Op<'_>, b: Op<'_>) -> bool {
        let ours = a
            .operands()
            .ids()
            .map(|value| self.pairs.get(&value).copied().unwrap_or(value));
        if !a.has_trait::<Commutative>() {
            return ours.eq(b.operands().ids());
        }
        let (mut ours, mut theirs): (ValueList, _) = (ours.collect(), b.operands().id_list());
        ours.sort_unstable();
        theirs.sort_unstable();
        ours == theirs
    }
}
