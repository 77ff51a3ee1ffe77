//! From terms and facts to formulas, looking through the ops that say what they compute.

use implir_ir::traits::{ComputesTerm, Fact, Operator, Reading, Term, TermStep};
use implir_ir::{HashMap, Type, Value, ValueId};
use smallvec::SmallVec;

use super::formula::{Formula, Formulas, Sum};
use super::words::Word;
use crate::facts::range::range_condition;
use crate::indexing::IndexWidth;
use implir_ir::linear::Interval;

/// Wider integers would overflow the prover's own numbers. Nothing is known about them.
const MAX_WIDTH: u32 = 64;

#[derive(Clone, Debug)]
enum Meaning {
    Truth(Formula),
    Word(Word),
}

/// Translates each value once, for one width of `index`.
pub(super) struct Translator {
    pub formulas: Formulas,
    index_width: IndexWidth,
    /// Whether the width has mattered so far.
    pub has_seen_index: bool,
    /// `None` for a value of another type, and for one that is being translated.
    meanings: HashMap<ValueId, Option<Meaning>>,
}

impl Translator {
    pub fn new(index_width: IndexWidth) -> Self {
        let (formulas, meanings) = Default::default();
        Translator {
            formulas,
            index_width,
            has_seen_index: false,
            meanings,
        }
    }

    pub fn condition(&mut self, term: &Term<'_>) -> Option<Formula> {
        match self.meaning(term)? {
            Meaning::Truth(formula) => Some(formula),
            Meaning::Word(_) => None,
        }
    }

