//! Decides conditions from linear integer facts.
//!
//! A condition is true if its negation contradicts the facts. [`translate`] and [`words`] turn both
//! into [`formula`]s over unbounded integers, [`premises`] keeps the facts indexed, and [`search`]
//! looks for a contradiction with the help of [`eliminate`]. Every step may forget something, and
//! none may invent anything, so running out of effort or of bits gives "unknown".

mod eliminate;
mod formula;
mod premises;
mod products;
mod search;
mod translate;
mod words;

use std::fmt;

use implir_ir::traits::Term;

use crate::facts::Facts;
use crate::indexing::IndexWidth;
use formula::Formula;
use premises::Premises;
use search::Workspace;
use translate::Translator;

/// Answers whether a condition holds wherever some [`Facts`] do.
///
/// Arithmetic wraps, signed and unsigned comparisons differ, and each answer takes a bounded number
/// of steps. Keep one prover for a whole walk: it digests each fact and each value once.
///
/// ```
/// use implir_analysis::facts::{Facts, Prover};
/// use implir_ir::prelude::*;
///
/// let text = "%0 = unrealized_conversion_cast to i8";
/// let ir = Ir::parse(&Context::default(), "input.mlir", text)?;
/// let x = Term::from(ir.module().region(0).ops().next().unwrap().result(0));
/// let number = |number| Term::constant(Type::I8, number);
/// let is_positive = |term| number(0).less(Reading::Signed, term);
/// let sum_is_positive = is_positive(x.clone() + number(100));
///
/// let (mut facts, mut prover) = (Facts::default(), Prover::new(None));
/// facts.add(Fact::Predicate(is_positive(x.clone())));
/// assert_eq!(prover.decide(&facts, &sum_is_positive), None); // The sum may wrap.
/// facts.add(Fact::Predicate(x.less(Reading::Unsigned, number(28))));
/// assert_eq!(prover.decide(&facts, &sum_is_positive), Some(true));
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct Prover<'a> {
    targets: Vec<Target<'a>>,
}

/// The prover's state for one width of `index`.
struct Target<'a> {
    translator: Translator,
    premises: Premises,
    /// For each fact that is assumed, the facts up to it and the mark ahead of its premises.
    assumed: Vec<(Facts<'a>, usize)>,
    workspace: Workspace,
}

impl<'a> Prover<'a> {
    /// A prover for one width of `index`, or with `None` for what holds at every width.
    pub fn new(index_width: Option<IndexWidth>) -> Self {
        let widths = IndexWidth::ALL
            .into_iter()
            .filter(|width| index_width.is_none_or(|only| only == *width));
        let targets = widths.map(|width| Target {
            translator: Translator::new(width),
            premises: Premises::default(),
            assumed: Vec::new(),
            workspace: Workspace::default(),
        });
        Prover {
            targets: targets.collect(),
        }
    }

    /// Whether `condition` is true or false wherever `facts` hold, or `None` if that is unknown.
    /// Facts that contradict each other hold nowhere, and then any answer may come.
    pub fn decide(&mut self, facts: &Facts<'a>, condition: &Term<'a>) -> Option<bool> {
        // Trying "false" last leaves trial values that meet the condition, which is often the next fact.
        let mut goals = [None; IndexWidth::ALL.len()];
        [true, false]
            .into_iter()
            .find(|truth| self.shows(facts, condition, *truth, &mut goals))
    }

    /// Whether `condition` is known to be true wherever `facts` hold. This costs less than
    /// [`Prover::decide`].
    pub fn proves(&mut self, facts: &Facts<'a>, condition: &Term<'a>) -> bool {
        self.shows(facts, condition, true, &mut [None; IndexWidth::ALL.len()])
    }

    /// How many steps all answers so far have taken.
    pub fn steps(&self) -> u64 {
        self.targets
            .iter()
            .map(|target| target.workspace.steps)
            .sum()
    }

    fn shows(
        &mut self,
        facts: &Facts<'a>,
        condition: &Term<'a>,
        truth: bool,
        goals: &mut [Option<Formula>],
    ) -> bool {
        for (target, goal) in self.targets.iter_mut().zip(goals) {
            if goal.is_none() {
                target.move_to(facts);
                *goal = target.translator.condition(condition, &target.premises);
            }
            let Some(goal) = *goal else { return false };
            let opposite = if truth { !goal } else { goal };
            if !target
                .workspace
                .refutes(&target.translator.formulas, &target.premises, opposite)
            {
                return false;
            } else if !target.translator.has_seen_index {
                break;
            }
        }
        true
    }
}

impl<'a> Target<'a> {
    /// Forgets the facts that `facts` lacks and assumes those that it adds.
    fn move_to(&mut self, facts: &Facts<'a>) {
        let is_assumed = |prefix: &Facts<'a>| {
            self.assumed
                .get(prefix.len() - 1)
                .is_some_and(|(assumed, _)| assumed.is_same(prefix))
        };
        let added: Vec<&Facts<'a>> = facts
            .prefixes()
            .take_while(|prefix| !is_assumed(prefix))
            .collect();
        let kept = facts.len() - added.len();
        if let Some((_, mark)) = self.assumed.get(kept) {
            self.premises.rewind(*mark);
            self.assumed.truncate(kept);
        }
        for prefix in added.into_iter().rev() {
            self.assumed.push((prefix.clone(), self.premises.mark()));
            if let Some(formula) = prefix
                .iter()
                .next()
                .and_then(|fact| self.translator.fact(fact, &self.premises))
            {
                self.premises.assume(&self.translator.formulas, formula);
            }
        }
    }
}

impl fmt::Debug for Prover<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prover")
            .field("steps", &self.steps())
            .finish_non_exhaustive()
    }
}
