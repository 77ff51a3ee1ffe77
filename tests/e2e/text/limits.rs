//! Input below each limit works, on a small stack too. Input past it gets a located error.

use implir::limits::{MAX_INTEGER_DIGITS, MAX_NESTING};
use implir_tests::{opt, opt_error};

use super::{ANY_DIALECT, holding};

/// What comes first, what opens a level, the innermost part, what closes a level, what comes last.
const NESTINGS: &[[&str; 5]] = &[
    ["", "[", "1", "]", ""],
    ["", "{a = ", "1", "}", ""],
    ["", "tuple<", "i1", ">", ""],
    ["", "(", "i1", ") -> ()", ""],
    ["", "memref<1x", "i1", ">", ""],
    ["", "tensor<1xi1, ", "1", ">", ""],
    ["loc(", "\"n\"(", "unknown", ")", ")"],
    ["loc(", "callsite(unknown at ", "unknown", ")", ")"],
    ["loc(", "fused[\"n\", ", "unknown", "]", ")"],
    ["affine_map<(i) -> (", "(", "i", " + 1) floordiv 2", ")>"],
    ["affine_map<(i) -> (", "-", "i", "", ")>"],
];

#[track_caller]
fn assert_refused(input: &str, reason: &str) {
    let errors = opt_error(&[ANY_DIALECT], input);
    let first = errors.lines().next().unwrap_or_default();
    assert!(
        first.starts_with("<stdin>:") && first.contains(reason),
        "{first}"
    );
}

/// Alias `n` is `level` with `_` standing for the one before, and an op holds the last.
fn alias_chain(sigil: char, first: &str, level: &str, count: usize) -> String {
    let define = |n: usize| {
        format!(
            "{sigil}a{} = {}\n",
            n + 1,
            level.replace('_', &format!("{sigil}a{n}"))
        )
    };
    let rest: String = (0..count).map(define).collect();
    format!(
        "{sigil}a0 = {first}\n{rest}{}",
        holding(&format!("{sigil}a{count}"))
    )
}

#[test]
fn a_thousand_levels_of_anything_round_trip() {
    for [first, open, inner, close, last] in NESTINGS {
        let text = format!(
            "{first}{}{inner}{}{last}",
            open.repeat(1000),
            close.repeat(1000)
        );
        let output = opt(&[ANY_DIALECT], &holding(&text));
        assert!(opt(&[ANY_DIALECT], &output) == output, "{open}");
    }
}

#[test]
fn a_thousand_regions_work_in_parallel_functions() {
    let body = format!(
        "{}{}",
        "\"t.a\"() ({\n".repeat(1000),
        "}) : () -> ()\n".repeat(1000)
    );
    let input: String = (0..6)
        .map(|n| format!("func.func @f{n}() {{\n{body}return\n}}\n"))
        .collect();
    assert_eq!(opt(&[ANY_DIALECT], &input).matches("t.a").count(), 6000);
}

#[test]
fn unclosed_levels_are_refused() {
    for [first, open, ..] in NESTINGS.iter().chain([
        &["dense<", "[", "", "", ""],
        &["", "distinct[0]<", "", "", ""],
    ]) {
        assert_refused(
            &holding(&format!("{first}{}", open.repeat(100_000))),
            "nest at most",
        );
    }
    assert_refused(&"\"t.a\"() ({".repeat(100_000), "regions nest more than");
    assert_refused(
        &holding(&format!("#t.a{}", "<".repeat(100_000))),
        "unbalanced",
    );
}

#[test]
fn a_long_sum_counts_as_nesting() {
    let sum = "i + j + ".repeat(MAX_NESTING);
    assert_refused(
        &holding(&format!("affine_map<(i, j) -> ({sum}1)>")),
        "nest at most",
    );
}

#[test]
fn aliases_cannot_multiply_or_deepen_without_bound() {
    assert_refused(&alias_chain('#', "1", "[_, _]", 100), "expand this file");
    assert_refused(
        &alias_chain('!', "i1", "tuple<_, _>", 100),
        "expand this file",
    );
    assert_refused(
        &alias_chain('!', "i1", "!llvm.struct<(_, _)>", 100),
        "expand this file",
    );
    assert_refused(
        &alias_chain('#', "1", "[_]", 2 * MAX_NESTING),
        "nest at most",
    );
}

#[test]
fn shared_locations_stay_shared() {
    let chain = alias_chain('#', "loc(unknown)", "loc(callsite(_ at _))", 10_000);
    for input in [chain.replace("{a = #a10000}", "<{a = #a10000}>"), chain] {
        assert!(opt(&[ANY_DIALECT], &input).len() < 2 * input.len());
    }
}

#[test]
fn a_large_map_in_many_properties_is_written_once() {
    let map = format!("#m = affine_map<(i) -> ({}i)>\n", "i, ".repeat(10_000));
    let input = map + &"\"t.a\"() <{a = #m}> : () -> ()\n".repeat(100);
    assert!(opt(&[ANY_DIALECT], &input).len() < 2 * input.len());
}

#[test]
fn a_huge_splat_stays_small() {
    let splat = "dense<1> : tensor<4000000000x4000000000x4000000000xi64>";
    assert!(opt(&[ANY_DIALECT], &holding(splat)).contains(splat));
}

#[test]
fn huge_numbers_are_refused() {
    assert_refused(&holding(&"9".repeat(MAX_INTEGER_DIGITS + 1)), "digits");
    let wide = format!("dense<[{}1]> : tensor<1001xi16777215>", "0, ".repeat(1000));
    assert_refused(&holding(&wide), "expand this file");
}
