//! The op parser.
//!
//! In a large file the bodies of functions are first skipped by matching braces, then parsed in
//! parallel. Any failure on that path starts over serially, so errors never depend on it.

mod deferred;
mod file;
mod names;
mod op;
mod recent_names;
mod region;

pub use file::SourceFile;

use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

use crate::{Attr, Ir, KindId, Loc, Name, OpState, Parser, Result, Type, ValueId};
use deferred::Deferrals;
use names::Scopes;

/// A use of a value, such as `%x#1`, whose type is not known yet.
#[derive(Clone, Copy, Debug, Default)]
pub struct Operand {
    /// Where the `%` is.
    offset: u32,
    /// The length of the name, with the `%`.
    len: u32,
    number: u32,
}

impl Operand {
    /// Where it starts in the text.
    pub fn offset(self) -> usize {
        self.offset as usize
    }
}

/// Operands as they are read.
pub type OperandList = SmallVec<[Operand; 4]>;

/// An argument of a region's entry block that is named ahead of the region.
#[derive(Clone, Copy, Debug)]
pub struct Argument {
    /// Its name.
    pub name: Operand,
    /// Its type.
    pub ty: Type,
    /// The dictionary after its type, in a function's signature.
    pub attributes: Option<Attr>,
    /// Where it comes from.
    pub loc: Loc,
}

/// The op whose text is being read.
#[derive(Clone, Copy)]
struct Current {
    kind: KindId,
    loc: Loc,
    /// Where its regions are stored, once it has one.
    region_body: Option<u32>,
    names_results: bool,
}

/// Reads the custom form of an op. It dereferences to a [`Parser`], which reads everything else.
pub struct OpParser<'s, 'i> {
    parser: Parser<'s>,
    ir: &'i mut Ir,
    scopes: &'i mut Scopes,
    /// Where the current op and its operands are stored.
    body: u32,
    current: Current,
    default_dialect: &'static str,
    depth: usize,
    deferrals: Option<Deferrals>,
    /// Locations that name an alias which is not defined yet.
    unresolved_locations: Vec<(Loc, &'s str, usize)>,
}

impl<'s> OpParser<'s, '_> {
    /// The IR that is being built.
    pub fn ir(&self) -> &Ir {
        self.ir
    }

    /// The same, for a parser that adds blocks or ops to a region that it has read.
    pub fn ir_mut(&mut self) -> &mut Ir {
        self.ir
    }

    /// Whether the text gives names to the results of the op that is being read.
    pub fn names_results(&self) -> bool {
        self.current.names_results
    }

    /// Whether an operand comes next.
    #[inline]
    pub fn at_operand(&self) -> bool {
        self.peek() == b'%'
    }

    /// Reads a value's name where it is defined, so without a `#number`.
    #[inline(always)]
    pub fn value_name(&mut self) -> Result<Operand> {
        if !self.at_operand() {
            return Err(self.error_missing("expected SSA operand"));
        }
        let offset = self.offset() as u32;
        Ok(Operand {
            offset,
            len: self.skip_suffix_id(b'%')? as u32,
            number: 0,
        })
    }

    /// Reads `%name` or `%name#number`.
    #[inline(always)]
    pub fn operand(&mut self) -> Result<Operand> {
        let mut operand = self.value_name()?;
        if self.peek() == b'#' {
            let at = self.offset();
            let number = self.suffix_id(b'#')?.parse();
            operand.number =
                number.map_err(|_| self.error_at(at, "invalid SSA value result number"))?;
        }
        Ok(operand)
    }

    /// Reads operands separated by commas. There may be none.
    #[inline]
    pub fn operands(&mut self) -> Result<OperandList> {
        let mut operands = OperandList::new();
        let mut more = self.at_operand();
        while more {
            operands.push(self.operand()?);
            more = self.eat(",");
        }
        Ok(operands)
    }

    /// Reads operands between two brackets, such as `"("` and `")"`.
    pub fn operands_in(&mut self, open: &str, close: &str) -> Result<OperandList> {
        self.expect(open)?;
        let operands = self.operands()?;
        self.expect(close)?;
        Ok(operands)
    }

    /// Gives each operand its type, and appends them to the op.
    pub fn add_operands(
        &mut self,
        state: &mut OpState,
        operands: &[Operand],
        types: &[Type],
    ) -> Result {
        if operands.len() != types.len() {
            let (operands, types) = (operands.len(), types.len());
            let message = format!(
                "number of operands and types do not match: got {operands} operands and {types} types"
            );
            return Err(crate::Diagnostic::error(state.loc, message));
        }
        for (operand, ty) in operands.iter().zip(types) {
            state.operands.push(self.resolve(*operand, *ty)?);
        }
        Ok(())
    }

    /// Gives all operands one type, and appends them to the op.
    pub fn add_operands_of(
        &mut self,
        state: &mut OpState,
        operands: &[Operand],
        ty: Type,
    ) -> Result {
        for operand in operands {
            state.operands.push(self.resolve(*operand, ty)?);
        }
        Ok(())
    }

    /// The value that an operand names, which must have the type `ty`.
    #[inline(always)]
    pub fn resolve(&mut self, operand: Operand, ty: Type) -> Result<ValueId> {
        match self.scopes.lookup(self.parser.text(), operand) {
            Some(value) if value.body == self.body && self.ir.ty(value) == ty => Ok(value),
            _ => self.resolve_unusual(operand, ty),
        }
    }

