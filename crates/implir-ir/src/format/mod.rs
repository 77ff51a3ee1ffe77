//! The one parser and printer of every op that has an assembly format.
//!
//! An op's format is compiled on first use and kept in its [`OpKind`]. Nothing here allocates for
//! an op of ordinary size.

pub(crate) mod attribute;
mod bindings;
mod finish;
mod parse;
mod print;

pub use bindings::Bindings;
pub(crate) use bindings::Lists;
#[doc(hidden)]
pub use implir_ods::format::{Select, Variable};
pub(crate) use parse::parse;
pub(crate) use print::print;

use implir_ods::format::{Buildable, Field, Format, FormatError, Inference, Signature};

use crate::constraints::Notation;
use crate::traits::{AllTypesMatch, SameOperandsAndResultType, SameTypeOperands};
use crate::{
    Arity, Attr, AttrField, Op, OpDef, OpKind, OpParser, OpPrinter, OpState, Param, Result, Syntax,
    ValueField,
};

/// The code behind one `custom<..>` of an op's format. [`dialect!`](crate::dialect) writes these.
#[derive(Clone, Copy)]
pub struct Directive {
    /// Reads the directive. Attributes go into the state, and all else into the bindings.
    pub parse: fn(&mut OpParser<'_, '_>, &mut Bindings, &mut OpState) -> Result,
    /// Writes the directive.
    pub print: fn(&mut OpPrinter<'_>, Op<'_>),
}

/// What is worked out once for a kind of op.
pub(crate) struct Compiled {
    program: Option<std::result::Result<Program, FormatError>>,
    /// How a builder finds result types from operands and attributes.
    pub(crate) result_plan: Vec<Inference>,
}

/// A format with what running it needs.
struct Program {
    def: &'static OpDef,
    format: Format,
    directives: &'static [Directive],
    /// The default of each property slot.
    defaults: Vec<Option<Attr>>,
    /// The property slots that only a dictionary can show.
    loose: Vec<usize>,
    has_prop_dict: bool,
    /// Whether the text has `operands`, `type(operands)` or `type(results)`.
    has_whole_lists: bool,
}

impl Compiled {
    #[inline]
    pub(crate) fn of<'k>(kind: &'k OpKind, def: &'static OpDef) -> &'k Self {
        kind.format.get_or_init(|| {
            let signature = signature(kind, def);
            let mut known = vec![true; def.operands.len()];
            known.resize(def.operands.len() + def.results.len(), false);
            Self {
                result_plan: implir_ods::format::plan_types(&signature, &mut known),
                program: match def.syntax {
                    Syntax::Format { text, directives } => {
                        Some(Program::new(kind, def, text, directives, &signature))
                    }
                    _ => None,
                },
            }
        })
    }
}

/// What is wrong with the format of `kind`, if it has a faulty one.
///
/// [`dialect!`](crate::dialect) checks formats as it compiles, so this is for descriptions that
/// are made at run time. Such an op is still read and printed in generic form.
#[inline]
pub fn error(kind: &OpKind) -> Option<&FormatError> {
    Program::of(kind)?.as_ref().err()
}

impl Program {
    #[inline]
    fn of(kind: &OpKind) -> Option<&std::result::Result<Self, FormatError>> {
        Compiled::of(kind, kind.def()?).program.as_ref()
    }

    fn new(
        kind: &OpKind,
        def: &'static OpDef,
        text: &str,
        directives: &'static [Directive],
        signature: &Signature,
    ) -> std::result::Result<Self, FormatError> {
        let format = implir_ods::format::compile_op(text, signature)?;
        format.check_directives(directives.len())?;
        let whole = [
            Variable::Operands,
            Variable::OperandTypes,
            Variable::ResultTypes,
        ]
        .map(|variable| format.binds(variable(Select::All)));
        let is_loose = |&slot: &usize| match Some(slot) {
            at if at == kind.operand_segments_slot() => whole[0],
            at if at == kind.result_segments_slot() => whole[2],
            _ => !format.binds(Variable::Attribute(slot)),
        };
        let slots = 0..kind.property_names().len();
        let default = |slot| Some(def.attributes.get::<usize>(slot)?.default?());
        Ok(Self {
            def,
            directives,
            defaults: slots.clone().map(default).collect(),
            loose: slots.filter(is_loose).collect(),
            has_prop_dict: format.binds(Variable::PropDict),
            has_whole_lists: whole.contains(&true),
            format,
        })
    }

    /// How many things `variable` stands for.
    #[inline(always)]
    fn arity(&self, variable: Variable) -> Arity {
        match variable {
            Variable::Operands(Select::Field(i)) | Variable::OperandTypes(Select::Field(i)) => {
                self.def.operands[i].arity
            }
            Variable::ResultTypes(Select::Field(i)) => self.def.results[i].arity,
            Variable::Regions(Select::Field(i)) => self.def.regions[i].arity,
            Variable::Successors(Select::Field(i)) => self.def.successors[i].arity,
            _ => Arity::Variadic,
        }
    }

    /// How the type of a single operand or result is written.
    #[inline(always)]
    fn notation(&self, variable: Variable, qualified: bool) -> Notation {
        let field = match variable {
            Variable::OperandTypes(Select::Field(i)) => &self.def.operands[i],
            Variable::ResultTypes(Select::Field(i)) => &self.def.results[i],
            _ => return Notation::Plain,
        };
        field.constraint.notation().qualified(qualified)
    }
}

fn signature(kind: &OpKind, def: &'static OpDef) -> Signature<'static> {
    let value = |field: &ValueField| Field {
        buildable: match field.constraint.is_buildable() {
            true => Buildable::Yes,
            false => Buildable::No,
        },
        derived: (field.derived).map(|derived| (derived.from, derived.map.is_some())),
        ..Field::new(field.name, field.arity)
    };
    let attribute = |field: &AttrField| {
        let arity = if field.optional {
            Arity::Optional
        } else {
            Arity::One
        };
        attribute::field(field.name, arity, field.constraint, field.default.is_some())
    };
    let names = |params: &[Param]| {
        params
            .iter()
            .filter_map(Param::as_names)
            .collect::<Vec<_>>()
    };
    Signature {
        operands: def.operands.iter().map(value).collect(),
        results: def.results.iter().map(value).collect(),
        attributes: def.attributes.iter().map(attribute).collect(),
        regions: Vec::from_iter(def.regions.iter().map(|f| Field::new(f.name, f.arity))),
        successors: Vec::from_iter(def.successors.iter().map(|f| Field::new(f.name, f.arity))),
        same_operand_types: kind.has_trait::<SameTypeOperands>(),
        same_operand_and_result_types: kind.has_trait::<SameOperandsAndResultType>(),
        matching_types: Vec::from_iter(
            (kind.trait_uses::<AllTypesMatch>()).map(|params| names(params).concat()),
        ),
        infers_results: def.hooks.infer.is_some(),
    }
}
