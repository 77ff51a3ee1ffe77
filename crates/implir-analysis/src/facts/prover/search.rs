//! Looks for numbers that meet a formula and the premises, to refute the formula if there are none.
//!
//! The search keeps a trial value for every variable, and gives the solver only the inequalities
//! that those values break. The values carry over from query to query, so they meet most premises
//! from the start, and a query pays for the few that matter to it.

use implir_ir::HashSet;
use implir_ir::linear::Interval;

use super::eliminate::{Cases, Fuel, Halt, Row, System};
use super::formula::{Form, Formula, Formulas, Variable};
use super::premises::Premises;

/// How many premises and definitions one query considers, nearest first.
const MAX_RELEVANT: usize = 160;

/// How many steps one search may take.
const MAX_STEPS: usize = 50_000;

/// How many steps a search may take on average, and how far all of them together may run over that.
const AVERAGE_STEPS: usize = 1000;
const MAX_OVERDRAFT: usize = 1_000_000;

/// The widest range that is split in two to find or rule out an integer solution.
const MAX_HALVED: i128 = 256;

/// What searches keep from one to the next.
#[derive(Default)]
pub(super) struct Workspace {
    values: Vec<i128>,
    /// For each variable, the last search that reached it.
    reached_in: Vec<u64>,
    searches: u64,
    queue: Vec<Variable>,
    relevant: Vec<Formula>,
    is_relevant: HashSet<Formula>,
    /// The goal, then the side that is being tried of each case split.
    chosen: Vec<(Formula, Cases)>,
    /// The bounds that the solver has been given.
    active: Vec<(Formula, Cases)>,
    system: System,
    overdraft: usize,
    /// The steps of all searches so far.
    pub steps: u64,
}

struct Search<'s> {
    formulas: &'s Formulas,
    premises: &'s Premises,
    work: &'s mut Workspace,
    fuel: Fuel,
    /// The first disjunction that the values were found to break.
    split: Option<([Formula; 2], Cases)>,
    /// Whether they break a bound that the solver was given.
    has_missed: bool,
}

impl Workspace {
    /// Whether `goal` is shown to contradict the premises.
    pub fn refutes(&mut self, formulas: &Formulas, premises: &Premises, goal: Formula) -> bool {
        self.steps += 1;
        if let Some(truth) = premises.truth(formulas, goal) {
            return !truth;
        } else if !formulas.is_light(goal) {
            return false;
        }
        self.gather(formulas, premises, goal);
        self.active.clear();
        self.chosen.clear();
        self.chosen.push((goal, 0));
        let allowed = MAX_STEPS.min(AVERAGE_STEPS + MAX_OVERDRAFT - self.overdraft);
        let mut search = Search {
            formulas,
            premises,
            work: self,
            fuel: Fuel(allowed),
            split: None,
            has_missed: false,
        };
        let outcome = search.run();
        let taken = allowed - search.fuel.0;
        self.overdraft = (self.overdraft + taken).saturating_sub(AVERAGE_STEPS);
        self.steps += taken as u64;
        matches!(outcome, Halt::Refuted(_))
    }

    /// Finds the definitions and premises that are connected to `goal`, breadth first.
    fn gather(&mut self, formulas: &Formulas, premises: &Premises, goal: Formula) {
        // Starting away from zero and from the ends leaves room for a long chain of bounds to
        // settle its newest variable without moving all the others.
        let unseen = formulas.variables[self.values.len()..].iter();
        self.values
            .extend(unseen.map(|variable| variable.range.high / 8));
        self.reached_in.resize(formulas.variables.len(), 0);
        self.searches += 1;
        self.queue.clear();
        self.relevant.clear();
        self.is_relevant.clear();
        self.reach(formulas, premises, goal);
        let mut next = 0;
        while let Some(&variable) = self
            .queue
            .get(next)
            .filter(|_| self.relevant.len() < MAX_RELEVANT)
        {
            next += 1;
            let definition = formulas.variables[variable.0].definition;
            for formula in std::iter::once(definition).chain(premises.about(variable)) {
                if formula != Formula::Known(true) && self.is_relevant.insert(formula) {
                    self.relevant.push(formula);
                    self.reach(formulas, premises, formula);
                }
            }
        }
    }

    fn reach(&mut self, formulas: &Formulas, premises: &Premises, formula: Formula) {
        formulas.for_each_variable(formula, &mut |variable| {
            if std::mem::replace(&mut self.reached_in[variable.0], self.searches) != self.searches {
                self.queue.push(variable);
                let value = &mut self.values[variable.0];
                *value = premises.range(formulas, variable).nearest(*value);
            }
        });
    }
}

