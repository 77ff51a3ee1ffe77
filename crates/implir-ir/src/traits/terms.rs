//! Integer expressions over values, in which ops state facts and say what they compute.

use std::ops;

use smallvec::{SmallVec, smallvec};

use crate::traits::LoopBound;
use crate::{Type, Value};

/// How the bits of an integer are read as a number.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Reading {
    /// In two's complement.
    Signed,
    /// As a number that is never negative.
    Unsigned,
}

/// An operator on two integers of one type. The result has that type too, or `i1` for a
/// comparison. It is an arbitrary number after a division by zero or too long a shift.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum Operator {
    /// The sum, which wraps.
    Add,
    /// The difference, which wraps.
    Sub,
    /// The product, which wraps.
    Mul,
    /// The sum, which is poison if it overflows in this reading.
    ExactAdd(Reading),
    /// The difference, which is poison if it overflows in this reading.
    ExactSub(Reading),
    /// The product, which is poison if it overflows in this reading.
    ExactMul(Reading),
    /// The quotient, rounded toward zero.
    Div(Reading),
    /// The quotient, rounded up.
    CeilDiv(Reading),
    /// The signed quotient, rounded down.
    FloorDiv,
    /// What [`Operator::Div`] leaves over.
    Rem(Reading),
    /// What [`Operator::FloorDiv`] leaves over.
    Mod,
    /// A shift to the left.
    ShiftLeft,
    /// A shift to the right, which halves this reading.
    ShiftRight(Reading),
    /// The smaller.
    Min(Reading),
    /// The larger.
    Max(Reading),
    /// The bits set in both.
    And,
    /// The bits set in either.
    Or,
    /// The bits set in exactly one.
    Xor,
    /// Whether they are equal.
    Equal,
    /// Whether the first is the smaller.
    Less(Reading),
}

impl Operator {
    /// Whether its result is a condition.
    pub fn compares(self) -> bool {
        matches!(self, Operator::Equal | Operator::Less(_))
    }
}

/// One step of a [`Term`]. It takes its inputs from a stack and leaves its result there.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum TermStep<'a> {
    /// A value of the IR.
    Value(Value<'a>),
    /// A number, wrapped to the type.
    Constant(Type, i64),
    /// An operator on two inputs.
    Apply(Operator),
    /// The second of three inputs if the first is true, or else the third.
    Select,
    /// One input, truncated to the type or extended by this reading.
    Cast(Reading, Type),
}

/// An expression over integer and `index` values. A condition is a term of type `i1`.
///
/// A term mentions values and never memory, so it means the same wherever those values are in
/// scope. `+`, `-` and `*` wrap; `&`, `|` and `!` work on bits, and so on conditions.
///
/// ```
/// use implir_ir::prelude::*;
///
/// fn in_bounds<'a>(index: Value<'a>, size: Value<'a>) -> Term<'a> {
///     Term::from(index).less(Reading::Unsigned, size)
/// }
///
/// let sum = Term::constant(Type::I8, 100) + Term::constant(Type::I8, 100);
/// assert_eq!(sum.less(Reading::Signed, Term::constant(Type::I8, 0)).ty(), Type::I1);
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Term<'a> {
    steps: SmallVec<[TermStep<'a>; 3]>,
    ty: Type,
}

impl<'a> Term<'a> {
    /// `number`, wrapped to `ty`.
    pub fn constant(ty: Type, number: i64) -> Self {
        Term {
            steps: smallvec![TermStep::Constant(ty, number)],
            ty,
        }
    }

    /// The condition that every one of `conditions` holds.
    pub fn all(conditions: impl IntoIterator<Item = Term<'a>>) -> Self {
        let all = conditions.into_iter().reduce(|all, next| all & next);
        all.unwrap_or_else(|| Term::constant(Type::I1, 1))
    }

    /// Its type.
    pub fn ty(&self) -> Type {
        self.ty
    }

    /// Its steps, in postfix order.
    pub fn steps(&self) -> &[TermStep<'a>] {
        &self.steps
    }

    /// The values that it mentions.
    pub fn values(&self) -> impl Iterator<Item = Value<'a>> {
        self.steps.iter().filter_map(|step| match step {
            TermStep::Value(value) => Some(*value),
            _ => None,
        })
    }

    /// Its number, if it is just a constant or a constant value.
    pub fn as_constant(&self) -> Option<i64> {
        match *self.steps {
            [TermStep::Constant(_, number)] => Some(number),
            [TermStep::Value(value)] => value.constant_i64(),
            _ => None,
        }
    }

    /// `operator` applied to this term and `other`.
    #[must_use]
    pub fn apply(mut self, operator: Operator, other: impl Into<Self>) -> Self {
        self.steps.extend_from_slice(&other.into().steps);
        let ty = if operator.compares() {
            Type::I1
        } else {
            self.ty
        };
        self.then(TermStep::Apply(operator), ty)
    }

    /// The condition `self == other`.
    #[must_use]
    pub fn equals(self, other: impl Into<Self>) -> Self {
        self.apply(Operator::Equal, other)
    }

    /// The condition `self < other`.
    #[must_use]
    pub fn less(self, reading: Reading, other: impl Into<Self>) -> Self {
        self.apply(Operator::Less(reading), other)
    }

    /// The condition `self <= other`.
    #[must_use]
    pub fn at_most(self, reading: Reading, other: impl Into<Self>) -> Self {
        !other.into().less(reading, self)
    }

    /// The condition that its signed reading is zero or more.
    #[must_use]
    pub fn is_non_negative(self) -> Self {
        Term::constant(self.ty, 0).at_most(Reading::Signed, self)
    }

    /// `yes` if this condition holds, or else `no`.
    #[must_use]
    pub fn select(mut self, yes: impl Into<Self>, no: impl Into<Self>) -> Self {
        let (yes, no) = (yes.into(), no.into());
        self.steps.extend(yes.steps.into_iter().chain(no.steps));
        self.then(TermStep::Select, yes.ty)
    }

    /// This term, truncated to `ty` or extended by `reading`.
    #[must_use]
    pub fn cast(self, reading: Reading, ty: Type) -> Self {
        self.then(TermStep::Cast(reading, ty), ty)
    }

    fn then(mut self, step: TermStep<'a>, ty: Type) -> Self {
        self.steps.push(step);
        Term {
            steps: self.steps,
            ty,
        }
    }
}

impl<'a> From<Value<'a>> for Term<'a> {
    fn from(value: Value<'a>) -> Self {
        Term {
            steps: smallvec![TermStep::Value(value)],
            ty: value.ty(),
        }
    }
}

impl<'a> LoopBound<'a> {
    /// The bound as a term, for a counter of type `ty`.
    pub fn term(self, ty: Type) -> Term<'a> {
        match self {
            LoopBound::Constant(number) => Term::constant(ty, number),
            LoopBound::Value(value) => value.into(),
        }
    }
}

impl ops::Not for Term<'_> {
    type Output = Self;

    fn not(self) -> Self {
        let ones = Term::constant(self.ty, -1);
        self.apply(Operator::Xor, ones)
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident $operator:ident;)*) => {$(
        impl<'a, T: Into<Term<'a>>> ops::$trait<T> for Term<'a> {
            type Output = Self;

            fn $method(self, other: T) -> Self {
                self.apply(Operator::$operator, other)
            }
        }
    )*};
}

operators! {
    Add add Add;
    Sub sub Sub;
    Mul mul Mul;
    BitAnd bitand And;
    BitOr bitor Or;
}
