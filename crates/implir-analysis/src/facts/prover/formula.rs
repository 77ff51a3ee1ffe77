//! Formulas over unbounded integers: linear bounds, joined by `and` and `not`.
//!
//! Nothing here depends on the facts in scope. A variable is either free within its range, or has a
//! definition that can be met whatever the earlier variables are, so a definition is always safe to
//! assume.

use std::ops::Not;

use implir_ir::HashMap;
use implir_ir::linear::{Interval, Linear};

/// A formula with more parts than this is only ever recognised as a whole.
const MAX_WEIGHT: u32 = 256;

pub(super) type Sum = Linear<Variable>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(super) struct Variable(pub usize);

/// A sum with no constant and no common factor, whose first coefficient is positive.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(super) struct Form(pub usize);

/// Two formulas that both hold.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(super) struct Pair(usize);

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Debug)]
pub(super) enum Formula {
    Known(bool),
    AtLeast(Form, i128),
    Below(Form, i128),
    Both(Pair),
    NotBoth(Pair),
}

impl Not for Formula {
    type Output = Formula;

    fn not(self) -> Formula {
        match self {
            Formula::Known(truth) => Formula::Known(!truth),
            Formula::AtLeast(form, bound) => Formula::Below(form, bound),
            Formula::Below(form, bound) => Formula::AtLeast(form, bound),
            Formula::Both(pair) => Formula::NotBoth(pair),
            Formula::NotBoth(pair) => Formula::Both(pair),
        }
    }
}

pub(super) struct VariableData {
    pub range: Interval,
    pub definition: Formula,
    /// The form that is this variable alone.
    pub form: Form,
}

/// Holds each distinct variable, form and pair once.
#[derive(Default)]
pub(super) struct Formulas {
    pub variables: Vec<VariableData>,
    forms: Vec<Sum>,
    form_of: HashMap<Sum, Form>,
    pairs: Vec<([Formula; 2], u32)>,
    pair_of: HashMap<[Formula; 2], Pair>,
    quotients: HashMap<(Sum, i128), Variable>,
    choices: HashMap<(Formula, Sum, Sum), Variable>,
}

impl Formulas {
    pub fn sum(&self, form: Form) -> &Sum {
        &self.forms[form.0]
    }

    pub fn parts(&self, pair: Pair) -> [Formula; 2] {
        self.pairs[pair.0].0
    }

    /// Whether the formula is small enough to be walked.
    pub fn is_light(&self, formula: Formula) -> bool {
        self.weight(formula) <= MAX_WEIGHT
    }

    fn weight(&self, formula: Formula) -> u32 {
        match formula {
            Formula::Both(pair) | Formula::NotBoth(pair) => self.pairs[pair.0].1,
            _ => 1,
        }
    }

    /// Calls `visit` with each variable of a light formula, perhaps repeatedly.
    pub fn for_each_variable(&self, formula: Formula, visit: &mut impl FnMut(Variable)) {
        match formula {
            Formula::Known(_) => {}
            Formula::AtLeast(form, _) | Formula::Below(form, _) => {
                self.sum(form).terms().iter().for_each(|term| visit(term.0));
            }
            Formula::Both(pair) | Formula::NotBoth(pair) => {
                self.parts(pair)
                    .into_iter()
                    .for_each(|part| self.for_each_variable(part, visit));
            }
        }
    }

    pub fn interval(&self, sum: &Sum) -> Option<Interval> {
        sum.interval(|variable| self.variables[variable.0].range)
    }

    /// A new variable that may be any number in `range`.
    pub fn free(&mut self, range: Interval) -> Variable {
        let (variable, form) = (Variable(self.variables.len()), Form(self.forms.len()));
        self.forms.push(Sum::variable(variable));
        self.variables.push(VariableData {
            range,
            definition: Formula::Known(true),
            form,
        });
        variable
    }

    /// A new variable that meets `definition`. Some number in `range` must always do so.
    pub fn defined(
        &mut self,
        range: Interval,
        definition: impl FnOnce(&mut Self, &Sum) -> Option<Formula>,
    ) -> Option<Variable> {
        let variable = self.free(range);
        let definition = definition(self, &Sum::variable(variable))?;
        if self.is_light(definition) {
            self.variables[variable.0].definition = definition;
        }
        Some(variable)
    }

