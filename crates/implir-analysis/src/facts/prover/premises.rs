//! The formulas that are assumed at one place, indexed so that a query need not read them all.

use implir_ir::HashSet;
use implir_ir::linear::Interval;
use smallvec::SmallVec;

use super::formula::{Form, Formula, Formulas, Sum, Variable};

/// How many parts of one conjunction are assumed one by one.
const MAX_PARTS: usize = 1024;

/// A premise is found from its own variables, and from those that define them up to this many.
const MAX_REACH: usize = 16;

/// How many of the latest and of the earliest premises about one variable a query reads. The
/// earliest tend to be its range.
const LATEST: usize = 16;
const EARLIEST: usize = 8;

/// How many premises an estimate follows in a row, and how many in all.
const ESTIMATE_DEPTH: u32 = 3;
const ESTIMATE_STEPS: u32 = 64;

#[derive(Clone, Copy)]
enum Premise {
    /// Whatever bounds the form has when it is read.
    Bounds(Form),
    Either(Formula),
}

enum Undo {
    Bounds(Form, Interval),
    Compound(Formula),
    Mention(Variable),
}

/// A stack of assumptions. Of all bounds on one form, it keeps the tightest.
#[derive(Default)]
pub(super) struct Premises {
    bounds: Vec<Interval>,
    compounds: HashSet<Formula>,
    mentions: Vec<Vec<Premise>>,
    trail: Vec<Undo>,
}

impl Premises {
    /// A place to [`rewind`](Self::rewind) to.
    pub fn mark(&self) -> usize {
        self.trail.len()
    }

    pub fn rewind(&mut self, mark: usize) {
        for undo in self.trail.drain(mark..).rev() {
            match undo {
                Undo::Bounds(form, bounds) => self.bounds[form.0] = bounds,
                Undo::Compound(formula) => drop(self.compounds.remove(&formula)),
                Undo::Mention(variable) => drop(self.mentions[variable.0].pop()),
            }
        }
    }

    /// Assumes a formula. A part that is plainly false is left out, which keeps every range
    /// non-empty: it can only stand in code that never runs.
    pub fn assume(&mut self, formulas: &Formulas, formula: Formula) {
        let mut pending: SmallVec<[Formula; 4]> = SmallVec::from_elem(formula, 1);
        for _ in 0..MAX_PARTS {
            let Some(part) = pending.pop() else { return };
            if self.truth(formulas, part).is_some() {
                continue;
            }
            match part {
                Formula::Known(_) => {}
                Formula::AtLeast(form, low) => self.tighten(
                    formulas,
                    form,
                    Interval {
                        low,
                        ..Interval::ALL
                    },
                ),
                Formula::Below(form, bound) => {
                    self.tighten(
                        formulas,
                        form,
                        Interval {
                            high: bound - 1,
                            ..Interval::ALL
                        },
                    );
                }
                Formula::Both(pair) => {
                    self.remember(part);
                    pending.extend(formulas.parts(pair));
                }
                Formula::NotBoth(pair) => {
                    self.remember(part);
                    match self.only_way(formulas, formulas.parts(pair).map(|side| !side)) {
                        Some(side) => pending.push(side),
                        None if formulas.is_light(part) => {
                            self.index(formulas, part, Premise::Either(part))
                        }
                        None => {}
                    }
                }
            }
        }
    }

    fn remember(&mut self, compound: Formula) {
        self.compounds.insert(compound);
        self.trail.push(Undo::Compound(compound));
    }

    fn tighten(&mut self, formulas: &Formulas, form: Form, bounds: Interval) {
        let before = self.bounds(form);
        if self.bounds.len() <= form.0 {
            self.bounds.resize(form.0 + 1, Interval::ALL);
        }
        self.bounds[form.0] = before.intersection(bounds);
        self.trail.push(Undo::Bounds(form, before));
        if before == Interval::ALL {
            self.index(formulas, Formula::AtLeast(form, 0), Premise::Bounds(form));
        }
    }

    fn index(&mut self, formulas: &Formulas, formula: Formula, premise: Premise) {
        let mut reached: SmallVec<[Variable; MAX_REACH]> = SmallVec::new();
        let (mut next, mut followed) = (formula, 0);
        loop {
            formulas.for_each_variable(next, &mut |variable| {
                if !reached.contains(&variable) {
                    reached.push(variable);
                }
            });
            let Some(variable) = reached.get(followed).filter(|_| reached.len() < MAX_REACH) else {
                break;
            };
            (next, followed) = (formulas.variables[variable.0].definition, followed + 1);
        }
        self.mentions
            .resize_with(formulas.variables.len(), Vec::new);
        for variable in reached {
            // A variable's own bounds are its range, which every query knows.
            if !matches!(premise, Premise::Bounds(form) if form == formulas.variables[variable.0].form)
            {
                self.mentions[variable.0].push(premise);
                self.trail.push(Undo::Mention(variable));
            }
        }
    }

