//! Reads an op by its format.

use implir_ods::format::{Clause, Element, Group, Step};
use smallvec::SmallVec;

use super::{Bindings, Program, Select, Variable, attribute};
use crate::traits::SingleBlock;
use crate::{Arity, Attr, OpKind, OpParser, OpState, RegionId, Result, TypeList};

/// Reads what follows the name of an op whose syntax is a format.
pub(crate) fn parse(p: &mut OpParser<'_, '_>, kind: &OpKind, state: &mut OpState) -> Result {
    let Some(Ok(program)) = Program::of(kind) else {
        let error = p.error(format!(
            "'{}' can only be read in generic form",
            kind.name()
        ));
        return Err(super::error(kind)
            .into_iter()
            .fold(error, |error, why| error.note(why)));
    };
    let mut reader = Reader {
        program,
        kind,
        state,
        bindings: Bindings::new(program.def),
    };
    reader.sequence(p, &program.format.elements, &[])?;
    reader.finish(p)
}

pub(super) struct Reader<'r> {
    pub(super) program: &'r Program,
    pub(super) kind: &'r OpKind,
    pub(super) state: &'r mut OpState,
    pub(super) bindings: Bindings,
}

impl Reader<'_> {
    /// Reads `elements`, which are there only if one of `anchor` is.
    fn sequence(
        &mut self,
        p: &mut OpParser<'_, '_>,
        elements: &[Element],
        anchor: &[Variable],
    ) -> Result {
        for element in elements {
            match &element.step {
                Step::Keyword(word) => p.expect_keyword(word)?,
                Step::Punctuation(sign) => p.expect(sign)?,
                &Step::Variable {
                    variable: variable @ Variable::Operands(Select::Field(field)),
                    ..
                } if self.program.def.operands[field].arity == Arity::One => {
                    self.bindings.set_operands(variable, [p.operand()?]);
                }
                &Step::Variable {
                    variable: variable @ Variable::Attribute(slot),
                    qualified,
                } => {
                    let field = &self.program.def.attributes[slot];
                    let notation = field.constraint.notation().qualified(qualified);
                    if !field.optional
                        || anchor == [variable]
                        || attribute::starts_here(p, notation)
                    {
                        self.state.properties[slot] = Some(attribute::parse(p, notation)?);
                    }
                }
                Step::Variable {
                    variable,
                    qualified,
                } => self.variable(p, *variable, *qualified)?,
                Step::Flag(slot) => self.state.properties[*slot] = Some(Attr::UNIT),
                Step::FunctionalType(inputs, results) => {
                    self.functional_type(p, *inputs, *results)?;
                }
                Step::AttrDict { keyword: true } => p.attr_dict_with_keyword(self.state)?,
                Step::AttrDict { keyword: false } if p.peek() == b'{' => p.attr_dict(self.state)?,
                Step::PropDict if p.peek() == b'<' => p.properties(self.kind, self.state)?,
                // Most groups are absent, and start with a word.
                Step::Group(group)
                    if group.otherwise.is_empty()
                        && let Some(Step::Keyword(word)) =
                            group.then.first().map(|first| &first.step)
                        && !p.at_keyword(word) => {}
                Step::Group(group) => self.group(p, group)?,
                Step::Oilist(clauses) => self.oilist(p, clauses)?,
                Step::Custom(index) => {
                    (self.program.directives[*index].parse)(p, &mut self.bindings, self.state)?;
                }
                _ => {}
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn variable(
        &mut self,
        p: &mut OpParser<'_, '_>,
        variable: Variable,
        qualified: bool,
    ) -> Result {
        let arity = self.program.arity(variable);
        match variable {
            Variable::Operands(_) => {
                let operands = list(p, arity, |p| p.at_operand(), |p| p.operand())?;
                self.bindings.set_operands(variable, operands);
            }
            Variable::OperandTypes(_) | Variable::ResultTypes(_) if arity == Arity::One => {
                let ty = attribute::parse_type(p, self.program.notation(variable, qualified))?;
                self.bindings.set_types(variable, [ty]);
            }
            Variable::OperandTypes(_) | Variable::ResultTypes(_) => {
                let types = list(p, arity, |p| p.at_type(), |p| p.ty())?;
                self.bindings.set_types(variable, types);
            }
            Variable::Regions(_) => {
                let regions = list(p, arity, |p| p.peek() == b'{', |p| self.region(p))?;
                self.bindings.set_regions(variable, regions);
            }
            Variable::Successors(_) => {
                let blocks = list(p, arity, |p| p.peek() == b'^', |p| p.successor())?;
                self.bindings.set_successors(variable, blocks);
            }
            Variable::Attribute(_) | Variable::AttrDict | Variable::PropDict => {}
        }
        Ok(())
    }

    fn region(&self, p: &mut OpParser<'_, '_>) -> Result<RegionId> {
        let region = p.region(&[])?;
        // As in ODS, `{}` is one empty block where a region can have no more.
        if self.kind.has_trait::<SingleBlock>() {
            p.ensure_terminator(region);
        }
        Ok(region)
    }

    #[inline(never)]
    fn functional_type(
        &mut self,
        p: &mut OpParser<'_, '_>,
        inputs: Variable,
        results: Variable,
    ) -> Result {
        p.expect("(")?;
        let types = if p.peek() == b')' {
            TypeList::new()
        } else {
            p.types()?
        };
        self.bindings.set_types(inputs, types);
        p.expect(")")?;
        p.expect("->")?;
        self.bindings.set_types(results, p.result_types()?);
        Ok(())
    }

    #[inline(never)]
    fn group(&mut self, p: &mut OpParser<'_, '_>, group: &Group) -> Result {
        let (head, rest) = group.split_at_guard();
        let start = p.offset();
        if head.last().is_some_and(|first| self.may_start(p, first)) {
            self.sequence(p, head, &[])?;
        }
        let has_then = p.offset() > start;
        let branch = if has_then { rest } else { &group.otherwise };
        let is_anchored = has_then != group.inverted;
        self.sequence(p, branch, if is_anchored { &group.anchor } else { &[] })
    }

    /// Whether reading `element` is worth trying. One that can be empty decides by reading nothing.
    #[inline]
    fn may_start(&self, p: &mut OpParser<'_, '_>, element: &Element) -> bool {
        match element.step {
            Step::Variable {
                variable: Variable::Attribute(slot),
                qualified,
            } => {
                let notation = self.program.def.attributes[slot].constraint.notation();
                attribute::starts_here(p, notation.qualified(qualified))
            }
            Step::Variable {
                variable: Variable::Regions(Select::Field(_)),
                ..
            } => p.peek() == b'{',
            _ => attribute::at_literal(p, element).unwrap_or(true),
        }
    }

    #[inline(never)]
    fn oilist(&mut self, p: &mut OpParser<'_, '_>, clauses: &[Clause]) -> Result {
        let mut seen = SmallVec::<[usize; 8]>::new();
        while let Some(index) = clauses
            .iter()
            .position(|c| self.may_start(p, &c.elements[0]))
        {
            let elements = &clauses[index].elements;
            if seen.contains(&index) {
                let literal = elements[0].literal().unwrap_or_default();
                return Err(p.error(format!("`{literal}` clause can appear at most once")));
            }
            seen.push(index);
            self.sequence(p, elements, &clauses[index].anchor)?;
        }
        Ok(())
    }
}

/// Reads as many items, with commas between them, as `arity` allows.
#[inline]
fn list<'s, 'i, T>(
    p: &mut OpParser<'s, 'i>,
    arity: Arity,
    at_item: impl Fn(&mut OpParser<'s, 'i>) -> bool,
    mut item: impl FnMut(&mut OpParser<'s, 'i>) -> Result<T>,
) -> Result<SmallVec<[T; 8]>> {
    let mut items = SmallVec::new();
    if arity == Arity::One || at_item(p) {
        items.push(item(p)?);
        while arity == Arity::Variadic && p.eat(",") {
            items.push(item(p)?);
        }
    }
    Ok(items)
}
