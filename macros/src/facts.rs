//! What a trait tells the macros that name it, and its encoding as one string literal.
//!
//! One literal crosses a chain of `macro_rules!` far faster than many tokens would.

use std::collections::HashMap;
use std::fmt;

/// A hash of where a trait is declared.
pub(crate) type TraitId = u64;

/// Writes a value as tab-separated words, and reads it back.
trait Wire: Sized {
    fn write(&self, line: &mut String);
    fn read(words: &mut std::str::Split<'_, char>) -> Option<Self>;
}

macro_rules! wire_struct {
    ($($(#[$meta:meta])* struct $name:ident { $($(#[$doc:meta])* $field:ident: $ty:ty,)* })*) => {$(
        $(#[$meta])*
        pub(crate) struct $name { $($(#[$doc])* pub(crate) $field: $ty,)* }

        impl Wire for $name {
            fn write(&self, line: &mut String) {
                $(self.$field.write(line);)*
            }

            fn read(words: &mut std::str::Split<'_, char>) -> Option<Self> {
                Some(Self { $($field: Wire::read(words)?,)* })
            }
        }
    )*};
}

macro_rules! wire_enum {
    ($($(#[$meta:meta])* enum $name:ident { $($(#[$doc:meta])* $variant:ident,)* })*) => {$(
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub(crate) enum $name { $($(#[$doc])* $variant,)* }

        impl Wire for $name {
            fn write(&self, line: &mut String) {
                (*self as usize).write(line);
            }

            fn read(words: &mut std::str::Split<'_, char>) -> Option<Self> {
                [$(Self::$variant),*].get(usize::read(words)?).copied()
            }
        }
    )*};
}

macro_rules! wire_word {
    ($($ty:ty),*) => {$(
        impl Wire for $ty {
            fn write(&self, line: &mut String) {
                line.push_str(&self.to_string().replace(['\t', '\n'], " "));
                line.push('\t');
            }

            fn read(words: &mut std::str::Split<'_, char>) -> Option<Self> {
                words.next()?.parse().ok()
            }
        }
    )*};
}

wire_word!(String, u64, usize, bool);

impl<T: Wire> Wire for Vec<T> {
    fn write(&self, line: &mut String) {
        self.len().write(line);
        self.iter().for_each(|item| item.write(line));
    }

    fn read(words: &mut std::str::Split<'_, char>) -> Option<Self> {
        (0..usize::read(words)?).map(|_| T::read(words)).collect()
    }
}

wire_enum! {
    enum Role { Trait, Interface, List, }

    enum Kind { Op, Ops, Int, Name, Names, }

    /// How an argument is written.
    enum Form {
        /// The name of a parameter of the implying trait.
        Forwarded,
        /// The Rust type of an op.
        Type,
        /// The name of a field of the op.
        Field,
        /// A string or an integer.
        Literal,
    }

    enum Part { Operands, Results, Regions, Successors, }
}

wire_struct! {
    #[derive(Clone)]
    struct Facts {
        id: TraitId,
        name: String,
        role: Role,
        /// Declared by implir itself, so the macros may give its name a meaning.
        is_bundled: bool,
        repeatable: bool,
        params: Vec<Parameter>,
        implies: Vec<Edge>,
        /// The op must meet one demand of each group.
        requires: Vec<Vec<Demand>>,
        excludes: Vec<Demand>,
        attributes: Vec<String>,
        counts: Vec<Count>,
    }

    #[derive(Clone)]
    struct Parameter {
        name: String,
        kind: Kind,
    }

    /// A trait with the arguments for each of its parameters.
    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Edge {
        id: TraitId,
        arguments: Vec<Vec<Argument>>,
    }

    #[derive(Clone, PartialEq, Eq, Hash)]
    struct Argument {
        form: Form,
        text: String,
    }

    /// A trait, or a list with the ids of all that it brings.
    #[derive(Clone)]
    struct Demand {
        name: String,
        ids: Vec<TraitId>,
    }

    /// How many of a part a trait allows. `usize::MAX` is no limit.
    #[derive(Clone, Copy)]
    struct Count {
        part: Part,
        min: usize,
        max: usize,
    }
}

impl Kind {
    /// The kind of one element.
    pub(crate) fn element(self) -> Self {
        match self {
            Self::Ops => Self::Op,
            Self::Names => Self::Name,
            single => single,
        }
    }

    pub(crate) fn is_list(self) -> bool {
        self != self.element()
    }
}

impl Part {
    pub(crate) fn noun(self) -> &'static str {
        match self {
            Self::Operands => "operand",
            Self::Results => "result",
            Self::Regions => "region",
            Self::Successors => "successor",
        }
    }
}

impl fmt::Display for Facts {
    /// The declaration's head, such as `HasParent<Parents: Ops>`.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let params = self
            .params
            .iter()
            .map(|p| format!("{}: {:?}", p.name, p.kind));
        f.write_str(&applied(&self.name, params))
    }
}

/// `name<a, b>`, or the name alone.
pub(crate) fn applied(name: &str, arguments: impl Iterator<Item = String>) -> String {
    match arguments.collect::<Vec<_>>().as_slice() {
        [] => name.to_owned(),
        arguments => format!("{name}<{}>", arguments.join(", ")),
    }
}

/// The facts of every trait that a chain has met.
#[derive(Default)]
pub(crate) struct Library(HashMap<TraitId, Facts>);

impl Library {
    /// Takes in one trait's answer, and returns that trait's id.
    pub(crate) fn learn(&mut self, answer: &str) -> Option<TraitId> {
        let mut first = None;
        for line in answer.lines() {
            let id = TraitId::read(&mut line.split('\t'))?;
            first.get_or_insert(id);
            if !self.0.contains_key(&id) {
                self.insert(Facts::read(&mut line.split('\t'))?);
            }
        }
        first
    }

    pub(crate) fn insert(&mut self, facts: Facts) {
        self.0.insert(facts.id, facts);
    }

    /// A trait and all that it implies, each once, nearest first.
    pub(crate) fn reachable(&self, id: TraitId) -> Vec<&Facts> {
        let mut seen = std::collections::HashSet::from([id]);
        let mut found = vec![&self[id]];
        let mut next = 0;
        while let Some(&facts) = found.get(next) {
            let new = facts.implies.iter().filter(|edge| seen.insert(edge.id));
            found.extend(new.map(|edge| &self[edge.id]));
            next += 1;
        }
        found
    }

    /// What a trait answers with: a line for itself, then one for each trait that it implies.
    pub(crate) fn answer(&self, id: TraitId) -> String {
        let mut answer = String::new();
        for facts in self.reachable(id) {
            facts.write(&mut answer);
            answer.push('\n');
        }
        answer
    }

    /// The ids that an op has exactly when it has this trait or list.
    pub(crate) fn identifying_ids(&self, id: TraitId) -> Vec<TraitId> {
        if self.0.get(&id).is_none_or(|facts| facts.role != Role::List) {
            return vec![id];
        }
        let members = self.reachable(id).into_iter();
        members
            .filter(|facts| facts.role != Role::List)
            .map(|facts| facts.id)
            .collect()
    }
}

impl std::ops::Index<TraitId> for Library {
    type Output = Facts;

    fn index(&self, id: TraitId) -> &Facts {
        &self.0[&id]
    }
}
