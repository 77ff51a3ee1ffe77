//! A dialect in implir's own terms. Every decision is taken before this is built, so the loader and
//! the importer only spell it out.

pub(crate) mod bundled;
pub(crate) mod catalogue;
mod constraint;

pub(crate) use constraint::{Arg, Expr};
use implir_ir::TraitDef;
use implir_ods::Arity;

pub(crate) struct Dialect {
    pub(crate) name: String,
    pub(crate) doc: String,
    /// Whether types that it does not list are kept as text.
    pub(crate) opaque_types: bool,
    pub(crate) opaque_attrs: bool,
    /// Each refers only to those before it.
    pub(crate) items: Vec<Item>,
    pub(crate) ops: Vec<Op>,
    pub(crate) omissions: Vec<Omission>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Subject {
    Type,
    Attr,
}

pub(crate) struct Item {
    pub(crate) ident: String,
    pub(crate) doc: String,
    pub(crate) subject: Subject,
    pub(crate) kind: ItemKind,
    pub(crate) omissions: Vec<Omission>,
}

pub(crate) enum ItemKind {
    Constraint { summary: String, definition: Expr },
    Enum(Enum),
    Parametric(Parametric),
}

pub(crate) struct Enum {
    pub(crate) storage: Storage,
    /// What stands between the flags of a bit enum.
    pub(crate) separator: Option<String>,
    pub(crate) cases: Vec<Case>,
}

pub(crate) enum Storage {
    Integer { width: u32 },
    Dialect { mnemonic: String, bare: bool },
}

pub(crate) struct Case {
    pub(crate) ident: String,
    /// The name in C++.
    pub(crate) symbol: String,
    pub(crate) keyword: String,
    pub(crate) value: u64,
}

/// A type or attribute of the dialect.
pub(crate) struct Parametric {
    pub(crate) mnemonic: String,
    pub(crate) params: Vec<Field>,
    pub(crate) format: String,
}

/// An operand, result, attribute or parameter.
pub(crate) struct Field {
    pub(crate) name: String,
    pub(crate) doc: String,
    pub(crate) arity: Arity,
    pub(crate) constraint: Expr,
    pub(crate) default: Option<Literal>,
    pub(crate) derived: Option<Derived>,
}

/// A default, which the field's constraint turns into an attribute.
#[derive(Clone, PartialEq)]
pub(crate) enum Literal {
    Bool(bool),
    Integer(i64),
    Float(f64),
    Text(String),
    Integers(Vec<i64>),
    EmptyArray,
    EmptyDictionary,
    /// A value of the enum that is this item.
    Enum(usize, u64),
    BundledEnum(&'static bundled::Bundled, u64),
}

/// How the types of a field follow from the type of another.
#[derive(Clone, PartialEq)]
pub(crate) struct Derived {
    pub(crate) from: String,
    pub(crate) steps: Vec<Step>,
}

/// A function of a type. One that gives a list comes last.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Step {
    ElementOrSelf,
    ComplexPart,
    BoolOfSameShape,
    Inputs,
    Results,
    /// The element type, once for each element.
    EachElement,
    /// A parameter of the type that is this item.
    Param {
        item: usize,
        index: usize,
    },
    /// The type that is this item, with the given type as its one parameter.
    Wrap {
        item: usize,
    },
}

/// The most elements that [`Step::EachElement`] spells out.
pub(crate) const MAX_ELEMENTS: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Op {
    pub(crate) ident: String,
    pub(crate) mnemonic: String,
    pub(crate) doc: String,
    pub(crate) operands: Vec<Field>,
    pub(crate) results: Vec<Field>,
    pub(crate) attributes: Vec<Field>,
    pub(crate) regions: Vec<Part>,
    pub(crate) successors: Vec<Part>,
    pub(crate) traits: Vec<Trait>,
    /// The traits that are known by name alone.
    pub(crate) cpp_traits: Vec<String>,
    pub(crate) format: Option<String>,
    /// What became of a declarative format without custom directives.
    pub(crate) format_fate: Option<FormatFate>,
    pub(crate) omissions: Vec<Omission>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FormatFate {
    Runs,
    /// It compiles, but C++ computes a type or reads a field.
    NeedsCpp,
    Faulty,
}

/// A region or a successor.
pub(crate) struct Part {
    pub(crate) name: String,
    pub(crate) arity: Arity,
    pub(crate) traits: Vec<Trait>,
}

/// A trait of implir's catalogue.
#[derive(Clone, PartialEq)]
pub(crate) struct Trait {
    pub(crate) def: &'static TraitDef,
    pub(crate) argument: TraitArgument,
}

#[derive(Clone, PartialEq)]
pub(crate) enum TraitArgument {
    None,
    Int(i64),
    Op(String),
    Ops(Vec<String>),
    Fields(Vec<String>),
}

/// Something that was left out.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Omission {
    pub(crate) gap: Gap,
    pub(crate) what: String,
}

/// What leaving something out means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gap {
    Syntax,
    Opaque,
    Constraint,
    Default,
    Trait,
    Effects,
    Code,
    Pattern,
}

