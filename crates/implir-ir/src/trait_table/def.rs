//! Descriptions of traits and of their uses.

use std::any::Any;
use std::fmt;

use super::{ImplementedBy, ShapeRule, Trait, TraitSlot};
use crate::{Op, Result};

/// Checks an op against one use of a trait, given that use's parameters.
pub type TraitVerifier = fn(Op<'_>, &[Param]) -> Result;

/// The description of a trait. Its address is its identity.
///
/// [`op_trait!`](crate::op_trait) writes these. To make one at run time, leak it:
///
/// ```
/// use implir_ir::{Implied, Trait, TraitDef, traits::SingleBlock};
///
/// let implies = vec![Implied { def: SingleBlock::DEF, arguments: &[] }].leak();
/// let scope = TraitDef { implies, ..TraitDef::new("Scope") }.leak();
/// assert_eq!(scope.implies[0].def.name, "SingleBlock");
/// ```
pub struct TraitDef {
    /// The name, without parameters.
    pub name: &'static str,
    /// The documentation, in Markdown.
    pub doc: &'static str,
    /// Whether this is a plain trait, an interface or a list.
    pub role: TraitRole,
    /// The parameters.
    pub params: &'static [ParamDef],
    /// The traits that come with this one, or the members of a list.
    pub implies: &'static [Implied],
    /// What the op must also have: one trait of each group.
    pub requires: &'static [&'static [&'static TraitDef]],
    /// What the op must not have.
    pub excludes: &'static [&'static TraitDef],
    /// What the op must look like.
    pub shape: &'static [ShapeRule],
    /// Whether its verifier runs before those of the other traits.
    pub structural: bool,
    /// Whether an op may have it more than once, with different parameters.
    pub repeatable: bool,
    /// Runs before the op's own verifier.
    pub verify: Option<TraitVerifier>,
    /// Runs after the ops in the regions are verified.
    pub verify_regions: Option<TraitVerifier>,
    /// Where tables keep this trait.
    pub slot: TraitSlot,
}

impl TraitDef {
    /// A trait with no parameters, relations or verifier, for use with struct update syntax.
    pub const fn new(name: &'static str) -> Self {
        Self {
            name,
            doc: "",
            role: TraitRole::Trait,
            params: &[],
            implies: &[],
            requires: &[],
            excludes: &[],
            shape: &[],
            structural: false,
            repeatable: false,
            verify: None,
            verify_regions: None,
            slot: TraitSlot::new(),
        }
    }

    /// Gives the description a fixed address for the rest of the process.
    pub fn leak(self) -> &'static Self {
        Box::leak(Box::new(self))
    }
}

impl PartialEq for TraitDef {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for TraitDef {}

impl fmt::Debug for TraitDef {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

/// The three things that [`op_trait!`](crate::op_trait) declares.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TraitRole {
    /// A plain trait.
    Trait,
    /// A trait with methods.
    Interface,
    /// A name for a set of traits. An op has it exactly when it has them all.
    List,
}

/// A parameter of a trait.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParamDef {
    /// The name in the declaration.
    pub name: &'static str,
    /// What it holds.
    pub kind: ParamKind,
}

/// What a parameter holds. Each kind has the [`Param`] variant of the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    /// One op.
    Op,
    /// Any number of ops.
    Ops,
    /// An integer.
    Int,
    /// One name, usually a field's.
    Name,
    /// Any number of names.
    Names,
}

/// The value of a trait's parameter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Param {
    /// The full name of an op.
    Op(&'static str),
    /// The full names of ops.
    Ops(&'static [&'static str]),
    /// An integer.
    Int(i64),
    /// A name.
    Name(&'static str),
    /// Names.
    Names(&'static [&'static str]),
}

impl Param {
    /// The op's full name, if this is one op.
    pub fn as_op(&self) -> Option<&'static str> {
        match *self {
            Self::Op(name) => Some(name),
            _ => None,
        }
    }

    /// The ops' full names, if this is a list of ops.
    pub fn as_ops(&self) -> Option<&'static [&'static str]> {
        match *self {
            Self::Ops(names) => Some(names),
            _ => None,
        }
    }

    /// The integer, if this is one.
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The name, if this is one name.
    pub fn as_name(&self) -> Option<&'static str> {
        match *self {
            Self::Name(name) => Some(name),
            _ => None,
        }
    }

    /// The names, if this is a list of names.
    pub fn as_names(&self) -> Option<&'static [&'static str]> {
        match *self {
            Self::Names(names) => Some(names),
            _ => None,
        }
    }

    /// Every op or name in the parameter.
    pub(super) fn words(&self) -> &[&'static str] {
        match self {
            Self::Op(word) | Self::Name(word) => std::slice::from_ref(word),
            Self::Ops(words) | Self::Names(words) => words,
            Self::Int(_) => &[],
        }
    }
}

impl fmt::Display for Param {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(value) => write!(f, "{value}"),
            _ => f.write_str(&self.words().join(", ")),
        }
    }
}

/// A trait with values for its parameters. Displays as `HasParent<scf.for, scf.if>`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TraitUse {
    /// The trait.
    pub def: &'static TraitDef,
    /// One value for each of its parameters.
    pub params: &'static [Param],
}

impl TraitUse {
    /// A use of a trait that has no parameters.
    pub const fn of<T: Trait>() -> Self {
        Self::with::<T>(&[])
    }

    /// A use of a trait with parameters.
    pub const fn with<T: Trait>(params: &'static [Param]) -> Self {
        let def = T::DEF;
        Self { def, params }
    }
}

impl fmt::Display for TraitUse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.def.name)?;
        if self.params.is_empty() {
            return Ok(());
        }
        let params: Vec<_> = self.params.iter().map(Param::to_string).collect();
        write!(f, "<{}>", params.join(", "))
    }
}

/// One step of implication.
#[derive(Clone, Copy, Debug)]
pub struct Implied {
    /// The trait that is implied.
    pub def: &'static TraitDef,
    /// The arguments for each of its parameters. Those for a list of ops or names are joined.
    pub arguments: &'static [&'static [TraitArgument]],
}

/// What a trait passes to a trait that it implies.
#[derive(Clone, Copy, Debug)]
pub enum TraitArgument {
    /// A fixed value.
    Given(Param),
    /// Its own parameter at this position.
    Forwarded(usize),
}

/// The methods of one interface for one op.
#[derive(Clone, Copy)]
pub struct InterfaceModel {
    pub(crate) interface: &'static TraitDef,
    pub(crate) methods: &'static (dyn Any + Sync),
}

impl InterfaceModel {
    /// The methods of the interface `I` that the typed op `O` implements.
    pub const fn of<I: ImplementedBy<O>, O>() -> Self {
        Self::new::<I>(I::METHODS)
    }

    /// A table of methods written by hand, which can serve an op that has no Rust type.
    pub const fn new<I: super::Interface>(methods: &'static I::Methods) -> Self {
        let interface = I::DEF;
        Self { interface, methods }
    }
}

impl fmt::Debug for InterfaceModel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let name = self.interface.name;
        f.debug_tuple("InterfaceModel").field(&name).finish()
    }
}
