//! Reads and checks the parts of a format that may be absent: optional groups and `oilist`.

use std::ops::Range;

use super::lexer::Token;
use super::reader::{Language, Reader, Result};
use super::{Argument, Clause, Element, Field, FormatError, Group, Select, Step, Variable};

/// Which branch of a group holds the anchor, and where.
#[derive(Clone, Copy)]
struct Anchor {
    branch: usize,
    index: usize,
}

impl Reader<'_> {
    /// Reads an optional group from after its `(`.
    pub(super) fn group(&mut self, start: Range<usize>) -> Result<Step> {
        let mut anchor = None;
        let mut branches = [self.branch(0, &mut anchor)?, Vec::new()];
        if self.eat(':') {
            self.expect('(')?;
            branches[1] = self.branch(1, &mut anchor)?;
        }
        self.expect('?').map_err(|error| {
            error.help("a group ends in `)?`; literal parentheses go between backquotes")
        })?;
        let Some(Anchor { branch, index }) = anchor else {
            let error = FormatError::at(self.since(&start), "this group has no anchor");
            return Err(error.help("put `^` after the variable that decides whether it is printed"));
        };

        let first = branches[0].iter().position(|e| !e.is_whitespace());
        let Some(first) = first.filter(|&first| can_start_group(&branches[0][first])) else {
            let span = first.map_or(start, |first| branches[0][first].span.clone());
            let message = "a group must start with a literal, a variable or `custom<..>`";
            return Err(FormatError::at(span, message));
        };
        let variables = self.anchor_variables(&branches[branch][index])?;
        for element in branches.iter().flatten() {
            self.check_may_be_skipped(element)?;
        }
        if (branch, index) != (0, first) {
            self.elide_unit(&mut branches[branch][index]);
        }
        let [then, otherwise] = branches;
        Ok(Step::Group(Box::new(Group {
            then,
            otherwise,
            anchor: variables,
            inverted: branch == 1,
        })))
    }

    fn branch(&mut self, branch: usize, anchor: &mut Option<Anchor>) -> Result<Vec<Element>> {
        let mut elements = Vec::new();
        while !matches!(self.peek(), Token::Sign(')') | Token::End) {
            let index = elements.len();
            elements.push(self.element()?);
            let mark = self.here();
            if self.eat('^') && anchor.replace(Anchor { branch, index }).is_some() {
                return Err(FormatError::at(mark, "this group already has an anchor"));
            }
        }
        self.expect(')')?;
        Ok(elements)
    }

    fn may_be_absent(&self, variable: Variable) -> bool {
        let fields = self.signature.fields(variable);
        // A region is absent when it has no blocks.
        matches!(variable, Variable::Regions(_))
            || variable.select() == Some(Select::All)
            || fields.iter().any(Field::may_be_absent)
    }

    /// The variables whose presence makes `anchor` present.
    fn anchor_variables(&self, anchor: &Element) -> Result<Vec<Variable>> {
        let mut variables = anchor.variables(&self.customs);
        if let (Step::Custom(index), []) = (&anchor.step, variables.as_slice()) {
            let arguments = self.customs[*index].arguments.iter();
            variables.extend(arguments.filter_map(|argument| match argument {
                Argument::Ref(variable) => Some(*variable),
                _ => None,
            }));
        }
        variables.retain(|&variable| self.may_be_absent(variable));
        if variables.is_empty() {
            let error = FormatError::at(anchor.span.clone(), "this anchor is always present");
            return Err(error.help("anchor on something optional, variadic or with a default"));
        }
        Ok(variables)
    }

    /// Refuses an element without which the op could not be built.
    fn check_may_be_skipped(&self, element: &Element) -> Result<()> {
        let error = |message: String| Err(FormatError::at(element.span.clone(), message));
        if matches!(element.step, Step::AttrDict { .. } | Step::PropDict) {
            return error("the dictionary cannot be in a part that may be absent".into());
        }
        let is_needed = |variable: &Variable| match variable {
            // An op's attribute can still be given in the dictionary.
            Variable::Attribute(_) if self.language == Language::Op => false,
            Variable::AttrDict | Variable::PropDict => false,
            _ => !self.may_be_absent(*variable),
        };
        match element.variables(&self.customs).into_iter().find(is_needed) {
            Some(variable) => error(format!(
                "`{}` is always needed, so it cannot be in a part that may be absent",
                self.signature.spelling(variable)
            )),
            None => Ok(()),
        }
    }

    /// The text around a unit attribute already says that it is there.
    fn elide_unit(&self, element: &mut Element) {
        if let Step::Variable {
            variable: Variable::Attribute(index),
            ..
        } = element.step
            && self.signature.attributes[index].is_unit
        {
            element.step = Step::Flag(index);
        }
    }

    /// Reads the clauses between the parentheses of `oilist`.
    pub(super) fn oilist(&mut self) -> Result<Step> {
        let mut clauses: Vec<Clause> = Vec::new();
        loop {
            let clause = self.clause()?;
            let first = &clause.elements[0];
            if (clauses.iter()).any(|other| other.elements[0].literal() == first.literal()) {
                let message = "another clause starts with this literal";
                return Err(FormatError::at(first.span.clone(), message));
            }
            clauses.push(clause);
            if !self.eat('|') {
                return Ok(Step::Oilist(clauses));
            }
        }
    }

    fn clause(&mut self) -> Result<Clause> {
        let mut elements = vec![self.element()?];
        if elements[0].literal().is_none() {
            let message = "a clause of `oilist` must start with a literal";
            return Err(FormatError::at(elements[0].span.clone(), message));
        }
        let mut anchor = Vec::new();
        while !matches!(self.peek(), Token::Sign('|' | ')') | Token::End) {
            let element = self.element()?;
            self.check_may_be_skipped(&element)?;
            anchor.extend(element.variables(&self.customs));
            elements.push(element);
        }
        if let [_, only] = elements.as_mut_slice() {
            self.elide_unit(only);
        }
        Ok(Clause { elements, anchor })
    }
}

/// Whether the parser can tell from `element` that its group is there.
fn can_start_group(element: &Element) -> bool {
    use Step::{Custom, Params, Struct};
    element.literal().is_some()
        || matches!(
            element.step,
            Step::Variable { .. } | Custom(_) | Params(_) | Struct(_)
        )
}