impl Search<'_> {
    fn run(&mut self) -> Halt {
        loop {
            match self.activate_broken() {
                Err(halt) => return halt,
                Ok(true) => {}
                Ok(false) => {
                    let split = self.split.take().or_else(|| Some((self.halves()?, 0)));
                    return split.map_or(Halt::Open, |split| self.try_each(split));
                }
            }
            if let Err(halt) = self.solve() {
                return halt;
            }
        }
    }

    /// If the solver's values fell between the integers: the two halves of the narrowest range
    /// among its variables.
    fn halves(&self) -> Option<[Formula; 2]> {
        if !self.has_missed {
            return None;
        }
        let mut best: Option<(i128, i128, Form)> = None;
        for (bound, _) in &self.work.active {
            self.formulas.for_each_variable(*bound, &mut |variable| {
                let Interval { low, high } = self.range_in_this_case(variable);
                let size = high.saturating_sub(low);
                if (1..best.map_or(MAX_HALVED, |best| best.0)).contains(&size) {
                    best = Some((size, low, self.formulas.variables[variable.0].form));
                }
            });
        }
        let (size, low, form) = best?;
        let upper = Formula::AtLeast(form, low + size / 2 + 1);
        Some([upper, !upper])
    }

    fn range_in_this_case(&self, variable: Variable) -> Interval {
        let form = self.formulas.variables[variable.0].form;
        let mut range = self.premises.range(self.formulas, variable);
        for (side, _) in &self.work.chosen {
            match *side {
                Formula::AtLeast(of, low) if of == form => range.low = range.low.max(low),
                Formula::Below(of, bound) if of == form => range.high = range.high.min(bound - 1),
                _ => {}
            }
        }
        range
    }

    /// Activates bounds that the values break, at most doubling their number. Says if it found any.
    fn activate_broken(&mut self) -> Result<bool, Halt> {
        let before = self.work.active.len();
        (self.split, self.has_missed) = (None, false);
        for at in (0..self.work.chosen.len()).rev() {
            let (formula, cases) = self.work.chosen[at];
            self.enforce(formula, cases)?;
        }
        for at in 0..self.work.relevant.len() {
            if self.work.active.len() > 2 * before {
                break;
            }
            self.enforce(self.work.relevant[at], 0)?;
        }
        Ok(self.work.active.len() > before)
    }

    fn enforce(&mut self, formula: Formula, cases: Cases) -> Result<(), Halt> {
        if self.holds(formula)? {
            return Ok(());
        }
        let lists =
            |list: &[(Formula, Cases)], formula| list.iter().any(|entry| entry.0 == formula);
        match formula {
            Formula::Known(_) => return Err(Halt::Refuted(cases)),
            Formula::AtLeast(..) | Formula::Below(..) if lists(&self.work.active, formula) => {
                self.has_missed = true;
            }
            Formula::AtLeast(..) | Formula::Below(..) => self.work.active.push((formula, cases)),
            Formula::Both(pair) => {
                for part in self.formulas.parts(pair) {
                    self.enforce(part, cases)?;
                }
            }
            Formula::NotBoth(pair) => {
                let sides = self.formulas.parts(pair).map(|part| !part);
                if let Some(side) = self.premises.only_way(self.formulas, sides) {
                    self.enforce(side, cases)?;
                } else if !sides.iter().any(|side| lists(&self.work.chosen, *side)) {
                    self.split.get_or_insert((sides, cases));
                }
            }
        }
        Ok(())
    }

    /// Whether the trial values meet a formula.
    fn holds(&mut self, formula: Formula) -> Result<bool, Halt> {
        Ok(match formula {
            Formula::Known(truth) => truth,
            Formula::AtLeast(form, bound) => {
                self.fuel.burn(1)?;
                let value = self
                    .formulas
                    .sum(form)
                    .evaluate(|variable| self.work.values[variable.0]);
                value.ok_or(Halt::Open)? >= bound
            }
            Formula::Both(pair) => {
                let [a, b] = self.formulas.parts(pair);
                self.holds(a)? && self.holds(b)?
            }
            Formula::Below(..) | Formula::NotBoth(_) => !self.holds(!formula)?,
        })
    }

    fn solve(&mut self) -> Result<(), Halt> {
        let (formulas, premises) = (self.formulas, self.premises);
        let rows = self.work.active.iter().filter_map(|&(formula, cases)| {
            let sum = match formula {
                Formula::AtLeast(form, bound) => formulas.sum(form).clone().offset(-bound)?,
                Formula::Below(form, bound) => formulas.sum(form).times(-1)?.offset(bound - 1)?,
                _ => return None,
            };
            Some(Row { sum, cases })
        });
        let range = |variable| premises.range(formulas, variable);
        self.work
            .system
            .solve(rows, range, &mut self.work.values, &mut self.fuel)
    }

    /// Refutes both sides of a disjunction, or just one if that does not depend on the side.
    fn try_each(&mut self, (sides, cases): ([Formula; 2], Cases)) -> Halt {
        let Some(this_case) = Cases::checked_shl(1, self.work.chosen.len() as u32) else {
            return Halt::Open;
        };
        let (active, mut all) = (self.work.active.len(), 0);
        for side in sides {
            self.work.chosen.push((side, cases | this_case));
            // The solver must know a bound even if the values meet it, or halving gains nothing.
            let outcome = if matches!(side, Formula::AtLeast(..) | Formula::Below(..)) {
                self.work.active.push((side, cases | this_case));
                self.solve().err().unwrap_or_else(|| self.run())
            } else {
                self.run()
            };
            self.work.chosen.pop();
            self.work.active.truncate(active);
            match outcome {
                Halt::Refuted(used) if used & this_case != 0 => all |= used & !this_case,
                other => return other,
            }
        }
        Halt::Refuted(all)
    }
}
