//! Descriptions of ops and dialects.
//!
//! [`dialect!`](crate::dialect) expands to these tables, and one parser, printer and verifier run them.
//! Every field is public, so a description can also be built at run time and leaked.

use std::fmt;

pub use implir_ods::Arity;

use crate::constraints::{AttrConstraint, TypeConstraint};
use crate::format::Directive;
use crate::{
    Attr, Builder, ContextBuilder, Folded, InterfaceModel, Ir, Name, Namer, Op, OpId, OpParser,
    OpPrinter, OpState, ParametricDef, Result, TraitUse, Type, TypeList, ValueId,
};

/// The description of an op.
#[derive(Clone, Copy)]
pub struct OpDef {
    /// The full name, such as `arith.addi`.
    pub name: &'static str,
    /// The documentation, in Markdown.
    pub doc: &'static str,
    /// The operand fields.
    pub operands: &'static [ValueField],
    /// The result fields.
    pub results: &'static [ValueField],
    /// The inherent attributes. Each has the property slot of its position.
    pub attributes: &'static [AttrField],
    /// The region fields.
    pub regions: &'static [RegionField],
    /// The successor fields.
    pub successors: &'static [SuccessorField],
    /// The traits that the op names. [`OpKind`](crate::OpKind) adds the implied ones.
    pub traits: &'static [TraitUse],
    /// The methods of its interfaces, implied ones included.
    pub interfaces: &'static [InterfaceModel],
    /// How the op is written.
    pub syntax: Syntax,
    /// The op's own code.
    pub hooks: &'static OpHooks,
}

impl OpDef {
    /// An op with no fields, traits or hooks, for use with struct update syntax.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            doc: "",
            operands: &[],
            results: &[],
            attributes: &[],
            regions: &[],
            successors: &[],
            traits: &[],
            interfaces: &[],
            syntax: Syntax::Generic,
            hooks: &OpHooks::NONE,
        }
    }
}

impl fmt::Debug for OpDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("OpDef").field(&self.name).finish()
    }
}

/// A named operand or result, or a group of them.
#[derive(Clone, Copy, Debug)]
pub struct ValueField {
    /// The name that formats and traits use.
    pub name: &'static str,
    /// How many values the field holds.
    pub arity: Arity,
    /// What each value's type must satisfy.
    pub constraint: &'static TypeConstraint,
    /// Where the type comes from, if another field decides it.
    pub derived: Option<Derived>,
}

/// Maps a type to the types of a field. A description that is made at run time can capture data in it.
pub type TypeMap = &'static (dyn Fn(Type) -> Option<TypeList> + Sync);

/// Gives the default of an attribute or a parameter.
pub type MakeDefault = &'static (dyn Fn() -> Attr + Sync);

/// How the types of a field follow from the type of another.
#[derive(Clone, Copy)]
pub struct Derived {
    /// The name of an operand, result or attribute.
    pub from: &'static str,
    /// Maps that field's type to this field's types, or fails. `None` keeps the type.
    pub map: Option<TypeMap>,
}

/// An inherent attribute, stored as a property.
#[derive(Clone, Copy)]
pub struct AttrField {
    /// The name, as MLIR text spells it.
    pub name: &'static str,
    /// What the attribute must satisfy.
    pub constraint: &'static AttrConstraint,
    /// Whether a valid op may lack it.
    pub optional: bool,
    /// The default. It is stored when the op is created, unless the field is also optional.
    pub default: Option<MakeDefault>,
}

/// A named region, or a group of them.
#[derive(Clone, Copy, Debug)]
pub struct RegionField {
    /// The name that formats use.
    pub name: &'static str,
    /// How many regions the field holds.
    pub arity: Arity,
    /// Traits of this field alone, such as `SizedRegion<1>`.
    pub traits: &'static [TraitUse],
}

/// A named successor, or a group of them.
#[derive(Clone, Copy, Debug)]
pub struct SuccessorField {
    /// The name that formats use.
    pub name: &'static str,
    /// How many successors the field holds.
    pub arity: Arity,
}

