//! Edits that tend to keep the text well formed, so that inputs get as far as the verifier.

use std::ops::Range;

use fastrand::Rng;

#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "0", "1", "2", "3", "-1", "2147483647", "9223372036854775807", "-9223372036854775808", "?",
];

#[rustfmt::skip]
const VALUES: &[&str] = &[
    "i1", "i0", "index", "f32", "none", "tensor<*xi1>", "vector<2xi32>", "memref<?xf32>",
    "memref<f32>", "memref<*xf32>", "() -> ()", "[]", "{}", "unit", "@a::@b", "\"\"", "array<i32>",
    "array<i64>", "affine_map<() -> ()>", "dense<0> : tensor<2xi32>",
];

fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_.$%^@#!\"".contains(&byte)
}

/// Every name, number and keyword.
fn words(text: &[u8]) -> Vec<Range<usize>> {
    let mut end = 0;
    let runs = text.chunk_by(|&a, &b| is_word(a) == is_word(b)).map(|run| {
        end += run.len();
        end - run.len()..end
    });
    runs.filter(|run| is_word(text[run.start])).collect()
}

/// Every line, and every item of a list in brackets.
fn items(text: &[u8]) -> Vec<Range<usize>> {
    let (mut items, mut starts, mut line) = (Vec::new(), Vec::new(), 0);
    for (at, &byte) in text.iter().enumerate() {
        match byte {
            b'>' if text[..at].ends_with(b"-") => {}
            b'(' | b'[' | b'{' | b'<' => starts.push(at + 1),
            b')' | b']' | b'}' | b'>' => items.extend(starts.pop().map(|start| start..at)),
            b',' => items.extend(
                starts
                    .last_mut()
                    .map(|start| std::mem::replace(start, at + 1)..at),
            ),
            b'\n' => items.push(std::mem::replace(&mut line, at + 1)..at + 1),
            _ => {}
        }
    }
    items
}

/// `text` with one word or item replaced, removed or repeated.
pub fn mutate(text: &[u8], rng: &mut Rng) -> Option<Vec<u8>> {
    let parts = if rng.bool() { words(text) } else { items(text) };
    let mut target = rng.choice(&parts)?.clone();
    let old = &text[target.clone()];
    let alike = |part: &&Range<usize>| text[(*part).clone()].first() == old.first();
    let new = match rng.u8(..8) {
        0 | 1 if old.first().is_some_and(u8::is_ascii_digit) => {
            rng.choice(NUMBERS)?.as_bytes().to_vec()
        }
        0 | 1 => {
            target.start += old
                .iter()
                .position(|&byte| byte == b'=')
                .map_or(0, |at| at + 1);
            rng.choice(VALUES)?.as_bytes().to_vec()
        }
        2 => {
            target.end += usize::from(text.get(target.end) == Some(&b','));
            Vec::new()
        }
        3 if old.ends_with(b"\n") => old.repeat(2),
        3 => [old, b",", old].concat(),
        4 => text[rng.choice(&parts)?.clone()].to_vec(),
        _ => text[rng
            .choice(parts.iter().filter(alike).collect::<Vec<_>>())?
            .clone()]
        .to_vec(),
    };
    Some([&text[..target.start], &new, &text[target.end..]].concat())
}
