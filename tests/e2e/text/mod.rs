//! Reading and writing MLIR text. The expected outputs, and most messages, are those of `mlir-opt` 22.

mod large;
mod limits;
mod round_trip;

use implir::{Attr, Context, FileState, Origin, Parser, Result};
use implir_tests::{opt, opt_error};

const ANY_DIALECT: &str = "--allow-unregistered-dialect";

fn context() -> Context {
    implir::dialects::context_builder()
        .allow_unregistered(true)
        .build()
}

/// A file whose one op holds `attribute`.
fn holding(attribute: &str) -> String {
    format!("\"t.a\"() {{a = {attribute}}} : () -> ()\n")
}

fn parse_attr(context: &Context, text: &str) -> Result<Attr> {
    Parser::new(context, text, Origin::default(), &FileState::default()).attr()
}

/// Each line is `input  ==>  expected`, or an input that is its own expectation.
fn cases(table: &str) -> impl Iterator<Item = (&str, &str)> {
    table
        .lines()
        .map(|line| line.split_once("  ==>  ").unwrap_or((line, line)))
}

#[test]
fn attributes_and_types_print_as_in_mlir() {
    let context = context();
    for (input, expected) in cases(include_str!("attributes.txt")) {
        let printed = parse_attr(&context, input).map(|attr| attr.to_string());
        assert_eq!(
            printed.as_deref().ok(),
            Some(expected),
            "{input}: {printed:?}"
        );
    }
}

#[test]
fn bad_attributes_and_types_get_mlirs_messages() {
    for (input, expected) in cases(include_str!("bad_attributes.txt")) {
        let errors = opt_error(&[ANY_DIALECT], holding(input));
        assert!(
            errors.contains(&format!("error: {expected}\n")),
            "{input}: {errors}"
        );
    }
}

#[test]
fn files_print_as_in_mlir() {
    let input = include_str!("files.mlir");
    let output = opt(&[ANY_DIALECT, "--split-input-file"], input);
    assert_eq!(output, include_str!("files.expected"));
    let output = opt(
        &[ANY_DIALECT, "--split-input-file", "--mlir-print-debuginfo"],
        input,
    );
    assert_eq!(output, include_str!("files.debuginfo.expected"));
}

#[test]
fn bad_files_get_mlirs_messages() {
    opt(
        &[ANY_DIALECT, "--split-input-file", "--verify-diagnostics"],
        include_str!("bad_files.mlir"),
    );
}

#[test]
fn aliases_inside_an_upstream_dialects_text_keep_their_meaning() {
    let input = r##"
        !word = i32
        #domain = #llvm.alias_scope_domain<id = distinct[7]<>>
        #scope = #llvm.alias_scope<id = distinct[3]<>, domain = #domain, description = "#domain">
        "t.a"() {a = #scope, b = distinct[7]<>} : () -> !llvm.struct<(!word, !llvm.ptr)>
    "##;
    let expected = r##"#attr = #llvm.alias_scope_domain<id = distinct[0]<>>
#attr1 = #llvm.alias_scope<id = distinct[1]<>, domain = #attr, description = "#domain">
module {
  %0 = "t.a"() {a = #attr1, b = distinct[0]<>} : () -> !llvm.struct<(i32, !llvm.ptr)>
}"##;
    assert_eq!(opt(&[ANY_DIALECT], input).trim_end(), expected);
}

#[test]
fn ops_that_only_mlir_knows_get_the_benefit_of_the_doubt() {
    let once = opt(&[ANY_DIALECT], include_str!("upstream.mlir"));
    assert_eq!(opt(&[ANY_DIALECT], &once), once);
    let unused = r#"{-# dialect_resources: {test: {a: "0x0100000007"}} #-}"#;
    assert_eq!(opt(&[ANY_DIALECT], unused), opt(&[], ""));
}

#[test]
fn an_unknown_dialects_type_names_the_flag_that_admits_it() {
    let errors = opt_error(&[], "func.func private @f(!llvm.ptr)");
    assert!(
        errors.contains("1:22: error: `!llvm.ptr` type created with unregistered dialect"),
        "{errors}"
    );
    assert!(errors.contains(ANY_DIALECT));
}

#[test]
fn the_smallest_affine_constant_is_read_back() {
    let once = opt(
        &[ANY_DIALECT],
        &holding("affine_map<(i) -> (i - 9223372036854775807 - 1)>"),
    );
    assert!(once.contains("d0 + -9223372036854775808"));
    assert_eq!(opt(&[ANY_DIALECT], &once), once);
}

#[test]
fn an_op_is_not_excused_by_an_earlier_one_of_the_same_types() {
    let before = r#"func.func @f(%a: i8) {
        %0 = "arith.cmpi"(%a, %a) <{predicate = 1}> : (i8, i8) -> i1
        %1 = "arith.constant"() <{value = 1 : i8}> : () -> i8
        "cf.br"()[^next] : () -> ()
        ^next:"#;
    let cases = r#"
%2 = "arith.cmpi"(%a, %a) <{predicate = 99}> : (i8, i8) -> i1
'predicate' failed to satisfy constraint

%2 = "arith.cmpi"(%a, %a) : (i8, i8) -> i1
requires attribute 'predicate'

%2 = "arith.constant"() <{value = 1 : i16}> : () -> i8
all of {value, result} have same type

"cf.br"()[^last, ^last] : () -> () ^last:
requires one successor
"#;
    implir_tests::check_refusals(before, cases, "return }");
}

#[test]
fn missing_segment_sizes_are_zero() {
    let output = opt(&[], r#"%0 = "memref.alloc"() : () -> memref<2xf32>"#);
    assert!(output.contains("%alloc = memref.alloc() : memref<2xf32>"));
}

#[test]
fn aliases_that_differ_only_in_their_digits_stay_apart() {
    let names = [
        "a",
        "a0",
        "a00",
        "a1",
        "a01",
        "a10",
        "a16",
        "a99999999999",
        "7",
        "07",
        "a999999999",
        "a1000000001",
        "longer_name1",
        "longer_names1",
    ];
    let numbered = || names.iter().enumerate();
    let definitions: String = numbered()
        .map(|(n, name)| format!("#{name} = {n}\n"))
        .collect();
    let uses = names.map(|name| format!("#{name}")).join(", ");
    let output = implir_tests::opt(
        &[],
        &format!("{definitions}module attributes {{t.a = [{uses}]}} {{}}"),
    );
    assert!(
        output.contains("[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13]"),
        "{output}"
    );
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    let text = "module {\n  func.func @f(%a: i64, %t: !t.a<#t.b>) {\n    %b:1 = arith.addi %a, %a : i64\n    \
                \"cf.br\"(%b#0)[^next] : (i64) -> ()\n  ^next(%c: i64):\n    cf.br ^next(%c : i64)\n  }\n}";
    let flags = ["--allow-unregistered-dialect"];
    implir_tests::opt(&flags, text);
    for end in 1..text.len() {
        for cut in [text[..end].to_owned(), format!("{}é", &text[..end])] {
            assert!(implir_tests::opt_error(&flags, cut).contains(": error: "));
        }
    }
}