/// How an op is written after its name.
#[derive(Clone, Copy, Debug)]
pub enum Syntax {
    /// Only in the generic form.
    Generic,
    /// By an assembly format.
    Format {
        /// The format, in ODS's `assemblyFormat` language.
        text: &'static str,
        /// The code behind its `custom<...>` directives.
        directives: &'static [Directive],
    },
    /// By its own parser and printer.
    Custom {
        /// Reads what follows the name.
        parse: fn(&mut OpParser<'_, '_>, &mut OpState) -> Result,
        /// Writes what follows the name, with its leading space.
        print: fn(&mut OpPrinter<'_>, Op<'_>),
    },
}

/// Folds an op, given the constant value of each operand that has one.
pub type FoldHook = fn(Op<'_>, &[Option<Attr>]) -> Option<Folded>;

/// Works out the result types of an op that is about to be created.
pub type InferHook = fn(&Ir, &OpState) -> Result<TypeList>;

/// Creates a constant of a type, if the dialect can.
pub type ConstantHook = fn(&mut Builder<'_>, Attr, Type) -> Option<ValueId>;

/// The code that an op brings with it.
#[derive(Clone, Copy, Debug)]
pub struct OpHooks {
    /// Runs after the fields and traits are verified, and before the ops in the regions are.
    pub verify: Option<fn(Op<'_>) -> Result>,
    /// Runs after the ops in the regions are verified.
    pub verify_regions: Option<fn(Op<'_>) -> Result>,
    /// Folds the op.
    pub fold: Option<FoldHook>,
    /// Rewrites towards a canonical form.
    pub canonicalize: &'static [Canonicalizer],
    /// Suggests names for printing.
    pub result_names: Option<fn(Op<'_>, &mut Namer)>,
    /// Infers the result types.
    pub infer: Option<InferHook>,
    /// The dialect whose prefix may be left out inside the op's regions.
    pub default_dialect: Option<&'static str>,
}

impl OpHooks {
    /// No hooks.
    pub const NONE: Self = Self {
        verify: None,
        verify_regions: None,
        fold: None,
        canonicalize: &[],
        result_names: None,
        infer: None,
        default_dialect: None,
    };
}

/// A rewrite that the canonicalizer tries.
#[derive(Clone, Copy, Debug)]
pub struct Canonicalizer {
    /// Rewrites the op, and says whether it changed anything.
    pub rewrite: fn(&mut Builder<'_>, OpId) -> bool,
    /// Rewrites with a higher benefit are tried first.
    pub benefit: u16,
    /// The name, for messages.
    pub name: &'static str,
}

/// The description of a dialect.
#[derive(Clone, Copy)]
pub struct DialectDef {
    /// The prefix of its ops, types and attributes.
    pub name: &'static str,
    /// The documentation, in Markdown.
    pub doc: &'static str,
    /// Its ops.
    pub ops: &'static [&'static OpDef],
    /// Its types.
    pub types: &'static [&'static ParametricDef],
    /// Its attributes.
    pub attrs: &'static [&'static ParametricDef],
    /// Turns the results of folding into ops.
    pub constant: Option<ConstantHook>,
    /// Rewrites that are tried on ops of every kind.
    pub canonicalize: &'static [Canonicalizer],
    /// Runs once when the dialect is added to a context, to attach interfaces.
    pub setup: Option<fn(&mut ContextBuilder)>,
    /// Dialects that are added with this one. Cycles are allowed.
    pub depends: &'static [&'static DialectDef],
    /// Whether ops that it does not list pass as unregistered.
    pub open: bool,
    /// Whether types that it does not list are kept as text, even if it is not open.
    pub opaque_types: bool,
    /// Whether attributes that it does not list are kept as text, even if it is not open.
    pub opaque_attrs: bool,
    /// Checks a discardable attribute with this dialect's prefix, on any op.
    pub verify_attribute: Option<fn(Op<'_>, Name, Attr) -> Result>,
}

impl DialectDef {
    /// An empty dialect, for use with struct update syntax.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            doc: "",
            ops: &[],
            types: &[],
            attrs: &[],
            constant: None,
            canonicalize: &[],
            setup: None,
            depends: &[],
            open: false,
            opaque_types: false,
            opaque_attrs: false,
            verify_attribute: None,
        }
    }
}

impl fmt::Debug for DialectDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("DialectDef").field(&self.name).finish()
    }
}
