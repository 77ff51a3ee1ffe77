//! A constraint, as `dialect!` spells it.

use super::bundled::Bundled;
use super::catalogue::{self, ATTRS};
use super::{Item, ItemKind, Subject};

#[derive(Clone, PartialEq)]
pub(crate) enum Expr {
    /// A name of the [catalogue](super::catalogue), with its argument.
    Known(&'static str, Arg),
    /// An item of the dialect, by its position.
    Item(usize),
    Bundled(&'static Bundled),
    /// At least two alternatives.
    Any(Vec<Expr>),
    /// At least two demands. The first with a notation says how a format writes the subject.
    All(Vec<Expr>),
    Not(Box<Expr>),
}

#[derive(Clone, PartialEq)]
pub(crate) enum Arg {
    None,
    Number(i64),
    Numbers(Vec<i64>),
    Text(String),
    Inner(Box<Expr>),
}

/// A kind of container, and the name for it with a constraint on its elements.
const CONTAINERS: &[(&str, &str)] = &[
    ("AnyShaped", "ShapedOf"),
    ("AnyTensor", "TensorOf"),
    ("AnyRankedTensor", "RankedTensorOf"),
    ("AnyUnrankedTensor", "UnrankedTensorOf"),
    ("AnyMemRef", "MemRefOf"),
    ("AnyUnrankedMemRef", "UnrankedMemRefOf"),
    ("AnyRankedOrUnrankedMemRef", "RankedOrUnrankedMemRefOf"),
    ("AnyVectorOfAnyRank", "VectorOf"),
    ("AnyVectorOfNonZeroRank", "VectorOfNonZeroRankOf"),
    ("AnyFixedVectorOfAnyRank", "FixedVectorOf"),
    ("AnyScalableVectorOfAnyRank", "ScalableVectorOf"),
];

fn is_ranked(container: &str) -> bool {
    matches!(container, "AnyRankedTensor" | "AnyMemRef") || container.contains("Vector")
}

impl Expr {
    pub(crate) const fn plain(name: &'static str) -> Self {
        Self::Known(name, Arg::None)
    }

    pub(crate) fn around(name: &'static str, inner: Self) -> Self {
        Self::Known(name, Arg::Inner(inner.into()))
    }

    pub(crate) fn anything(subject: Subject) -> Self {
        Self::plain(match subject {
            Subject::Type => "AnyType",
            Subject::Attr => "AnyAttr",
        })
    }

    pub(crate) fn is_anything(&self) -> bool {
        matches!(self, Self::Known("AnyType" | "AnyAttr", _))
    }

    /// What accepts if any of `parts` does.
    pub(crate) fn any(subject: Subject, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for part in parts.into_iter().flat_map(|part| match part {
            Self::Any(inner) => inner,
            other => vec![other],
        }) {
            let is_repeated = kept.contains(&part);
            match (kept.last_mut(), part) {
                (_, part) if part.is_anything() => return part,
                (
                    Some(Self::Known(last, Arg::Numbers(all))),
                    Self::Known(name, Arg::Numbers(more)),
                ) if *last == name => all.extend(more),
                _ if is_repeated => {}
                (_, part) => kept.push(part),
            }
        }
        match kept.len() {
            0 => Self::Not(Self::anything(subject).into()),
            1 => kept.remove(0),
            _ => Self::Any(kept),
        }
    }

    /// What accepts if all of `parts` do.
    pub(crate) fn all(subject: Subject, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut kept: Vec<Self> = Vec::new();
        for part in parts.into_iter().flat_map(Self::into_demands) {
            let is_redundant = part.is_anything() || kept.contains(&part);
            if !is_redundant && !kept.iter_mut().any(|earlier| earlier.absorb(&part)) {
                kept.push(part);
            }
        }
        match kept.len() {
            0 => Self::anything(subject),
            1 => kept.remove(0),
            _ => Self::All(kept),
        }
    }

    pub(crate) fn into_demands(self) -> Vec<Self> {
        match self {
            Self::All(demands) => demands,
            other => vec![other],
        }
    }

    /// In `dialect!` the first demand gives an attribute its Rust type, and one that only narrows has none.
    pub(crate) fn with_rust_type(self) -> Self {
        let only_narrows = |first: &Self| {
            matches!(first, Self::Known(name, _)
            if catalogue::find(ATTRS, name).is_some() && !name.contains("Attr") && *name != "ArrayOf")
        };
        if !only_narrows(if let Self::All(demands) = &self {
            &demands[0]
        } else {
            &self
        }) {
            return self;
        }
        Self::All([vec![Self::anything(Subject::Attr)], self.into_demands()].concat())
    }

    /// Narrows this to what `later` also accepts, if one name says both.
    fn absorb(&mut self, later: &Self) -> bool {
        let (Self::Known(name, own), Self::Known(other, argument)) = (&*self, later) else {
            return false;
        };
        let container = CONTAINERS
            .iter()
            .find(|pair| pair.0 == *name || pair.1 == *name);
        *self = match (*name, *other) {
            (_, "ShapedOf") if let (Some(pair), Arg::None) = (container, own) => {
                Self::Known(pair.1, argument.clone())
            }
            (_, "AnyShaped") if container.is_some() => return true,
            (_, "HasMinRank")
                if container.is_some_and(|pair| is_ranked(pair.0))
                    && *argument == Arg::Number(0) =>
            {
                return true;
            }
            (_, _) if container.is_some_and(|pair| pair.0 == *other) => return true,
            ("AnyVectorOfAnyRank", "AnyVectorOfNonZeroRank")
            | ("AnyComplex", "Complex")
            | ("AnyTuple", "TupleOf")
            | ("ArrayAttr", "ArrayOf")
            | ("TypeAttr", "TypeAttrOf") => later.clone(),
            _ => return false,
        };
        true
    }

    /// The first demand, looking through named constraints. It decides an attribute's Rust type.
    pub(crate) fn head<'a>(&'a self, items: &'a [Item]) -> &'a Self {
        match self {
            Self::All(demands) => demands[0].head(items),
            _ => self
                .definition(items)
                .map_or(self, |definition| definition.head(items)),
        }
    }

    /// The name of the catalogue that is the [head](Self::head), or nothing.
    pub(crate) fn head_name(&self, items: &[Item]) -> &'static str {
        match self.head(items) {
            Self::Known(name, _) => name,
            _ => "",
        }
    }

    /// What this stands for, if it is the name of one of the dialect's constraints.
    pub(crate) fn definition<'a>(&self, items: &'a [Item]) -> Option<&'a Self> {
        match self {
            Self::Item(index)
                if let ItemKind::Constraint { definition, .. } = &items[*index].kind =>
            {
                Some(definition)
            }
            _ => None,
        }
    }

    /// Whether no dialect's type meets this. Only C++ knows the shape of such a type.
    pub(crate) fn admits_only_builtin(&self, items: &[Item]) -> bool {
        match self {
            Self::Known("TypeNamed", Arg::Text(name)) => !name.contains('.'),
            Self::Known(name, _) => !matches!(*name, "AnyType" | "AnyDialectType" | "Exactly"),
            Self::Any(parts) => parts.iter().all(|part| part.admits_only_builtin(items)),
            Self::All(parts) => parts.iter().any(|part| part.admits_only_builtin(items)),
            _ => self
                .definition(items)
                .is_some_and(|inner| inner.admits_only_builtin(items)),
        }
    }
}
