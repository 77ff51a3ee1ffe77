//! Writes an op by its format.

use implir_ods::format::{Element, Step};
use smallvec::SmallVec;

use super::{Program, Select, Variable, attribute};
use crate::arities::Arities;
use crate::{Arity, Attr, Op, OpPrinter, Regions, Successors, Values};

/// Writes what follows the name of an op whose format has no [`error`](super::error).
pub(crate) fn print(p: &mut OpPrinter<'_>, op: Op<'_>) {
    if let Some(Ok(program)) = Program::of(op.kind()) {
        Writer { program, op }.sequence(p, &program.format.elements);
    }
}

struct Writer<'a> {
    program: &'a Program,
    op: Op<'a>,
}

impl<'a> Writer<'a> {
    fn sequence(&self, p: &mut OpPrinter<'_>, elements: &[Element]) {
        for element in elements {
            if element.spaced {
                p.buffer().push(b' ');
            }
            match &element.step {
                Step::Punctuation(sign) if let [byte] = sign.as_bytes() => p.buffer().push(*byte),
                Step::Keyword(text) | Step::Punctuation(text) => p.text(text),
                Step::Space => p.text(" "),
                Step::Newline => p.newline(),
                Step::Variable {
                    variable,
                    qualified,
                } => self.variable(p, *variable, *qualified),
                Step::FunctionalType(inputs, results) => {
                    p.function_type(self.values(*inputs).types(), self.values(*results).types());
                }
                Step::AttrDict { .. } if self.program.loose.is_empty() && self.op.is_plain() => {}
                Step::AttrDict { keyword } => self.attr_dict(p, *keyword),
                Step::PropDict => self.prop_dict(p),
                Step::Group(group) if self.any_present(&group.anchor) != group.inverted => {
                    self.sequence(p, &group.then);
                }
                Step::Group(group) => self.sequence(p, &group.otherwise),
                Step::Oilist(clauses) => {
                    for clause in clauses.iter().filter(|c| self.any_present(&c.anchor)) {
                        self.sequence(p, &clause.elements);
                    }
                }
                Step::Custom(index) => (self.program.directives[*index].print)(p, self.op),
                Step::Glue | Step::Flag(_) | Step::Params(_) | Step::Struct(_) => {}
            }
        }
    }

    #[inline(always)]
    fn variable(&self, p: &mut OpPrinter<'_>, variable: Variable, qualified: bool) {
        match variable {
            Variable::Operands(Select::Field(index))
                if self.op.kind().operand_arities == Arities::Single =>
            {
                p.value(self.op.operand(index));
            }
            Variable::Operands(_) => p.values(self.values(variable)),
            Variable::OperandTypes(_) | Variable::ResultTypes(_) => {
                let values = self.values(variable);
                match (self.program.arity(variable), values.get(0)) {
                    (Arity::One, Some(value)) => {
                        let notation = self.program.notation(variable, qualified);
                        attribute::print_type(p, value.ty(), notation);
                    }
                    _ => p.types(values.types()),
                }
            }
            Variable::Regions(select) => {
                for (index, region) in self.regions(select).iter().enumerate() {
                    attribute::comma(p, index);
                    p.region(region);
                }
            }
            Variable::Successors(select) => {
                for (index, block) in self.successors(select).iter().enumerate() {
                    attribute::comma(p, index);
                    p.successor(block);
                }
            }
            Variable::Attribute(slot) => {
                let notation = self.program.def.attributes[slot].constraint.notation();
                if let Some(attr) = self.op.property(slot) {
                    attribute::print(p, attr, notation.qualified(qualified));
                }
            }
            Variable::AttrDict | Variable::PropDict => {}
        }
    }

    /// The operands or results behind `variable`.
    #[inline(always)]
    fn values(&self, variable: Variable) -> Values<'a> {
        match variable {
            Variable::Operands(Select::Field(i)) | Variable::OperandTypes(Select::Field(i)) => {
                self.op.operand_field(i)
            }
            Variable::ResultTypes(Select::Field(i)) => self.op.result_field(i),
            Variable::ResultTypes(Select::All) => self.op.results(),
            _ => self.op.operands(),
        }
    }

    fn regions(&self, select: Select) -> Regions<'a> {
        match select {
            Select::Field(index) => self.op.region_field(index),
            Select::All => self.op.regions(),
        }
    }

    fn successors(&self, select: Select) -> Successors<'a> {
        match select {
            Select::Field(index) => self.op.successor_field(index),
            Select::All => self.op.successors(),
        }
    }

    #[inline(always)]
    fn any_present(&self, variables: &[Variable]) -> bool {
        if let [Variable::Attribute(slot)] = *variables {
            return self.unusual(slot).is_some();
        }
        variables.iter().any(|&variable| match variable {
            Variable::Attribute(slot) => self.unusual(slot).is_some(),
            Variable::Regions(select) if self.program.arity(variable) == Arity::One => {
                self.regions(select).iter().any(|region| !region.is_empty())
            }
            Variable::Regions(select) => !self.regions(select).is_empty(),
            Variable::Successors(select) => !self.successors(select).is_empty(),
            Variable::AttrDict | Variable::PropDict => false,
            _ => !self.values(variable).is_empty(),
        })
    }

    /// The property in `slot`, unless it is absent or has its default value.
    #[inline(always)]
    fn unusual(&self, slot: usize) -> Option<Attr> {
        self.op
            .property(slot)
            .filter(|&attr| Some(attr) != self.program.defaults[slot])
    }

    /// The properties that the format does not name and that are worth showing.
    #[inline]
    fn loose(&self) -> impl Iterator<Item = (&'static str, Attr)> {
        let names = self.op.kind().property_names();
        (self.program.loose.iter())
            .filter_map(move |&slot| Some((names[slot], self.unusual(slot)?)))
    }

    #[inline(never)]
    fn attr_dict(&self, p: &mut OpPrinter<'_>, keyword: bool) {
        let shows_properties = !self.program.has_prop_dict && self.loose().next().is_some();
        if shows_properties || self.op.attribute_dictionary().is_some() {
            p.attr_dict_where(self.op, keyword, |name, _| {
                self.op.kind().property_slot(name).is_none()
                    || shows_properties && self.loose().any(|loose| loose.0 == name)
            });
        }
    }

    #[inline(never)]
    fn prop_dict(&self, p: &mut OpPrinter<'_>) {
        let mut properties: SmallVec<[_; 4]> = self.loose().collect();
        if properties.is_empty() {
            return;
        }
        properties.sort_unstable_by_key(|property| property.0);
        p.text(" <{");
        for (index, (name, value)) in properties.into_iter().enumerate() {
            attribute::comma(p, index);
            p.entry(name.as_bytes(), value);
        }
        p.text("}>");
    }
}