impl Gap {
    pub(crate) fn of(self, what: impl AsRef<str>) -> Omission {
        Omission {
            gap: self,
            what: crate::markdown::one_line(what.as_ref()),
        }
    }
}

impl Subject {
    pub(crate) fn sigil(self) -> char {
        match self {
            Self::Type => '!',
            Self::Attr => '#',
        }
    }
}

impl Dialect {
    /// The attributes of bundled dialects that it names, one for each such dialect.
    pub(crate) fn bundled(&self) -> Vec<&'static bundled::Bundled> {
        let of_ops = self.ops.iter().flat_map(|op| &op.attributes);
        let fields = of_ops.chain(self.items.iter().flat_map(Item::params));
        let mut pending = Vec::from_iter(fields.map(|field| &field.constraint));
        pending.extend(self.items.iter().filter_map(|item| match &item.kind {
            ItemKind::Constraint { definition, .. } => Some(definition),
            _ => None,
        }));
        let mut found = Vec::new();
        while let Some(expr) = pending.pop() {
            match expr {
                Expr::Bundled(bundled) => found.push(*bundled),
                Expr::Any(parts) | Expr::All(parts) => pending.extend(parts),
                Expr::Not(inner) | Expr::Known(_, Arg::Inner(inner)) => pending.push(inner),
                _ => {}
            }
        }
        found.sort_by_key(|bundled| bundled.dialect.name);
        found.dedup_by_key(|bundled| bundled.dialect.name);
        found
    }
}

impl Step {
    pub(crate) fn gives_list(self, items: &[Item]) -> bool {
        match self {
            Self::Param { item, index } => items[item].params()[index].arity == Arity::Variadic,
            _ => matches!(self, Self::Inputs | Self::Results | Self::EachElement),
        }
    }
}

impl Item {
    pub(crate) fn params(&self) -> &[Field] {
        match &self.kind {
            ItemKind::Parametric(def) => &def.params,
            _ => &[],
        }
    }

    /// What follows the dialect's name in text, if the item defines a type or an attribute.
    pub(crate) fn mnemonic(&self) -> Option<&str> {
        match &self.kind {
            ItemKind::Parametric(Parametric { mnemonic, .. })
            | ItemKind::Enum(Enum {
                storage: Storage::Dialect { mnemonic, .. },
                ..
            }) => Some(mnemonic),
            _ => None,
        }
    }
}

impl Field {
    pub(crate) fn new(name: String, arity: Arity, constraint: Expr) -> Self {
        Self {
            name,
            doc: String::new(),
            arity,
            constraint,
            default: None,
            derived: None,
        }
    }
}

impl Trait {
    pub(crate) fn of<T: implir_ir::Trait>() -> Self {
        Self {
            def: T::DEF,
            argument: TraitArgument::None,
        }
    }
}

impl Op {
    pub(crate) fn has<T: implir_ir::Trait>(&self) -> bool {
        self.traits.iter().any(|own| own.def == T::DEF)
    }

    /// The operands, then the results.
    pub(crate) fn values(&self) -> impl Iterator<Item = &Field> {
        self.operands.iter().chain(&self.results)
    }

    /// The operand, result or attribute of this name.
    pub(crate) fn field(&self, name: &str) -> Option<&Field> {
        self.values()
            .chain(&self.attributes)
            .find(|field| field.name == name)
    }
}
