//! Each mistake that the compiler refuses, with the text that it points at.

use super::{Field, FormatError, Signature, compile_op, compile_params};
use crate::Arity::{One, Optional, Variadic};

fn signature() -> Signature<'static> {
    let value = Field {
        may_end_in_type: true,
        ..Field::new("value", One)
    };
    Signature {
        operands: vec![Field::new("x", One), Field::new("xs", Variadic)],
        results: vec![Field::new("result", One)],
        attributes: vec![value, Field::new("label", Optional)],
        regions: vec![Field::new("bodies", Variadic)],
        same_operand_and_result_types: true,
        ..Signature::default()
    }
}

fn compile(text: &str) -> Result<(), FormatError> {
    compile_op(text, &signature())?.check_ambiguity(&signature())
}

#[track_caller]
fn check(text: &str, error: FormatError, at: &str, message: &str) {
    assert!(error.message.contains(message), "{}", error.render(text));
    assert_eq!(error.span.map_or("", |span| &text[span]), at, "{text}");
}

#[test]
fn op_mistakes() {
    let cases = [
        ("`a", "`", "no closing backquote"),
        ("$ x", "$", "expected a name"),
        ("é", "é", "unexpected `é`"),
        ("`a b`", "`a b`", "one keyword or one sign"),
        ("$y", "$y", "no field named `y`"),
        ("attrdict", "attrdict", "not a directive"),
        ("params", "params", "not a directive"),
        ("$result", "$result", "only the type of a result"),
        ("type($label)", "$label", "only operands and results"),
        ("type($x", "", "expected `)`"),
        ("$x $x", "$x", "already has `$x`"),
        ("$x operands", "operands", "overlaps `$x`"),
        ("type(results) type($result)", "type($result)", "overlaps"),
        (
            "attr-dict attr-dict-with-keyword",
            "attr-dict-with-keyword",
            "already has",
        ),
        ("qualified($x)", "$x", "can be qualified"),
        ("ref($x)", "ref", "only be an argument"),
        ("custom<A>(ref($x))", "ref($x)", "must be parsed before"),
        ("$xs^", "^", "anchor of a group"),
        ("($xs)?", "($xs)?", "no anchor"),
        ("($xs^ $label^)?", "^", "already has an anchor"),
        ("($xs^)", "", "expected `?`"),
        ("(`a` $value^)?", "$value", "always present"),
        ("($xs^ $x)?", "$x", "always needed"),
        ("($xs^ attr-dict)?", "attr-dict", "cannot be in a part"),
        (
            "(oilist(`a` $label) $xs^)?",
            "oilist(`a` $label)",
            "must start with",
        ),
        ("oilist($label)", "$label", "must start with a literal"),
        ("oilist(`a` $label | `a` $xs)", "`a`", "another clause"),
        ("$x regions attr-dict", "", "omits the operand `xs`"),
        ("operands attr-dict", "", "omits the region `bodies`"),
        ("operands regions", "", "no `attr-dict`"),
        ("operands regions attr-dict", "", "type of `$x` unknown"),
        (
            "$xs `,` $x regions attr-dict type($x)",
            "`,`",
            "part of the list",
        ),
        ("$xs $x regions attr-dict type($x)", "$x", "part of `$xs`"),
        (
            "operands regions $value attr-dict `:` type($x)",
            "`:`",
            "type of `$value`",
        ),
        (
            "operands attr-dict ($bodies^)? type($x)",
            "$bodies",
            "start of `attr-dict`",
        ),
        (
            "operands regions (`:` $label^)? attr-dict `:` type($x)",
            "`:`",
            "the part before",
        ),
    ];
    for (text, at, message) in cases {
        check(text, compile(text).unwrap_err(), at, message);
    }
}

#[test]
fn parameter_mistakes() {
    let params = [Field::new("a", One), Field::new("b", Optional)];
    let cases = [
        ("$a", "", "omits the parameter `b`"),
        ("$a params", "params", "already has `$a`"),
        ("struct(`x`)", "`x`", "one parameter"),
        ("($b^ $a)?", "$a", "always needed"),
        ("params attr-dict", "attr-dict", "not a directive"),
    ];
    for (text, at, message) in cases {
        check(
            text,
            compile_params(text, &params).unwrap_err(),
            at,
            message,
        );
    }
}

#[test]
fn a_damaged_format_never_panics() {
    let text = "$x (`é` `,` $xs^) : (`none`)? oilist(`a` $label) custom<A>(ref($x), \"\\\"\", $value) \
                regions\n attr-dict `:` qualified(type($result))";
    compile(&text.replace("`é` ", "")).unwrap();
    for (at, removed) in text.char_indices() {
        for damaged in [
            text[..at].to_owned(),
            [&text[..at], &text[at + removed.len_utf8()..]].concat(),
        ] {
            let _ = compile(&damaged).map_err(|error| error.render(&damaged));
        }
    }
    let error = compile(&"(".repeat(100_000)).unwrap_err();
    assert!(error.message.contains("nested too deeply"));
}
