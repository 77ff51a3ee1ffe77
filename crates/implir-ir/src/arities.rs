//! Which of an op's operands, results, regions or successors belong to which declared field.

use std::ops::Range;

use crate::{Arity, ValueField};

/// The arities of a list of fields, in short.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arities {
    /// Each field holds exactly one.
    Single,
    /// So does each of the `others`, and the field `at` holds the rest.
    OneVariable { at: usize, others: usize },
    /// Only [`field_range`] can tell.
    Mixed,
}

impl Arities {
    pub fn of(fields: &[ValueField], has_segment_sizes: bool) -> Self {
        let mut variable = (0..fields.len()).filter(|at| fields[*at].arity != Arity::One);
        match (variable.next(), variable.next()) {
            (None, _) => Arities::Single,
            (Some(at), None) if !has_segment_sizes => Arities::OneVariable {
                at,
                others: fields.len() - 1,
            },
            _ => Arities::Mixed,
        }
    }

    /// As [`field_range`], where that takes no loop.
    #[inline(always)]
    pub fn range(self, field: usize, total: usize) -> Option<Range<usize>> {
        let (start, len) = match self {
            Arities::Mixed => return None,
            Arities::OneVariable { at, others } if field == at => {
                (field, total.saturating_sub(others))
            }
            Arities::OneVariable { at, others } if field > at => {
                (field - 1 + total.saturating_sub(others), 1)
            }
            _ => (field, 1),
        };
        Some(start.min(total)..(start + len).min(total))
    }
}

/// Shares `total` entries among fields. Clamped, so that an op that does not verify can be read.
#[inline]
pub(crate) fn field_range(
    arities: impl ExactSizeIterator<Item = Arity> + Clone,
    sizes: Option<&[i32]>,
    total: usize,
    field: usize,
) -> Range<usize> {
    let (start, len) = if let Some(sizes) = sizes {
        let size = |size: &i32| usize::try_from(*size).unwrap_or(0);
        (
            sizes.iter().take(field).map(size).sum(),
            sizes.get(field).map_or(0, size),
        )
    } else {
        let variable = arities.clone().filter(|arity| *arity != Arity::One).count();
        match total
            .saturating_sub(arities.len() - variable)
            .checked_div(variable)
        {
            None => (field, 1),
            Some(each) => {
                let mut sizes = arities.map(|arity| if arity == Arity::One { 1 } else { each });
                (sizes.by_ref().take(field).sum(), sizes.next().unwrap_or(0))
            }
        }
    };
    start.min(total)..(start + len).min(total)
}