    /// Reads the name of a region argument whose type the syntax implies.
    pub fn argument_of(&mut self, ty: Type) -> Result<Argument> {
        let loc = self.loc();
        let name = self.value_name()?;
        Ok(Argument {
            name,
            ty,
            attributes: None,
            loc: self.trailing_location(loc)?,
        })
    }

    /// Reads `%name: type`, then a dictionary if `with_attributes` allows one.
    pub fn argument(&mut self, with_attributes: bool) -> Result<Argument> {
        let loc = self.loc();
        let name = self.value_name()?;
        self.expect_for(":", " and type for SSA operand")?;
        let ty = self.ty()?;
        let attributes = if with_attributes {
            self.optional_dictionary()?
        } else {
            None
        };
        Ok(Argument {
            name,
            ty,
            attributes,
            loc: self.trailing_location(loc)?,
        })
    }

    /// Reads `(%a = %x, %b = %y)`. The caller gives the arguments their types.
    pub fn assignments(&mut self) -> Result<(SmallVec<[Argument; 4]>, OperandList)> {
        let (mut arguments, mut operands) = (SmallVec::new(), OperandList::new());
        self.parenthesized(|p| {
            arguments.push(p.argument_of(Type::NONE)?);
            p.expect("=")?;
            operands.push(p.operand()?);
            Ok(())
        })?;
        Ok((arguments, operands))
    }

    /// Reads `(item, item)` or `()`.
    pub fn parenthesized(&mut self, mut item: impl FnMut(&mut Self) -> Result) -> Result {
        self.expect("(")?;
        let mut more = !self.at(")");
        while more {
            item(self)?;
            more = self.eat(",");
        }
        self.expect(")")
    }

    /// Reads a dictionary if one comes next. An empty one counts as none.
    pub fn optional_dictionary(&mut self) -> Result<Option<Attr>> {
        let entries = if self.peek() == b'{' {
            self.dictionary_entries()?
        } else {
            Vec::new()
        };
        Ok((!entries.is_empty()).then(|| Attr::dictionary(entries)))
    }

    /// Reads the op's attribute dictionary, if one comes next.
    #[inline]
    pub fn attr_dict(&mut self, state: &mut OpState) -> Result {
        if self.peek() == b'{' {
            let entries = self.dictionary_entries()?;
            self.add_attributes(state, entries);
        }
        Ok(())
    }

    /// Reads `attributes {...}`, if that comes next.
    #[inline]
    pub fn attr_dict_with_keyword(&mut self, state: &mut OpState) -> Result {
        if self.eat_keyword("attributes") {
            let entries = self.dictionary_entries()?;
            self.add_attributes(state, entries);
        }
        Ok(())
    }

    /// Adds attributes with distinct names to an op, the declared ones as properties.
    pub fn add_attributes(&self, state: &mut OpState, entries: Vec<(Name, Attr)>) {
        let kind = self.context().kind(state.kind);
        let earlier = state.attributes.len();
        for (name, value) in entries {
            if let Some(slot) = op::property_slot(kind, name) {
                state.properties[slot] = Some(value);
            } else if let Some(entry) = state.attributes[..earlier].iter_mut().find(|e| e.0 == name)
            {
                entry.1 = value;
            } else {
                state.attributes.push((name, value));
            }
        }
    }

    /// Reads a `loc(...)` if one comes next, for the thing whose text is at `loc`.
    #[inline]
    pub fn trailing_location(&mut self, loc: Loc) -> Result<Loc> {
        if self.peek() == b'l' && self.eat_keyword("loc") {
            self.stated_location(loc)
        } else {
            Ok(loc)
        }
    }

    fn stated_location(&mut self, loc: Loc) -> Result<Loc> {
        let origins = self.context().origins();
        let loc = origins.stated(loc);
        self.expect_for("(", " in location")?;
        let at = self.offset();
        let alias = if self.peek() == b'#' {
            let length = self.skip_suffix_id(b'#')?;
            Some(&self.text()[at..at + length])
        } else {
            None
        };
        match alias.filter(|name| !name.contains('.') && !self.at("<")) {
            Some(name) => match self.location_alias(name) {
                Some(location) => self.state_location(loc, location, at)?,
                None => self.unresolved_locations.push((loc, name, at)),
            },
            None => {
                self.seek(at);
                origins.state(loc, self.location()?);
            }
        }
        self.expect_for(")", " in location")?;
        Ok(loc)
    }

    fn resolve_locations(&mut self) -> Result {
        for (loc, name, at) in std::mem::take(&mut self.unresolved_locations) {
            let Some(location) = self.location_alias(name) else {
                return Err(self.error_at(at, "operation location alias was never defined"));
            };
            self.state_location(loc, location, at)?;
        }
        Ok(())
    }

    fn state_location(&self, loc: Loc, aliased: Attr, at: usize) -> Result {
        if aliased.as_location().is_none() {
            return Err(self.error_at(at, format_args!("expected location, but found '{aliased}'")));
        }
        self.context().origins().state(loc, aliased);
        Ok(())
    }
}

impl<'s> Deref for OpParser<'s, '_> {
    type Target = Parser<'s>;

    #[inline]
    fn deref(&self) -> &Parser<'s> {
        &self.parser
    }
}

impl DerefMut for OpParser<'_, '_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.parser
    }
}
