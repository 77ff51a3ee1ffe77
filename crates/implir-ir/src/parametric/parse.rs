//! Reads the parameters of a type or attribute by its format.

use implir_ods::format::{Element, Entry, Step, Variable};

use super::{ParamList, Program};
use crate::format::attribute;
use crate::{Arity, Attr, Parser, Result};

type Params = [Option<Attr>];

impl Program {
    pub(super) fn parse(&self, p: &mut Parser<'_>) -> Result<ParamList> {
        let mut params = ParamList::from_slice(&self.absent);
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

    fn read(&self, p: &mut Parser<'_>, elements: &[Element], params: &mut Params) -> Result {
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
                    let is_absent = p.offset() == start;
                    self.read(p, if is_absent { &group.otherwise } else { rest }, params)?;
                }
                Step::Custom(index) => (self.directives[*index].parse)(p, params)?,
                Step::Params(entries) => self.in_order(p, entries, params)?,
                Step::Struct(entries) => self.by_name(p, entries, params)?,
                _ => {}
            }
        }
        Ok(())
    }

    fn may_be_absent(&self, index: usize) -> bool {
        self.fields[index].arity != Arity::One || self.absent[index].is_some()
    }

    fn value(&self, p: &mut Parser<'_>, index: usize, qualified: bool) -> Result<Attr> {
        let field = &self.fields[index];
        let notation = field.constraint.notation().qualified(qualified);
        let first = attribute::parse(p, notation)?;
        if field.arity != Arity::Variadic {
            return Ok(first);
        }
        let mut items = vec![first];
        while eat_comma_before(p, |p| !at_key(p) && attribute::starts_here(p, notation)) {
            items.push(attribute::parse(p, notation)?);
        }
        Ok(Attr::array(&items))
    }

    /// Whether an entry of `params` is a list that would run into the next without `[..]`.
    pub(super) fn is_bracketed(&self, entries: &[Entry], position: usize) -> bool {
        position + 1 < entries.len()
            && self.fields[entries[position].param].arity == Arity::Variadic
    }

    /// Reads `params`. An optional one is taken to be absent if no value of its kind comes next.
    fn in_order(&self, p: &mut Parser<'_>, entries: &[Entry], params: &mut Params) -> Result {
        let start = p.offset();
        for (position, Entry { param, value }) in entries.iter().enumerate() {
            let is_bracketed = self.is_bracketed(entries, position);
            let follows_another = p.offset() > start;
            if follows_another && (is_bracketed || !self.may_be_absent(*param)) {
                p.expect(",")?;
            } else if follows_another && !eat_comma_before(p, |p| self.may_start(p, value)) {
                continue;
            }
            if is_bracketed {
                p.expect("[")?;
            }
            self.read(p, std::slice::from_ref(value), params)?;
            if is_bracketed {
                p.expect("]")?;
            }
        }
        Ok(())
    }

    /// Reads `struct(..)`.
    fn by_name(&self, p: &mut Parser<'_>, entries: &[Entry], params: &mut Params) -> Result {
        let name = |entry: &Entry| self.fields[entry.param].name;
        let mut seen = Vec::new();
        let mut more = at_key(p);
        while more {
            let at = p.offset();
            let key = p.keyword()?;
            let entry = entries
                .iter()
                .find(|entry| name(entry) == key)
                .ok_or_else(|| {
                    let names = Vec::from_iter(entries.iter().map(name)).join(", ");
                    let error = p.error_at(at, format!("there is no parameter '{key}'"));
                    error.help(format!("the parameters are: {names}"))
                })?;
            if seen.contains(&key) {
                return Err(p.error_at(at, format!("parameter '{key}' is given twice")));
            }
            seen.push(key);
            p.expect("=")?;
            let value = p.offset();
            self.read(p, std::slice::from_ref(&entry.value), params)?;
            if p.offset() == value {
                return Err(p.error(format!("expected a value for '{key}'")));
            }
            more = seen.len() < entries.len() && eat_comma_before(p, at_key);
        }
        Ok(())
    }
}

/// Reads a comma only if `continues` holds after it, since it may belong to the text around.
fn eat_comma_before<'s>(
    p: &mut Parser<'s>,
    continues: impl FnOnce(&mut Parser<'s>) -> bool,
) -> bool {
    let start = p.offset();
    let eaten = p.eat(",") && continues(p);
    if !eaten {
        p.seek(start);
    }
    eaten
}

/// Whether `name =` comes next.
fn at_key(p: &mut Parser<'_>) -> bool {
    let start = p.offset();
    let found = p.optional_keyword().is_some() && p.peek() == b'=';
    p.seek(start);
    found
}
