//! Reading and writing types and attributes as MLIR text. Ops are in `text`.

mod paged;
mod parse;
mod print;

pub(crate) use parse::symbols_in;
pub use parse::{FileState, Parser, ResourceGroup, ResourceValue};
pub(crate) use print::Sink;
pub use print::{Aliases, Printer};

/// Whether `byte` may start a bare identifier.
#[inline]
fn starts_word(byte: u8) -> bool {
    byte.is_ascii_alphabetic() || byte == b'_'
}

const WORD: u8 = 1;
const SUFFIX: u8 = 2;

/// For each byte, whether it continues a bare identifier and whether it continues a `%name`.
static CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0_u8;
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'0'..=b'9' | b'_' | b'$' | b'.' => WORD | SUFFIX,
            b'-' => SUFFIX,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

/// Whether `byte` may be part of a `%name`.
#[inline]
pub(crate) fn continues_suffix(byte: u8) -> bool {
    CLASSES[byte as usize] & SUFFIX != 0
}

/// The length of the run of bytes of `class` that `bytes` starts with.
#[inline]
fn run_length(bytes: &[u8], class: u8) -> usize {
    bytes
        .iter()
        .position(|&byte| CLASSES[byte as usize] & class == 0)
        .unwrap_or(bytes.len())
}

/// Whether a bare identifier stops ahead of `rest`.
#[inline(always)]
pub(crate) fn ends_word(rest: &[u8]) -> bool {
    rest.first()
        .is_none_or(|&byte| CLASSES[byte as usize] & WORD == 0)
}

/// The length of the bare identifier that `bytes` starts with, or 0.
#[inline]
fn word_length(bytes: &[u8]) -> usize {
    if bytes.first().is_some_and(|&byte| starts_word(byte)) {
        run_length(bytes, WORD)
    } else {
        0
    }
}
