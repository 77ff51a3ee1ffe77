//! Which ops may remain after a conversion.

use std::sync::Arc;

use implir_ir::TraitDef;
use implir_ir::prelude::*;

use super::TypeConverter;

type Condition = Arc<dyn Fn(Op<'_>, &TypeConverter) -> bool + Send + Sync>;

/// Whether some ops may remain.
#[derive(Clone)]
#[non_exhaustive]
pub enum Legality {
    /// They may.
    Legal,
    /// They must be converted.
    Illegal,
    /// Those may remain that meet a condition. See [`Legality::when`].
    When(Condition),
}

impl Legality {
    /// Legal where `condition` holds, and illegal elsewhere.
    pub fn when(condition: impl Fn(Op<'_>) -> bool + Send + Sync + 'static) -> Self {
        Legality::When(Arc::new(move |op, _| condition(op)))
    }

    /// Legal once the type converter would leave all operands, results and block arguments alone.
    pub fn when_types_are_legal() -> Self {
        Legality::When(Arc::new(|op, types| types.accepts(op)))
    }
}

/// Marks ops, traits and dialects as legal or illegal.
///
/// A mark on an op outranks one on a trait, which outranks one on a dialect. Among equals the last
/// one counts.
#[derive(Clone, Default)]
pub struct Target {
    rules: Vec<Rule>,
}

#[derive(Clone)]
pub(super) struct Rule {
    subject: Subject,
    pub legality: Legality,
}

#[derive(Clone, Copy)]
enum Subject {
    Others,
    Dialect(&'static str),
    Trait(&'static TraitDef),
    Op(&'static str),
}

impl Target {
    /// Marks one op.
    #[must_use]
    pub fn op<O: TypedOp<'static>>(self, legality: Legality) -> Self {
        self.mark(Subject::Op(O::NAME), legality)
    }

    /// Marks the ops that have a trait, by name or by implication.
    #[must_use]
    pub fn with_trait<T: Trait>(self, legality: Legality) -> Self {
        self.mark(Subject::Trait(T::DEF), legality)
    }

    /// Marks the ops of a dialect, registered or not.
    #[must_use]
    pub fn dialect(self, name: &'static str, legality: Legality) -> Self {
        self.mark(Subject::Dialect(name), legality)
    }

    /// Marks the ops that nothing else covers.
    #[must_use]
    pub fn others(self, legality: Legality) -> Self {
        self.mark(Subject::Others, legality)
    }

    fn mark(mut self, subject: Subject, legality: Legality) -> Self {
        self.rules.push(Rule { subject, legality });
        self
    }

    /// The dialects that have a mark.
    pub(super) fn dialects(&self) -> impl Iterator<Item = &'static str> {
        self.rules.iter().filter_map(|rule| match rule.subject {
            Subject::Dialect(name) => Some(name),
            _ => None,
        })
    }

    /// The rule that counts for a kind of `dialect`, or with `None` for its unregistered ops.
    pub(super) fn rule_for(&self, dialect: &str, kind: Option<&OpKind>) -> Option<Rule> {
        let rank = |rule: &Rule| match rule.subject {
            Subject::Others => Some(0),
            Subject::Dialect(name) => (dialect == name).then_some(1),
            Subject::Trait(def) => kind?.has_trait_def(def).then_some(2),
            Subject::Op(name) => (kind?.name() == name).then_some(3),
        };
        let ranked = self
            .rules
            .iter()
            .filter_map(|rule| Some((rank(rule)?, rule)));
        ranked
            .max_by_key(|(rank, _)| *rank)
            .map(|(_, rule)| rule.clone())
    }
}

impl Rule {
    pub fn admits(&self, op: Op<'_>, types: &TypeConverter) -> bool {
        match &self.legality {
            Legality::Legal => true,
            Legality::Illegal => false,
            Legality::When(condition) => condition(op, types),
        }
    }

    /// Why it does not admit an op.
    pub fn objection(&self) -> String {
        let subject = match self.subject {
            Subject::Others => "ops that it does not name".to_owned(),
            Subject::Dialect(name) => format!("the dialect '{name}'"),
            Subject::Trait(def) => format!("ops with the trait {}", def.name),
            Subject::Op(name) => format!("'{name}'"),
        };
        match self.legality {
            Legality::When(_) => format!("it fails the target's condition for {subject}"),
            _ => format!("the target marks {subject} as illegal"),
        }
    }
}

impl std::fmt::Debug for Legality {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Legality::Legal => "Legal",
            Legality::Illegal => "Illegal",
            Legality::When(_) => "When(..)",
        })
    }
}
