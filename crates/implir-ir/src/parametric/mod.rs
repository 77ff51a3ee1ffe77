//! A dialect's own types and attributes, and enums.
//!
//! A type or attribute is a description and a list of parameters, each of which is an attribute or
//! absent. One parser and one printer follow the description.

mod enums;
mod impls;
mod parse;
mod print;
mod traits;

pub use enums::EnumDef;
pub use traits::{OfferedBy, TraitRequest};

use std::fmt;

use implir_ods::format::{Format, FormatError};
use once_cell::sync::OnceCell;

use crate::constraints::AttrConstraint;
use crate::format::attribute;
use crate::{Arity, Attr, Parser, Printer, Result};

/// The parameters of a type or attribute.
pub type ParamList = smallvec::SmallVec<[Option<Attr>; 4]>;

/// Checks the parameters of a type or attribute, and says what is wrong with them.
pub type ParamVerifier = fn(&[Option<Attr>]) -> std::result::Result<(), String>;

/// Answers a query for a trait of the type or attribute that has these parameters.
#[doc(hidden)]
pub type TraitProvider = fn(&[Option<Attr>], &mut TraitRequest<'_>);

/// The description of a dialect's type or attribute.
pub struct ParametricDef {
    /// The full name, such as `toy.struct`.
    pub name: &'static str,
    /// The documentation, in Markdown.
    pub doc: &'static str,
    /// The parameters.
    pub params: &'static [ParamField],
    /// How the parameters are written.
    pub syntax: ParamSyntax,
    /// Runs once each parameter is known to meet its constraint.
    pub verify: Option<ParamVerifier>,
    /// Offers each of the traits that [`value_trait!`](crate::value_trait) declared and this has.
    pub traits: Option<TraitProvider>,
}

/// A parameter of a type or attribute.
#[derive(Clone, Copy)]
pub struct ParamField {
    /// The name that formats use.
    pub name: &'static str,
    /// How many values it holds. Those of a variadic one are stored as an array.
    pub arity: Arity,
    /// What each value must satisfy.
    pub constraint: &'static AttrConstraint,
    /// The value that it has if the text gives none.
    pub default: Option<crate::MakeDefault>,
}

/// How the parameters of a type or attribute are written.
pub struct ParamSyntax(Grammar);

enum Grammar {
    Format {
        text: &'static str,
        directives: &'static [ParamDirective],
        program: OnceCell<std::result::Result<Program, FormatError>>,
    },
    Custom {
        parse: fn(&mut Parser<'_>) -> Result<Vec<Option<Attr>>>,
        print: fn(&mut Printer<'_>, &[Option<Attr>]),
    },
}

/// The code behind one `custom<..>` in the format of a type or attribute.
#[derive(Clone, Copy)]
pub struct ParamDirective {
    /// Reads the directive into the parameters.
    pub parse: fn(&mut Parser<'_>, &mut [Option<Attr>]) -> Result,
    /// Writes the directive.
    pub print: fn(&mut Printer<'_>, &[Option<Attr>]),
}

/// A format with what running it needs.
struct Program {
    format: Format,
    fields: &'static [ParamField],
    directives: &'static [ParamDirective],
    /// What each parameter is when the text leaves it out.
    absent: Vec<Option<Attr>>,
}

impl ParamField {
    /// A parameter that is always there.
    pub const fn new(name: &'static str, constraint: &'static AttrConstraint) -> Self {
        Self {
            name,
            arity: Arity::One,
            constraint,
            default: None,
        }
    }

    fn absent(&self) -> Option<Attr> {
        match self.arity {
            Arity::Variadic => Some(Attr::array(&[])),
            _ => self.default.map(|default| default()),
        }
    }

    fn check(&self, value: Option<Attr>) -> std::result::Result<(), String> {
        let (name, constraint) = (self.name, self.constraint);
        let items = match (self.arity, &value) {
            (Arity::Optional, _) | (Arity::One, Some(_)) => value.as_slice(),
            (_, None) => return Err(format!("parameter '{name}' is missing")),
            (Arity::Variadic, Some(list)) => {
                (list.as_array()).ok_or_else(|| format!("parameter '{name}' must be a list"))?
            }
        };
        match items.iter().find(|&&item| !constraint.accepts(item)) {
            Some(item) => Err(format!(
                "parameter '{name}' must be {constraint}, but got {item}"
            )),
            None => Ok(()),
        }
    }
}

impl ParamSyntax {
    /// By an assembly format, with the code of each `custom<..>` in order.
    pub const fn format(text: &'static str, directives: &'static [ParamDirective]) -> Self {
        Self(Grammar::Format {
            text,
            directives,
            program: OnceCell::new(),
        })
    }

    /// By functions that read and write what follows the name.
    pub const fn custom(
        parse: fn(&mut Parser<'_>) -> Result<Vec<Option<Attr>>>,
        print: fn(&mut Printer<'_>, &[Option<Attr>]),
    ) -> Self {
        Self(Grammar::Custom { parse, print })
    }

    /// The assembly format, if there is one.
    pub fn text(&self) -> Option<&'static str> {
        match self.0 {
            Grammar::Format { text, .. } => Some(text),
            Grammar::Custom { .. } => None,
        }
    }
}

impl ParametricDef {
    /// Checks `params` against the constraints and then the verifier.
    ///
    /// # Errors
    /// With what is wrong with them.
    pub fn check(&self, params: &[Option<Attr>]) -> std::result::Result<(), String> {
        if params.len() != self.params.len() {
            return Err(format!("expected {} parameters", self.params.len()));
        }
        (self.params.iter().zip(params)).try_for_each(|(field, &value)| field.check(value))?;
        self.verify.map_or(Ok(()), |verify| verify(params))
    }

    /// Reads and checks what follows the name.
    pub(crate) fn parse_params(&self, p: &mut Parser<'_>) -> Result<ParamList> {
        let start = p.offset();
        let params = p.nested(|p| match (&self.syntax.0, self.program()) {
            (Grammar::Custom { parse, .. }, _) => parse(p).map(ParamList::from_vec),
            (_, Some(Ok(program))) => program.parse(p),
            (_, faulty) => {
                let error = p.error(format!("'{}' has a faulty format", self.name));
                let why = faulty.and_then(|faulty| faulty.as_ref().err());
                Err(why.into_iter().fold(error, |error, why| error.note(why)))
            }
        })?;
        let invalid = |why| p.error_at(start, format!("invalid '{}': {why}", self.name));
        self.check(&params).map_err(invalid)?;
        Ok(params)
    }

    /// Writes what follows the name.
    pub(crate) fn print_params(&self, params: &[Option<Attr>], p: &mut Printer<'_>) {
        crate::grow_stack(|| match (&self.syntax.0, self.program()) {
            (Grammar::Custom { print, .. }, _) => print(p, params),
            (_, Some(Ok(program))) => program.print(p, params),
            // Nothing can read one whose format is faulty.
            _ => {}
        });
    }

    /// Whether the parameters, written without the name before them, start here.
    pub(crate) fn starts_here(&self, p: &mut Parser<'_>) -> bool {
        match self.program() {
            Some(Ok(program)) => program.starts_here(p),
            _ => p.peek() == b'<',
        }
    }

    fn program(&self) -> Option<&std::result::Result<Program, FormatError>> {
        match &self.syntax.0 {
            Grammar::Format {
                text,
                directives,
                program,
            } => Some(program.get_or_init(|| Program::new(text, self.params, directives))),
            Grammar::Custom { .. } => None,
        }
    }
}

impl Program {
    fn new(
        text: &str,
        fields: &'static [ParamField],
        directives: &'static [ParamDirective],
    ) -> std::result::Result<Self, FormatError> {
        let described = Vec::from_iter(fields.iter().map(|field| {
            attribute::field(
                field.name,
                field.arity,
                field.constraint,
                field.default.is_some(),
            )
        }));
        let format = implir_ods::format::compile_params(text, &described)?;
        format.check_directives(directives.len())?;
        Ok(Self {
            format,
            fields,
            directives,
            absent: fields.iter().map(ParamField::absent).collect(),
        })
    }
}

impl fmt::Debug for ParametricDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("ParametricDef").field(&self.name).finish()
    }
}
