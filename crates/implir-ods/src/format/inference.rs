//! Works out the types that are not written from those that are.

use super::{Buildable, Field, Format, FormatError, Select, Signature, Variable};
use crate::Arity;

/// How to find the types of one field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inference {
    /// The field's index among the operands followed by the results.
    pub field: usize,
    /// Where its types come from.
    pub rule: Rule,
}

/// Where the types of a field come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rule {
    /// Each has the one type that the field's constraint allows.
    Build,
    /// Each has the first type of the source.
    First(Source),
    /// They are the types of the source, one for one.
    Each(Source),
    /// The field's function maps the types of the source.
    Map(Source),
}

/// Something with types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    /// An index among the operands followed by the results.
    Value(usize),
    /// A typed attribute.
    Attribute(usize),
}

/// Finds every type that follows from the `known` ones, and marks it known.
///
/// `known` has an entry for each operand field followed by each result field.
pub fn plan_types(signature: &Signature, known: &mut [bool]) -> Vec<Inference> {
    let planner = Planner::new(signature);
    let mut plan = Vec::new();
    while let Some(next) = planner.next(known) {
        known[next.field] = true;
        plan.push(next);
    }
    plan
}

/// Adds the inferences that `format` needs, or names a type that cannot be known.
pub(super) fn complete(format: &mut Format, signature: &Signature) -> Result<(), FormatError> {
    let operands = signature.operands.len();
    let written = |variable: Variable| format.bound.iter().any(|bound| bound.overlaps(variable));
    let operand_types = (0..operands).map(|i| Variable::OperandTypes(Select::Field(i)));
    let results = (0..signature.results.len()).map(|i| Variable::ResultTypes(Select::Field(i)));
    let mut known: Vec<bool> = operand_types.chain(results).map(written).collect();
    let can_infer = signature.infers_results && !known[operands..].contains(&true);

    format.inferences = plan_types(signature, &mut known);
    if can_infer && known[operands..].contains(&false) {
        format.infers_results = true;
        known[operands..].fill(true);
    }
    let unknown = signature.values().zip(known).find(|(_, known)| !known);
    unknown.map_or(Ok(()), |(field, _)| {
        Err(FormatError::omission(super::unknown_type_message(
            field.name,
        )))
    })
}

struct Planner<'p> {
    signature: &'p Signature<'p>,
    values: Vec<&'p Field<'p>>,
    /// Every way to find a field from another, best first.
    candidates: Vec<Inference>,
}

impl<'p> Planner<'p> {
    fn new(signature: &'p Signature) -> Self {
        let mut planner = Self {
            signature,
            values: signature.values().collect(),
            candidates: Vec::new(),
        };
        for (field, value) in signature.values().enumerate() {
            let Some((from, mapped)) = value.derived else {
                continue;
            };
            match planner.source(from) {
                Some(source) if mapped => planner.offer(field, Rule::Map(source)),
                Some(source) => planner.equate(&[Source::Value(field), source], true),
                None => {}
            }
        }
        for names in &signature.matching_types {
            let sources: Vec<_> = names.iter().filter_map(|n| planner.source(n)).collect();
            planner.equate(&sources, true);
        }
        let alike = match (
            signature.same_operand_and_result_types,
            signature.same_operand_types,
        ) {
            (true, _) => planner.values.len(),
            (false, true) => signature.operands.len(),
            (false, false) => 0,
        };
        planner.equate(&Vec::from_iter((0..alike).map(Source::Value)), false);
        planner
    }

    fn source(&self, name: &str) -> Option<Source> {
        let value = self.values.iter().position(|field| field.name == name);
        let attribute = || (self.signature.attributes.iter()).position(|field| field.name == name);
        (value.map(Source::Value)).or_else(|| attribute().map(Source::Attribute))
    }

    fn arity(&self, source: Source) -> Arity {
        match source {
            Source::Value(index) => self.values[index].arity,
            Source::Attribute(index) => self.signature.attributes[index].arity,
        }
    }

    /// Lets each of `sources` be found from any other. Lists match `pairwise`, or are all one type.
    fn equate(&mut self, sources: &[Source], pairwise: bool) {
        let mut sources = sources.to_vec();
        // One that is always there is the safest to copy.
        sources.sort_by_key(|&source| self.arity(source) != Arity::One);
        for &target in &sources {
            let Source::Value(field) = target else {
                continue;
            };
            for &source in sources.iter().filter(|&&source| source != target) {
                let arity = self.arity(source);
                let rule = match pairwise && arity != Arity::One && arity == self.arity(target) {
                    true => Rule::Each(source),
                    false => Rule::First(source),
                };
                self.offer(field, rule);
            }
        }
    }

    fn offer(&mut self, field: usize, rule: Rule) {
        if matches!(rule, Rule::Each(_) | Rule::Map(_)) || self.has_known_count(field) {
            self.candidates.push(Inference { field, rule });
        }
    }

    /// Operands can be counted, but nothing says how many results a variadic field has.
    fn has_known_count(&self, field: usize) -> bool {
        field < self.signature.operands.len() || self.values[field].arity == Arity::One
    }

    fn next(&self, known: &[bool]) -> Option<Inference> {
        let is_ready = |candidate: &Inference| match candidate.rule {
            _ if known[candidate.field] => false,
            Rule::First(Source::Value(from))
            | Rule::Each(Source::Value(from))
            | Rule::Map(Source::Value(from)) => known[from],
            _ => true,
        };
        let build = |buildable, among: usize| {
            let field = (0..among).find(|&field| {
                !known[field]
                    && self.values[field].buildable == buildable
                    && self.has_known_count(field)
            })?;
            let rule = Rule::Build;
            Some(Inference { field, rule })
        };
        // A guess about a result is not needed if the op can infer it.
        let guessable = match self.signature.infers_results {
            true => self.signature.operands.len(),
            false => known.len(),
        };
        build(Buildable::Yes, known.len())
            .or_else(|| self.candidates.iter().copied().find(is_ready))
            .or_else(|| build(Buildable::Perhaps, guessable))
    }
}