    pub fn fact(&mut self, fact: &Fact<'_>) -> Option<Formula> {
        match fact {
            Fact::Predicate(condition) | Fact::Always(condition) => self.condition(condition),
            Fact::Range(range) => self.condition(&range_condition(range)),
            Fact::Binding(value, term) => {
                // Passing poison on is allowed, so a binding must not rule out an overflow.
                let mut bits = |term: &Term<'_>| match self.meaning(term)? {
                    Meaning::Word(word) => Some(Meaning::Word(word.wrapped())),
                    truth => Some(truth),
                };
                let (value, term) = (bits(&(*value).into())?, bits(term)?);
                self.equal(value, term)
            }
        }
    }

    fn meaning(&mut self, term: &Term<'_>) -> Option<Meaning> {
        term.values().for_each(|value| self.translate(value));
        self.evaluate(term)
    }

    /// Translates a value after those that it is computed from. In a graph region or an
    /// unreachable block it may be among them, and that use then stands for any number.
    fn translate(&mut self, value: Value<'_>) {
        if self.meanings.contains_key(&value.id()) {
            return;
        }
        let mut pending: Vec<(Value<'_>, Option<Term<'_>>)> = vec![(value, None)];
        while let Some((value, ready)) = pending.pop() {
            if let Some(term) = ready {
                let meaning = self.evaluate(&term);
                self.meanings.insert(value.id(), meaning);
            } else if !self.meanings.contains_key(&value.id()) {
                let term = self.width(value.ty()).and_then(|_| definition(value));
                let meaning = if term.is_none() {
                    self.anything(value.ty())
                } else {
                    None
                };
                self.meanings.insert(value.id(), meaning);
                if let Some(term) = term {
                    let inputs: SmallVec<[Value<'_>; 4]> = term.values().collect();
                    pending.push((value, Some(term)));
                    pending.extend(inputs.into_iter().rev().map(|input| (input, None)));
                }
            }
        }
    }

    fn evaluate(&mut self, term: &Term<'_>) -> Option<Meaning> {
        let mut stack: SmallVec<[(Type, Option<Meaning>); 4]> = SmallVec::new();
        for step in term.steps() {
            let (ty, meaning) = match *step {
                TermStep::Value(value) => (value.ty(), self.meanings[&value.id()].clone()),
                TermStep::Constant(ty, number) => (ty, self.constant(ty, number)),
                TermStep::Cast(reading, ty) => (ty, self.cast(stack.pop()?.1, reading, ty)),
                TermStep::Apply(operator) => {
                    let ((_, b), (ty, a)) = (stack.pop()?, stack.pop()?);
                    let ty = if operator.compares() { Type::I1 } else { ty };
                    (ty, a.zip(b).and_then(|(a, b)| self.apply(operator, a, b)))
                }
                TermStep::Select => {
                    let ((_, no), (ty, yes), (_, condition)) =
                        (stack.pop()?, stack.pop()?, stack.pop()?);
                    (ty, self.select(condition, yes, no))
                }
            };
            stack.push((ty, meaning.or_else(|| self.anything(ty))));
        }
        stack.pop()?.1
    }

    fn width(&mut self, ty: Type) -> Option<u32> {
        if ty.is_index() {
            self.has_seen_index = true;
            return Some(self.index_width.bits());
        }
        ty.bit_width()
            .filter(|width| ty.is_integer() && (1..=MAX_WIDTH).contains(width))
    }

    fn anything(&mut self, ty: Type) -> Option<Meaning> {
        match self.width(ty)? {
            1 => {
                let bit = self.formulas.free(Interval { low: 0, high: 1 });
                self.narrowed(Word::new(&Sum::variable(bit), 1))
            }
            width => Some(Meaning::Word(self.formulas.any_word(width))),
        }
    }

    fn constant(&mut self, ty: Type, number: i64) -> Option<Meaning> {
        Some(match self.width(ty)? {
            1 => Meaning::Truth(Formula::Known(number & 1 == 1)),
            width => Meaning::Word(Word::new(&Sum::constant(number.into()), width)),
        })
    }

    fn word(&mut self, meaning: Meaning) -> Option<Word> {
        match meaning {
            Meaning::Truth(formula) => self.formulas.bit(formula),
            Meaning::Word(word) => Some(word),
        }
    }

    fn words(&mut self, a: Meaning, b: Meaning) -> Option<(Word, Word)> {
        Some((self.word(a)?, self.word(b)?)).filter(|(a, b)| a.width() == b.width())
    }

    /// Keeps every value of one bit a formula.
    fn narrowed(&mut self, word: Word) -> Option<Meaning> {
        Some(match word.width() {
            1 => Meaning::Truth(self.formulas.is_set(&word)?),
            _ => Meaning::Word(word),
        })
    }

    fn cast(&mut self, input: Option<Meaning>, reading: Reading, ty: Type) -> Option<Meaning> {
        let (input, width) = (self.word(input?)?, self.width(ty)?);
        let word = self.formulas.cast(&input, reading, width)?;
        self.narrowed(word)
    }

    fn select(
        &mut self,
        condition: Option<Meaning>,
        yes: Option<Meaning>,
        no: Option<Meaning>,
    ) -> Option<Meaning> {
        let Meaning::Truth(condition) = condition? else {
            return None;
        };
        match (yes?, no?) {
            (Meaning::Truth(yes), Meaning::Truth(no)) => {
                Some(Meaning::Truth(self.formulas.branch(condition, yes, no)))
            }
            (yes, no) => {
                let (yes, no) = self.words(yes, no)?;
                self.formulas
                    .select(condition, &yes, &no, Reading::Signed)
                    .map(Meaning::Word)
            }
        }
    }

    fn equal(&mut self, a: Meaning, b: Meaning) -> Option<Formula> {
        if let (Meaning::Truth(a), Meaning::Truth(b)) = (&a, &b) {
            return Some(self.formulas.branch(*b, *a, !*a));
        }
        let (a, b) = self.words(a, b)?;
        self.formulas.words_equal(&a, &b)
    }

    fn apply(&mut self, operator: Operator, a: Meaning, b: Meaning) -> Option<Meaning> {
        Some(Meaning::Truth(match (operator, a, b) {
            (Operator::And, Meaning::Truth(a), Meaning::Truth(b)) => self.formulas.and(a, b),
            (Operator::Or, Meaning::Truth(a), Meaning::Truth(b)) => self.formulas.or(a, b),
            (Operator::Xor, a @ Meaning::Truth(_), b) => !self.equal(a, b)?,
            (Operator::Equal, a, b) => self.equal(a, b)?,
            (Operator::Less(reading), a, b) => {
                let (a, b) = self.words(a, b)?;
                self.formulas.word_less(&a, &b, reading)?
            }
            (_, a, b) => {
                let (a, b) = self.words(a, b)?;
                let word = self.formulas.arithmetic(operator, &a, &b)?;
                return self.narrowed(word);
            }
        }))
    }
}

/// What a value is computed from, if its op says.
fn definition(value: Value<'_>) -> Option<Term<'_>> {
    let (op, ty) = (value.defining_op()?, value.ty());
    match op.constant() {
        Some(constant) => Some(Term::constant(ty, constant.as_int()?.to_i64()?)),
        None => op
            .interface::<ComputesTerm>()?
            .term()
            .filter(|term| term.ty() == ty),
    }
}