    fn bounds(&self, form: Form) -> Interval {
        self.bounds.get(form.0).copied().unwrap_or(Interval::ALL)
    }

    pub fn range(&self, formulas: &Formulas, variable: Variable) -> Interval {
        let data = &formulas.variables[variable.0];
        data.range.intersection(self.bounds(data.form))
    }

    /// Bounds on a sum, from a few of the premises that tie its variables to others.
    pub fn estimate(&self, formulas: &Formulas, sum: &Sum) -> Interval {
        let mut steps = ESTIMATE_STEPS;
        self.estimate_within(formulas, sum, ESTIMATE_DEPTH, &mut steps)
    }

    fn estimate_within(
        &self,
        formulas: &Formulas,
        sum: &Sum,
        depth: u32,
        steps: &mut u32,
    ) -> Interval {
        let bounds = sum.interval(|variable| {
            let mut range = self.range(formulas, variable);
            for premise in self.chosen(variable).filter(|_| depth > 0) {
                let Premise::Bounds(form) = *premise else {
                    continue;
                };
                let Some(left) = steps.checked_sub(1) else {
                    break;
                };
                *steps = left;
                let (sum, stated) = (formulas.sum(form), self.bounds(form));
                let sign = sum.coefficient(variable);
                let rest = sum.combine(1, &Sum::variable(variable), -sign);
                let Some(rest) = rest.filter(|_| sign.abs() == 1) else {
                    continue;
                };
                let rest = self.estimate_within(formulas, &rest, depth - 1, steps);
                let ends = [
                    stated.low.saturating_sub(rest.high),
                    stated.high.saturating_sub(rest.low),
                ];
                let [low, high] = ends.map(|end| end.saturating_mul(sign));
                range = range.intersection(Interval {
                    low: low.min(high),
                    high: low.max(high),
                });
            }
            range
        });
        bounds.unwrap_or(Interval::ALL)
    }

    /// Whether a formula holds, if ranges and the premises themselves show that.
    pub fn truth(&self, formulas: &Formulas, formula: Formula) -> Option<bool> {
        match formula {
            Formula::Known(truth) => Some(truth),
            Formula::AtLeast(form, bound) => {
                let range = formulas
                    .sum(form)
                    .interval(|variable| self.range(formulas, variable));
                let range = range
                    .unwrap_or(Interval::ALL)
                    .intersection(self.bounds(form));
                (range.low >= bound || range.high < bound).then_some(range.low >= bound)
            }
            Formula::Both(_) if self.compounds.contains(&formula) => Some(true),
            Formula::Both(_) if self.compounds.contains(&!formula) => Some(false),
            Formula::Both(_) if !formulas.is_light(formula) => None,
            Formula::Both(pair) => {
                match formulas.parts(pair).map(|part| self.truth(formulas, part)) {
                    [Some(true), Some(true)] => Some(true),
                    [Some(false), _] | [_, Some(false)] => Some(false),
                    _ => None,
                }
            }
            Formula::Below(..) | Formula::NotBoth(_) => {
                self.truth(formulas, !formula).map(|truth| !truth)
            }
        }
    }

    /// Of two formulas of which one holds, the one that must, if the other plainly does not.
    pub fn only_way(&self, formulas: &Formulas, [a, b]: [Formula; 2]) -> Option<Formula> {
        let other_fails =
            |(_, other): &(Formula, Formula)| self.truth(formulas, *other) == Some(false);
        [(a, b), (b, a)]
            .into_iter()
            .find(other_fails)
            .map(|(side, _)| side)
    }

    fn chosen(&self, variable: Variable) -> impl Iterator<Item = &Premise> {
        let all = self.mentions.get(variable.0).map_or(&[][..], Vec::as_slice);
        let (older, latest) = all.split_at(all.len().saturating_sub(LATEST));
        latest.iter().rev().chain(older.iter().take(EARLIEST))
    }

    /// A bounded number of the premises that bear on a variable.
    pub fn about(&self, variable: Variable) -> impl Iterator<Item = Formula> {
        let stated = self.chosen(variable).flat_map(|premise| match *premise {
            Premise::Either(formula) => [Some(formula), None],
            Premise::Bounds(form) => {
                let Interval { low, high } = self.bounds(form);
                let lower = (low > i128::MIN).then_some(Formula::AtLeast(form, low));
                [
                    lower,
                    high.checked_add(1).map(|bound| Formula::Below(form, bound)),
                ]
            }
        });
        stated.flatten()
    }
}
