//! The compiler for ODS's `assemblyFormat` language.
//!
//! implir's macros run it to check a format while the dialect compiles, and the IR runs it again on
//! first use to get the steps that parse and print the op. It knows fields only by name and arity.

pub mod format;

/// How many values, regions or successors a field holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arity {
    /// Exactly one.
    One,
    /// None or one.
    Optional,
    /// Any number.
    Variadic,
}

/// Whether MLIR text can spell `text` without quotes.
pub fn is_keyword(text: &str) -> bool {
    let mut bytes = text.bytes();
    bytes
        .next()
        .is_some_and(|b| b.is_ascii_alphabetic() || b == b'_')
        && bytes.all(|b| b.is_ascii_alphanumeric() || matches!(b, b'_' | b'$' | b'.'))
}

/// Turns `DynamicIndexList` or `overflowFlags` into `dynamic_index_list` or `overflow_flags`.
pub fn snake_case(name: &str) -> String {
    let chars: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (i, c) in chars.iter().enumerate() {
        if c.is_uppercase() && i > 0 && chars[i - 1] != '_' {
            let ends_acronym = chars.get(i + 1).is_some_and(|next| next.is_lowercase());
            if !chars[i - 1].is_uppercase() || ends_acronym {
                snake.push('_');
            }
        }
        snake.extend(c.to_lowercase());
    }
    snake
}
