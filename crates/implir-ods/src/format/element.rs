//! The parts of a compiled format.

use std::ops::Range;

/// One part of a format.
#[derive(Clone, Debug)]
pub struct Element {
    /// What it parses and prints.
    pub step: Step,
    /// Whether a space is printed before it.
    pub spaced: bool,
    /// Where it is in the format, in bytes.
    pub span: Range<usize>,
}

/// What an [`Element`] parses and prints.
#[derive(Clone, Debug)]
pub enum Step {
    /// A word.
    Keyword(Box<str>),
    /// A sign such as `(` or `->`.
    Punctuation(Box<str>),
    /// A printed space.
    Space,
    /// A printed line break.
    Newline,
    /// The empty literal, which only holds back the next space.
    Glue,
    /// A field, or its types.
    Variable {
        /// Which.
        variable: Variable,
        /// Whether a dialect's type or attribute keeps its `!dialect.name` prefix.
        qualified: bool,
    },
    /// A unit attribute that is set by getting here, and has no text.
    Flag(usize),
    /// `(inputs) -> results`.
    FunctionalType(Variable, Variable),
    /// The attributes that the format does not name.
    AttrDict {
        /// Whether the word `attributes` comes first.
        keyword: bool,
    },
    /// `<{..}>`, with the inherent attributes that the format does not name.
    PropDict,
    /// `( .. )?` or `( .. ) : ( .. )?`.
    Group(Box<Group>),
    /// Clauses that may come in any order.
    Oilist(Vec<Clause>),
    /// An index into [`Format::customs`](super::Format::customs).
    Custom(usize),
    /// Parameters with commas between them.
    Params(Vec<Entry>),
    /// `name = value` pairs of parameters, in any order.
    Struct(Vec<Entry>),
}

/// Something of an op that a format can give a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    /// Operands.
    Operands(Select),
    /// The types of operands.
    OperandTypes(Select),
    /// The types of results.
    ResultTypes(Select),
    /// Regions.
    Regions(Select),
    /// Successors.
    Successors(Select),
    /// An inherent attribute, or a parameter of a type or attribute.
    Attribute(usize),
    /// The other attributes.
    AttrDict,
    /// The other inherent attributes.
    PropDict,
}

/// One field of a kind, or all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Select {
    /// The field at this index.
    Field(usize),
    /// All fields, as one list.
    All,
}

/// An optional group. The first of `then` that reads text decides which branch is parsed.
#[derive(Clone, Debug)]
pub struct Group {
    /// The first branch.
    pub then: Vec<Element>,
    /// The branch after `:`.
    pub otherwise: Vec<Element>,
    /// The anchor's branch is printed if any of these is present.
    pub anchor: Vec<Variable>,
    /// Whether the anchor is in `otherwise`.
    pub inverted: bool,
}

/// A clause of an `oilist`.
#[derive(Clone, Debug)]
pub struct Clause {
    /// The literal that starts the clause, and the rest of it.
    pub elements: Vec<Element>,
    /// The clause is printed if any of these is present.
    pub anchor: Vec<Variable>,
}

/// A parameter in `params` or `struct(..)`.
#[derive(Clone, Debug)]
pub struct Entry {
    /// The parameter's index.
    pub param: usize,
    /// Its value.
    pub value: Element,
}

/// A `custom<Name>(..)` directive.
#[derive(Clone, Debug)]
pub struct CustomCall {
    /// The name between the angle brackets.
    pub name: String,
    /// The arguments.
    pub arguments: Vec<Argument>,
}

/// An argument of a [`CustomCall`].
#[derive(Clone, Debug)]
pub enum Argument {
    /// Something that the directive parses.
    Bind(Variable),
    /// `ref(..)`: something parsed earlier.
    Ref(Variable),
    /// A quoted expression.
    Expression(String),
}

impl Variable {
    /// Which fields of its kind the variable covers, if the kind has a list form.
    pub fn select(self) -> Option<Select> {
        match self {
            Self::Operands(select)
            | Self::OperandTypes(select)
            | Self::ResultTypes(select)
            | Self::Regions(select)
            | Self::Successors(select) => Some(select),
            Self::Attribute(_) | Self::AttrDict | Self::PropDict => None,
        }
    }

    /// Whether the two share a field.
    pub(super) fn overlaps(self, other: Self) -> bool {
        let is_all = |variable: Self| variable.select() == Some(Select::All);
        let same_kind = std::mem::discriminant(&self) == std::mem::discriminant(&other);
        self == other || same_kind && (is_all(self) || is_all(other))
    }
}

impl Element {
    /// The text of a keyword or sign.
    pub fn literal(&self) -> Option<&str> {
        match &self.step {
            Step::Keyword(text) | Step::Punctuation(text) => Some(text),
            _ => None,
        }
    }

    /// Whether the element only affects printing.
    #[inline]
    pub fn is_whitespace(&self) -> bool {
        matches!(self.step, Step::Space | Step::Newline | Step::Glue)
    }

    /// The variables that the element itself stands for.
    pub(super) fn variables(&self, customs: &[CustomCall]) -> Vec<Variable> {
        match &self.step {
            Step::Variable { variable, .. } => vec![*variable],
            Step::Flag(index) => vec![Variable::Attribute(*index)],
            Step::FunctionalType(inputs, results) => vec![*inputs, *results],
            Step::Custom(index) => customs[*index].bound().collect(),
            Step::Params(entries) | Step::Struct(entries) => {
                (entries.iter().map(|entry| Variable::Attribute(entry.param))).collect()
            }
            Step::Group(group) => group.anchor.clone(),
            _ => Vec::new(),
        }
    }
}

impl Group {
    /// Splits `then` after the element that tells the parser whether the branch is there.
    #[inline]
    pub fn split_at_guard(&self) -> (&[Element], &[Element]) {
        let guard = self
            .then
            .iter()
            .position(|element| !element.is_whitespace());
        self.then.split_at(guard.map_or(0, |guard| guard + 1))
    }
}

impl CustomCall {
    /// What the directive parses, in order.
    pub fn bound(&self) -> impl Iterator<Item = Variable> {
        self.arguments.iter().filter_map(|argument| match argument {
            Argument::Bind(variable) => Some(*variable),
            _ => None,
        })
    }
}
