//! Turns the names in a `.td` file into Rust identifiers that do not collide.

use std::collections::HashSet;

use implir_ir::TraitDef;
use implir_ods::snake_case;

use super::cpp::is_word;
use crate::model::catalogue::{ATTRS, TYPES};

/// What an imported module, or the code that its macros expand to, means by these names.
const TAKEN: &str = "Self Some None Ok Err Option Result Vec Box String Default Clone Copy From Into \
    Iterator Send Sync Sized Eq Ord Type Attr Op Optional Variadic AnyRegion DIALECT";

/// The identifiers of one namespace.
#[derive(Default)]
pub(super) struct Names(HashSet<String>);

impl Names {
    pub(super) fn of_module() -> Self {
        let constraints = TYPES
            .iter()
            .map(|entry| entry.0)
            .chain(ATTRS.iter().map(|entry| entry.0));
        let traits = TraitDef::declared().iter().map(|def| def.name);
        Self::without(TAKEN.split_whitespace().chain(constraints).chain(traits))
    }

    pub(super) fn without<'a>(taken: impl IntoIterator<Item = &'a str>) -> Self {
        Self(taken.into_iter().map(str::to_owned).collect())
    }

    /// Takes `wanted`, or else that with `suffix`, or else that with a number too.
    pub(super) fn take(&mut self, wanted: &str, suffix: &str) -> String {
        let suffix = if wanted.ends_with(suffix) { "" } else { suffix };
        let numbered = (2usize..).map(|number| format!("{wanted}{suffix}{number}"));
        let mut candidates = [wanted.to_owned(), format!("{wanted}{suffix}")]
            .into_iter()
            .chain(numbered);
        candidates
            .find(|name| self.0.insert(name.clone()))
            .expect("the numbers do not run out")
    }
}

pub(super) fn is_identifier(name: &str) -> bool {
    name.chars().all(is_word) && name != "_" && name.starts_with(|c: char| !c.is_ascii_digit())
}

/// `Tosa_Tensor4D` as `TosaTensor4D`, and `NOT_EQUAL` as `NotEqual`.
pub(super) fn upper_camel(name: &str) -> String {
    let shouts = !name.contains(|c: char| c.is_ascii_lowercase());
    let word = |word: &str| {
        let (first, rest) = word.split_at(1);
        first.to_uppercase()
            + &if shouts {
                rest.to_lowercase()
            } else {
                rest.to_owned()
            }
    };
    starting_with_letter(words(name).map(word).collect())
}

/// `allowReciprocal` as `ALLOW_RECIPROCAL`.
pub(super) fn upper_snake(name: &str) -> String {
    starting_with_letter(
        Vec::from_iter(words(&snake_case(name)))
            .join("_")
            .to_uppercase(),
    )
}

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
}

fn starting_with_letter(name: String) -> String {
    if name.starts_with(char::is_alphabetic) {
        name
    } else {
        format!("N{name}")
    }
}

/// The C++ class of an op whose record has this name: ODS drops a prefix such as `Tosa_`.
pub(super) fn op_class(record: &str) -> &str {
    record
        .split_once('_')
        .filter(|parts| !parts.0.is_empty() && !parts.1.is_empty())
        .map_or(record, |parts| parts.1)
}
