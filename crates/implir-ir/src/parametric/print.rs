//! Writes the parameters of a type or attribute by its format.

use implir_ods::format::{Element, Entry, Step, Variable};

use super::Program;
use crate::format::attribute;
use crate::{Arity, Attr, Printer};

impl Program {
    pub(super) fn print(&self, p: &mut Printer<'_>, params: &[Option<Attr>]) {
        self.write(p, &self.format.elements, params);
    }

    fn is_present(&self, index: usize, params: &[Option<Attr>]) -> bool {
        params[index].is_some() && params[index] != self.absent[index]
    }

    fn write(&self, p: &mut Printer<'_>, elements: &[Element], params: &[Option<Attr>]) {
        let is_present = |variable: &Variable| matches!(*variable, Variable::Attribute(index) if self.is_present(index, params));
        for element in elements {
            let has_text = match &element.step {
                Step::Variable { variable, .. } => is_present(variable),
                Step::Params(entries) | Step::Struct(entries) => {
                    (0..entries.len()).any(|at| self.shows(&element.step, entries, at, params))
                }
                _ => true,
            };
            if element.spaced && has_text {
                p.text(" ");
            }
            match &element.step {
                Step::Keyword(text) | Step::Punctuation(text) => p.text(text),
                Step::Space => p.text(" "),
                Step::Newline => p.text("\n"),
                Step::Variable { .. } if has_text => self.write_value(p, element, params),
                Step::Group(group) if group.anchor.iter().any(is_present) != group.inverted => {
                    self.write(p, &group.then, params);
                }
                Step::Group(group) => self.write(p, &group.otherwise, params),
                Step::Custom(_) => self.write_value(p, element, params),
                Step::Params(entries) | Step::Struct(entries) => {
                    self.write_entries(p, &element.step, entries, params);
                }
                _ => {}
            }
        }
    }

    fn write_value(&self, p: &mut Printer<'_>, element: &Element, params: &[Option<Attr>]) {
        match element.step {
            Step::Custom(index) => (self.directives[index].print)(p, params),
            Step::Variable {
                variable: Variable::Attribute(index),
                qualified,
            } => {
                let field = &self.fields[index];
                let list = params[index].filter(|_| field.arity == Arity::Variadic);
                let items = list
                    .and_then(|list| list.as_array())
                    .unwrap_or(params[index].as_slice());
                for (position, &item) in items.iter().enumerate() {
                    attribute::comma(p, position);
                    attribute::print(p, item, field.constraint.notation().qualified(qualified));
                }
            }
            _ => {}
        }
    }

    /// Without names, a default must be written if a later parameter could be mistaken for it.
    fn shows(
        &self,
        list: &Step,
        entries: &[Entry],
        position: usize,
        params: &[Option<Attr>],
    ) -> bool {
        let is_present = |entry: &Entry| self.is_present(entry.param, params);
        let holds_place = || {
            self.is_bracketed(entries, position)
                || params[entries[position].param].is_some()
                    && entries[position..].iter().any(is_present)
        };
        is_present(&entries[position]) || matches!(list, Step::Params(_)) && holds_place()
    }

    fn write_entries(
        &self,
        p: &mut Printer<'_>,
        list: &Step,
        entries: &[Entry],
        params: &[Option<Attr>],
    ) {
        let shown =
            (0..entries.len()).filter(|&position| self.shows(list, entries, position, params));
        for (count, position) in shown.enumerate() {
            let entry = &entries[position];
            attribute::comma(p, count);
            if matches!(list, Step::Struct(_)) {
                p.text(self.fields[entry.param].name);
                p.text(" = ");
            }
            let (open, close) =
                if matches!(list, Step::Params(_)) && self.is_bracketed(entries, position) {
                    ("[", "]")
                } else {
                    ("", "")
                };
            p.text(open);
            self.write_value(p, &entry.value, params);
            p.text(close);
        }
    }
}
