//! What a trait demands of the shape of its op.

use crate::{Arity, Op, OpDef, Result};

/// A part of an op that can be counted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The operands.
    Operands,
    /// The results.
    Results,
    /// The regions.
    Regions,
    /// The successors.
    Successors,
}

/// One demand of a trait's `shape` clause.
///
/// The macros reject an op that cannot meet it. The verifier checks an op that only might.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShapeRule {
    /// The op has an attribute of this name.
    Attribute(&'static str),
    /// The op has this many of a part.
    Count {
        /// What is counted.
        part: Part,
        /// The least number.
        min: usize,
        /// The greatest number, if there is one.
        max: Option<usize>,
    },
}

impl ShapeRule {
    /// Whether every op that matches the declared fields meets the rule.
    pub(crate) fn is_guaranteed_by(self, def: &OpDef) -> bool {
        match self {
            Self::Attribute(name) => def.attributes.iter().any(|field| field.name == name),
            Self::Count { part, min, max } => {
                let (least, most) = match part {
                    Part::Operands => count_range(def.operands.iter().map(|field| field.arity)),
                    Part::Results => count_range(def.results.iter().map(|field| field.arity)),
                    Part::Regions => count_range(def.regions.iter().map(|field| field.arity)),
                    Part::Successors => count_range(def.successors.iter().map(|field| field.arity)),
                };
                min <= least && most <= max.unwrap_or(usize::MAX)
            }
        }
    }

    pub(crate) fn verify(self, op: Op<'_>, owner: &str) -> Result {
        let demand = match self {
            Self::Attribute(name) if op.attr(name).is_some() => return Ok(()),
            Self::Attribute(name) => format!("requires attribute '{name}'"),
            Self::Count { part, min, max } => {
                let (count, noun) = match part {
                    Part::Operands => (op.operands().len(), "operands"),
                    Part::Results => (op.results().len(), "results"),
                    Part::Regions => (op.regions().len(), "regions"),
                    Part::Successors => (op.successors().len(), "successors"),
                };
                let expected = match max {
                    _ if (min..=max.unwrap_or(usize::MAX)).contains(&count) => return Ok(()),
                    None => format!("{min} or more"),
                    Some(max) if max == min => min.to_string(),
                    Some(max) => format!("{min} to {max}"),
                };
                format!("expected {expected} {noun}, but found {count}")
            }
        };
        Err(op.error(demand).note(format!("the op is {owner}")))
    }
}

fn count_range(arities: impl Iterator<Item = Arity>) -> (usize, usize) {
    arities.fold((0, 0), |(least, most), arity| match arity {
        Arity::One => (least + 1, most.saturating_add(1)),
        Arity::Optional => (least, most.saturating_add(1)),
        Arity::Variadic => (least, usize::MAX),
    })
}
