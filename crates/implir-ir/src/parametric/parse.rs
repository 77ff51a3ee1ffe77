//! Reads the parameters of a type or attribute by its format.

use implir_ods::format::{Element, Entry, Step, Variable};

use super::Program;
use crate::format::attribute;
use crate::{Arity, Attr, Parser, Result};

impl Program {
    pub(super) fn parse(&self, p: &mut Parser<'_>) -> Result<Vec<Option<Attr>>> {
        let mut params = self.absent.clone();
        self.read(p, &self.format.elements, &mut params)?;
        Ok(params)
    }

    pub(super) fn starts_here(&self, p: &mut Parser<'_>) -> bool {
        self.sequence_starts(p, &self.format.elements)
    }

    fn sequence_starts(&self, p: &mut Parser<'_>, elements: &[Element]) -> bool {
        let first = elements.iter().find(|element| !element.is_whitespace());
        first.is_some_and(|first| match &first.step {
            Step::Group(group) => {
                self.sequence_starts(p, &group.then) || self.sequence_starts(p, &group.otherwise)
            }
            _ => self.may_start(p, first),
        })
    }

    /// Whether reading `element` is worth trying. One that can be empty decides by reading nothing.
    fn may_start(&self, p: &mut Parser<'_>, element: &Element) -> bool {
        match element.step {
            Step::Variable {
                variable: Variable::Attribute(index),
                qualified,
            } => {
                let notation = self.fields[index].constraint.notation();
                attribute::starts_here(p, notation.qualified(qualified))
            }
            _ => attribute::at_literal(p, element).unwrap_or(true),
        }
    }

    fn read(
        &self,
        p: &mut Parser<'_>,
        elements: &[Element],
        params: &mut [Option<Attr>],
    ) -> Result {
        for element in elements {
            match &element.step {
                Step::Keyword(word) => p.expect_keyword(word)?,
                Step::Punctuation(sign) => p.expect(sign)?,
                &Step::Variable {
                    variable: Variable::Attribute(index),
                    qualified,
                } if !self.may_be_absent(index) || self.may_start(p, element) => {
                    params[index] = Some(self.value(p, index, qualified)?);
                }
                Step::Flag(index) => params[*index] = Some(Attr::UNIT),
                Step::Group(group) => {
                    let (head, rest) = group.split_at_guard();
                    let start = p.offset();
                    if head.last().is_some_and(|guard| self.may_start(p, guard)) {
                        self.read(p, head, params)?;
                    }
                    self.read(
                        p,
                        if p.offset() == start {
                            &group.otherwise
                        } else {
                            rest
                        },
                        params,
                    )?;
                }
                Step::Custom(index) => (self.directives[*index].parse)(p, params)?,
                Step::Params(entries) => self.in_order(p, entries, params)?,
                Step::Struct(entries) => self.by_name(p, entries, params)?,
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn may_be_absent(&self, index: usize) -> bool {
        self.fields[index].arity != Arity::One || self.absent[index].is_some()
    }

    fn value(&self, p: &mut Parser<'_>, index: usize, qualified: bool) -> Result<Attr> {
        let notation = self.fields[index]
            .constraint
            .notation()
            .qualified(qualified);
        let first = attribute::parse(p, notation)?;
        if self.fields[index].arity != Arity::Variadic {
            return Ok(first);
        }
        let mut items = vec![first];
        while p.eat(",") {
            items.push(attribute::parse(p, notation)?);
        }
        Ok(Attr::array(&items))
    }

    /// Whether the entry is a list that would run into the entries after it without `[..]`.
    pub(super) fn is_bracketed(&self, entries: &[Entry], position: usize) -> bool {
        let entry = &entries[position];
        position + 1 < entries.len()
            && self.fields[entry.param].arity == Arity::Variadic
            && matches!(entry.value.step, Step::Variable { .. })
    }

    fn entry(
        &self,
        p: &mut Parser<'_>,
        entries: &[Entry],
        position: usize,
        params: &mut [Option<Attr>],
    ) -> Result {
        let value = std::slice::from_ref(&entries[position].value);
        if !self.is_bracketed(entries, position) {
            return self.read(p, value, params);
        }
        p.expect("[")?;
        self.read(p, value, params)?;
        p.expect("]")
    }

    /// Reads `params`. An optional one is taken to be absent if no value of its kind comes next.
    fn in_order(
        &self,
        p: &mut Parser<'_>,
        entries: &[Entry],
        params: &mut [Option<Attr>],
    ) -> Result {
        let start = p.offset();
        for (position, entry) in entries.iter().enumerate() {
            let required = !self.may_be_absent(entry.param) || self.is_bracketed(entries, position);
            let before = p.offset();
            match before == start {
                true => {}
                false if required => p.expect(",")?,
                false if p.eat(",") => {}
                false => continue,
            }
            let value = p.offset();
            self.entry(p, entries, position, params)?;
            if p.offset() == value {
                p.seek(before);
            }
        }
        Ok(())
    }

    /// Reads `struct(..)`.
    fn by_name(
        &self,
        p: &mut Parser<'_>,
        entries: &[Entry],
        params: &mut [Option<Attr>],
    ) -> Result {
        let name = |entry: &Entry| self.fields[entry.param].name;
        let mut seen = vec![false; entries.len()];
        let mut before = p.offset();
        let mut more = p.peek().is_ascii_alphabetic() || p.peek() == b'_';
        while more {
            let at = p.offset();
            let key = p.keyword()?;
            let Some(position) = entries.iter().position(|entry| name(entry) == key) else {
                if p.peek() != b'=' {
                    p.seek(before);
                    break;
                }
                let names = Vec::from_iter(entries.iter().map(name)).join(", ");
                let error = p.error_at(at, format!("there is no parameter '{key}'"));
                return Err(error.help(format!("the parameters are: {names}")));
            };
            if std::mem::replace(&mut seen[position], true) {
                return Err(p.error_at(at, format!("parameter '{key}' is given twice")));
            }
            p.expect("=")?;
            let value = p.offset();
            self.entry(p, entries, position, params)?;
            if p.offset() == value {
                return Err(p.error(format!("expected a value for '{key}'")));
            }
            before = p.offset();
            more = p.eat(",");
            // What follows the comma may belong to the rest of the format.
            if more && !p.peek().is_ascii_alphabetic() && p.peek() != b'_' {
                p.seek(before);
                break;
            }
        }
        Ok(())
    }
}
