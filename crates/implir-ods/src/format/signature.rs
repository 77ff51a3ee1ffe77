//! What a format is compiled against.

use super::{Select, Variable};
use crate::Arity;

/// The fields of an op, and what its traits say about their types.
#[derive(Clone, Debug, Default)]
pub struct Signature<'a> {
    /// The operand fields.
    pub operands: Vec<Field<'a>>,
    /// The result fields.
    pub results: Vec<Field<'a>>,
    /// The inherent attributes.
    pub attributes: Vec<Field<'a>>,
    /// The region fields.
    pub regions: Vec<Field<'a>>,
    /// The successor fields.
    pub successors: Vec<Field<'a>>,
    /// Whether the op is `SameTypeOperands`.
    pub same_operand_types: bool,
    /// Whether the op is `SameOperandsAndResultType`.
    pub same_operand_and_result_types: bool,
    /// The field names of each `AllTypesMatch`.
    pub matching_types: Vec<Vec<&'a str>>,
    /// Whether the op has code that works out its result types.
    pub infers_results: bool,
}

/// An operand, result, attribute, region, successor or parameter.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    /// The name after `$`.
    pub name: &'a str,
    /// How many things it holds.
    pub arity: Arity,
    /// Whether the constraint of an operand or result gives its type.
    pub buildable: Buildable,
    /// The field that this one's type comes from, and whether a function maps it on the way.
    pub derived: Option<(&'a str, bool)>,
    /// Whether an attribute has a default.
    pub has_default: bool,
    /// Whether an attribute says nothing but that it is there.
    pub is_unit: bool,
    /// Whether an attribute's text can end in `: type`.
    pub may_end_in_type: bool,
}

/// Whether exactly one type meets a constraint.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buildable {
    /// It does.
    Yes,
    /// The caller cannot tell yet, and will check [`Format::built_types`](super::Format::built_types).
    Perhaps,
    /// It does not.
    No,
}

impl<'a> Field<'a> {
    /// A field of which nothing else is known.
    pub fn new(name: &'a str, arity: Arity) -> Self {
        Self {
            name,
            arity,
            buildable: Buildable::No,
            derived: None,
            has_default: false,
            is_unit: false,
            may_end_in_type: false,
        }
    }

    /// Whether the text may leave the field out.
    pub fn may_be_absent(&self) -> bool {
        self.arity != Arity::One || self.has_default
    }
}

impl<'a> Signature<'a> {
    /// The fields that `variable` covers.
    pub fn fields(&self, variable: Variable) -> &[Field<'a>] {
        let (fields, select) = match variable {
            Variable::Operands(select) | Variable::OperandTypes(select) => (&self.operands, select),
            Variable::ResultTypes(select) => (&self.results, select),
            Variable::Regions(select) => (&self.regions, select),
            Variable::Successors(select) => (&self.successors, select),
            Variable::Attribute(index) => (&self.attributes, Select::Field(index)),
            Variable::AttrDict | Variable::PropDict => return &[],
        };
        match select {
            Select::Field(index) => &fields[index..=index],
            Select::All => fields,
        }
    }

    /// How many things `variable` stands for.
    pub fn arity(&self, variable: Variable) -> Arity {
        match self.fields(variable) {
            [field] if variable.select() != Some(Select::All) => field.arity,
            _ => Arity::Variadic,
        }
    }

    /// The operand fields, then the result fields.
    pub(super) fn values(&self) -> impl Iterator<Item = &Field<'a>> {
        self.operands.iter().chain(&self.results)
    }

    /// Every field with its variable. A result is only ever named for its type.
    pub(super) fn variables(&self) -> impl Iterator<Item = (&'a str, Variable)> {
        fn each<'a>(
            fields: &[Field<'a>],
            variable: fn(usize) -> Variable,
        ) -> impl Iterator<Item = (&'a str, Variable)> {
            (fields.iter().enumerate()).map(move |(index, field)| (field.name, variable(index)))
        }
        each(&self.operands, |i| Variable::Operands(Select::Field(i)))
            .chain(each(&self.attributes, Variable::Attribute))
            .chain(each(&self.regions, |i| Variable::Regions(Select::Field(i))))
            .chain(each(&self.results, |i| {
                Variable::ResultTypes(Select::Field(i))
            }))
            .chain(each(&self.successors, |i| {
                Variable::Successors(Select::Field(i))
            }))
    }

    /// `variable` as a format writes it.
    pub(super) fn spelling(&self, variable: Variable) -> String {
        let named = |all: &str| match self.fields(variable) {
            [field] if variable.select() != Some(Select::All) => format!("${}", field.name),
            _ => all.to_owned(),
        };
        match variable {
            Variable::Operands(_) | Variable::Attribute(_) => named("operands"),
            Variable::OperandTypes(_) => format!("type({})", named("operands")),
            Variable::ResultTypes(_) => format!("type({})", named("results")),
            Variable::Regions(_) => named("regions"),
            Variable::Successors(_) => named("successors"),
            Variable::AttrDict => "attr-dict".into(),
            Variable::PropDict => "prop-dict".into(),
        }
    }
}
