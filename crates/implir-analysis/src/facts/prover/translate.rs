//! From terms and facts to formulas, looking through the ops that say what they compute.

use implir_ir::linear::Interval;
use implir_ir::traits::{
    ComputesTerm, Convergent, Fact, MaybeConvergent, Operator, Reading, Term, TermStep,
};
use implir_ir::{Attr, HashMap, KindId, Type, Value, ValueId, ValueList};
use smallvec::SmallVec;

use super::formula::{Formula, Formulas, Sum};
use super::premises::Premises;
use super::words::Word;
use crate::facts::range::range_condition;
use crate::indexing::IndexWidth;

/// Wider integers would overflow the prover's own numbers. Nothing is known about them.
const MAX_WIDTH: u32 = 64;

#[derive(Clone, Debug)]
enum Meaning {
    Truth(Formula),
    Word(Word),
}

/// A result of an op without effects. Two that are equal here are the same number.
#[derive(PartialEq, Eq, Hash)]
struct Computation {
    kind: KindId,
    result: (usize, Type),
    /// Its attributes, then the constant or `None` for each operand.
    constants: Vec<Option<Attr>>,
    operand_types: Vec<Type>,
    variables: ValueList,
}

impl Computation {
    fn of(value: Value<'_>) -> Option<Self> {
        let op = value.defining_op().filter(|op| !op.has_regions())?;
        let meets_threads = op.has_trait::<Convergent>() || op.has_trait::<MaybeConvergent>();
        if meets_threads || !op.is_memory_effect_free() {
            return None;
        }
        let attributes = op
            .properties()
            .iter()
            .copied()
            .chain([op.attribute_dictionary()]);
        let operands = || op.operands().iter();
        let variables = operands().filter(|operand| operand.constant().is_none());
        Some(Computation {
            kind: op.kind().id(),
            result: (value.number(), value.ty()),
            constants: attributes.chain(operands().map(Value::constant)).collect(),
            operand_types: op.operands().types().collect(),
            variables: variables.map(Value::id).collect(),
        })
    }
}

/// Translates each value once, for one width of `index`.
pub(super) struct Translator {
    pub formulas: Formulas,
    index_width: IndexWidth,
    /// Whether the width has mattered so far.
    pub has_seen_index: bool,
    /// `None` for a value of another type, and for one that is being translated.
    meanings: HashMap<ValueId, Option<Meaning>>,
    computations: HashMap<Computation, Option<Meaning>>,
}

impl Translator {
    pub fn new(index_width: IndexWidth) -> Self {
        let (formulas, meanings, computations) = Default::default();
        Translator {
            formulas,
            index_width,
            has_seen_index: false,
            meanings,
            computations,
        }
    }

    pub fn condition(&mut self, term: &Term<'_>, premises: &Premises) -> Option<Formula> {
        match self.meaning(term, premises)? {
            Meaning::Truth(formula) => Some(formula),
            Meaning::Word(_) => None,
        }
    }

    pub fn fact(&mut self, fact: &Fact<'_>, premises: &Premises) -> Option<Formula> {
        match fact {
            Fact::Predicate(condition) | Fact::Always(condition) => {
                self.condition(condition, premises)
            }
            Fact::Range(range) => self.condition(&range_condition(range), premises),
            Fact::Binding(value, term) => {
                // Passing poison on is allowed, so a binding must not rule out an overflow.
                let mut bits = |term: &Term<'_>| match self.meaning(term, premises)? {
                    Meaning::Word(word) => Some(Meaning::Word(word.wrapped())),
                    truth => Some(truth),
                };
                let (value, term) = (bits(&(*value).into())?, bits(term)?);
                self.equal(value, term)
            }
        }
    }

    fn meaning(&mut self, term: &Term<'_>, premises: &Premises) -> Option<Meaning> {
        term.values()
            .for_each(|value| self.translate(value, premises));
        self.evaluate(term, premises)
    }

    /// Translates a value after those that it is computed from. In a graph region or an
    /// unreachable block it may be among them, and that use then stands for any number.
    fn translate(&mut self, value: Value<'_>, premises: &Premises) {
        if self.meanings.contains_key(&value.id()) {
            return;
        }
        let mut pending: Vec<(Value<'_>, Option<Term<'_>>)> = vec![(value, None)];
        while let Some((value, ready)) = pending.pop() {
            if let Some(term) = ready {
                let meaning = self.evaluate(&term, premises);
                self.meanings.insert(value.id(), meaning);
            } else if !self.meanings.contains_key(&value.id()) {
                let term = self.width(value.ty()).and_then(|_| definition(value));
                let meaning = if term.is_none() {
                    self.opaque(value)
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

    fn evaluate(&mut self, term: &Term<'_>, premises: &Premises) -> Option<Meaning> {
        let mut stack: SmallVec<[(Type, Option<Meaning>); 4]> = SmallVec::new();
        for step in term.steps() {
            let (ty, meaning) = match *step {
                TermStep::Value(value) => (value.ty(), self.meanings[&value.id()].clone()),
                TermStep::Constant(ty, number) => (ty, self.constant(ty, number)),
                TermStep::Cast(reading, ty) => (ty, self.cast(stack.pop()?.1, reading, ty)),
                TermStep::Apply(operator) => {
                    let ((_, b), (ty, a)) = (stack.pop()?, stack.pop()?);
                    let ty = if operator.compares() { Type::I1 } else { ty };
                    (
                        ty,
                        a.zip(b)
                            .and_then(|(a, b)| self.apply(operator, a, b, premises)),
                    )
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

    /// A value that no term explains. Asking twice for a size or a thread's id gives one number.
    fn opaque(&mut self, value: Value<'_>) -> Option<Meaning> {
        self.width(value.ty())?;
        let computation = Computation::of(value);
        if let Some(known) = computation
            .as_ref()
            .and_then(|key| self.computations.get(key))
        {
            return known.clone();
        }
        let meaning = self.anything(value.ty());
        self.computations
            .extend(computation.map(|key| (key, meaning.clone())));
        meaning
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

    fn apply(
        &mut self,
        operator: Operator,
        a: Meaning,
        b: Meaning,
        premises: &Premises,
    ) -> Option<Meaning> {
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
                let multiplies = matches!(operator, Operator::Mul | Operator::ExactMul(_));
                let word = match multiplies && !a.is_constant() && !b.is_constant() {
                    true => self.formulas.product(&a, &b, premises)?,
                    false => self.formulas.arithmetic(operator, &a, &b)?,
                };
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