    /// `sum >= 0`.
    pub fn non_negative(&mut self, sum: Sum) -> Option<Formula> {
        let range = self.interval(&sum)?;
        if range.low >= 0 || range.high < 0 {
            return Some(Formula::Known(range.low >= 0));
        } else if sum.terms()[0].1 < 0 {
            return Some(!self.non_negative(sum.times(-1)?.offset(-1)?)?);
        }
        let mut sum = sum.tightened();
        let bound = std::mem::take(&mut sum.constant).checked_neg()?;
        let form = match *sum.terms() {
            [(variable, _)] => self.variables[variable.0].form,
            _ => *self.form_of.entry(sum).or_insert_with_key(|sum| {
                self.forms.push(sum.clone());
                Form(self.forms.len() - 1)
            }),
        };
        Some(Formula::AtLeast(form, bound))
    }

    pub fn at_most(&mut self, a: &Sum, b: &Sum) -> Option<Formula> {
        self.non_negative(b.minus(a)?)
    }

    pub fn equal(&mut self, a: &Sum, b: &Sum) -> Option<Formula> {
        let (below, above) = (self.at_most(a, b)?, self.at_most(b, a)?);
        Some(self.and(below, above))
    }

    pub fn and(&mut self, a: Formula, b: Formula) -> Formula {
        match [a.min(b), a.max(b)] {
            [Formula::Known(true), other] => other,
            [Formula::Known(false), _] => Formula::Known(false),
            _ if a == b => a,
            _ if a == !b => Formula::Known(false),
            parts => {
                let weight = self.weight(a).saturating_add(self.weight(b));
                Formula::Both(*self.pair_of.entry(parts).or_insert_with(|| {
                    self.pairs.push((parts, weight));
                    Pair(self.pairs.len() - 1)
                }))
            }
        }
    }

    pub fn or(&mut self, a: Formula, b: Formula) -> Formula {
        !self.and(!a, !b)
    }

    /// `yes` where `condition` holds, and `no` elsewhere.
    pub fn branch(&mut self, condition: Formula, yes: Formula, no: Formula) -> Formula {
        let (yes, no) = (self.or(!condition, yes), self.or(condition, no));
        self.and(yes, no)
    }

    /// As [`Formulas::branch`] for two sums, of which the chosen one is known to be `within`.
    pub fn choose(
        &mut self,
        condition: Formula,
        yes: Sum,
        no: Sum,
        within: Interval,
    ) -> Option<Sum> {
        if let Formula::Known(truth) = condition {
            return Some(if truth { yes } else { no });
        }
        let key = (condition, yes, no);
        if let Some(known) = self.choices.get(&key) {
            return Some(Sum::variable(*known));
        }
        let range = self
            .interval(&key.1)?
            .hull(self.interval(&key.2)?)
            .intersection(within);
        let chosen = self.defined(range, |formulas, chosen| {
            let (yes, no) = (
                formulas.equal(chosen, &key.1)?,
                formulas.equal(chosen, &key.2)?,
            );
            Some(formulas.branch(condition, yes, no))
        })?;
        self.choices.insert(key, chosen);
        Some(Sum::variable(chosen))
    }

    /// `sum / divisor`, rounded down. The divisor is not zero.
    pub fn quotient(&mut self, sum: &Sum, divisor: i128) -> Option<Sum> {
        if divisor < 0 {
            return self.quotient(&sum.times(-1)?, -divisor);
        }
        // Taking out whole multiples lets sums that differ only by them share a variable.
        let mut whole = sum.map(|number| {
            if number % divisor == 0 {
                number / divisor
            } else {
                0
            }
        });
        whole.constant = sum.constant.div_euclid(divisor);
        let key = (sum.combine(1, &whole, -divisor)?, divisor);
        let Interval { low, high } = self.interval(&key.0)?;
        let range = Interval {
            low: low.div_euclid(divisor),
            high: high.div_euclid(divisor),
        };
        if range.low == range.high {
            return whole.offset(range.low);
        } else if let Some(known) = self.quotients.get(&key) {
            return whole.plus(&Sum::variable(*known));
        }
        let quotient = self.defined(range, |formulas, quotient| {
            let remainder = key.0.combine(1, quotient, -divisor)?;
            let small = formulas.at_most(&remainder, &Sum::constant(divisor - 1))?;
            let non_negative = formulas.non_negative(remainder)?;
            Some(formulas.and(non_negative, small))
        })?;
        self.quotients.insert(key, quotient);
        whole.plus(&Sum::variable(quotient))
    }

    /// What [`Formulas::quotient`] leaves over.
    pub fn remainder(&mut self, sum: &Sum, divisor: i128) -> Option<Sum> {
        sum.combine(1, &self.quotient(sum, divisor)?, -divisor)
    }
}
