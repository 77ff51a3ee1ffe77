//! The Toy example. What its output prints is checked by `tests/oracle/lowering.py`.

#[path = "../../examples/examples/toy-opt/main.rs"]
#[expect(dead_code, reason = "its `main` is not called")]
mod toy_opt;

use implir_tests::{Run, run_with};

const PIPELINE: [&str; 6] = [
    "--inline",
    "--canonicalize",
    "--infer-shapes",
    "--canonicalize",
    "--cse",
    "--lower-toy",
];
const PROGRAMS: [&str; 5] = [
    include_str!("../../examples/inputs/toy.mlir"),
    include_str!("data/toy/calls.mlir"),
    include_str!("data/toy/reshapes.mlir"),
    include_str!("data/toy/shaped_calls.mlir"),
    include_str!("data/toy/structs.mlir"),
];

fn run(flags: &[&str], input: &str) -> Run {
    run_with(toy_opt::driver(), flags, input)
}

#[track_caller]
fn toy(flags: &[&str], input: &str) -> String {
    let done = run(flags, input);
    assert!(done.succeeded, "{}", done.errors);
    done.output
}

fn main_of(body: &str) -> String {
    format!(
        "toy.func @main(%a: tensor<2x3xf64>, %s: !toy.struct<tensor<*xf64>>) {{\n{body}\ntoy.return }}"
    )
}

#[test]
fn every_stage_can_be_read_back_and_the_last_has_no_toy() {
    for program in PROGRAMS {
        let mut text = program.to_owned();
        for pass in PIPELINE {
            text = toy(&[pass], &text);
        }
        assert!(!text.contains("toy.") && !text.contains("tensor"), "{text}");
        assert!(text.contains("call @printF64"), "{text}");
    }
}

#[test]
fn patterns_and_folders() {
    let input = main_of(
        "%0 = toy.transpose(%a : tensor<2x3xf64>) to tensor<*xf64>
         %1 = toy.transpose(%0 : tensor<*xf64>) to tensor<2x3xf64>
         %2 = toy.reshape(%1 : tensor<2x3xf64>) to tensor<6xf64>
         %3 = toy.reshape(%2 : tensor<6xf64>) to tensor<2x3xf64>
         toy.print %3 : tensor<2x3xf64>
         %4 = toy.struct_constant [dense<5.5> : tensor<f64>] : !toy.struct<tensor<*xf64>>
         %5 = toy.struct_access %4[0] : !toy.struct<tensor<*xf64>> -> tensor<*xf64>
         %6 = toy.reshape(%5 : tensor<*xf64>) to tensor<2x2xf64>
         toy.print %6 : tensor<2x2xf64>",
    );
    let expected = main_of(
        "%0 = toy.constant dense<5.5> : tensor<2x2xf64>
         toy.print %a : tensor<2x3xf64>
         toy.print %0 : tensor<2x2xf64>",
    );
    assert_eq!(toy(&["--canonicalize"], &input), toy(&[], &expected));
}

#[test]
fn verifiers_refuse() {
    let cases = [
        (
            "%0 = toy.transpose(%a : tensor<2x3xf64>) to tensor<2x3xf64>",
            "a transpose of the input",
        ),
        (
            "%0 = toy.reshape(%a : tensor<2x3xf64>) to tensor<5xf64>",
            "must keep all 6 elements",
        ),
        (
            "%0 = toy.reshape(%a : tensor<2x3xf64>) to tensor<*xf64>",
            "statically shaped",
        ),
        (
            "%0 = toy.cast %a : tensor<2x3xf64> to tensor<3x2xf64>",
            "same shape",
        ),
        (
            "%0 = toy.add %a, %a : (tensor<2x3xf64>, tensor<2x3xf64>) -> tensor<6xf64>",
            "same shape",
        ),
        (
            "%0 = toy.add %a, %a : (tensor<2x3xf64>) -> tensor<6xf64>",
            "two operands",
        ),
        ("%0 = toy.constant dense<1> : tensor<2xi32>", "64-bit float"),
        (
            r#"%0 = "toy.constant"() <{value = dense<1.0> : tensor<2xf64>}> : () -> tensor<3xf64>"#,
            "not of type",
        ),
        (
            "%0 = toy.struct_constant [] : !toy.struct<tensor<*xf64>>",
            "not of type",
        ),
        (
            "%0 = toy.struct_constant [1] : !toy.struct<tensor<*xf64>>",
            "not of type",
        ),
        (
            "%0 = toy.struct_constant [1] : !toy.struct<i32>",
            "a tensor of f64 or a struct",
        ),
        (
            "%0 = toy.struct_access %s[1] : !toy.struct<tensor<*xf64>> -> tensor<*xf64>",
            "within the range",
        ),
        (
            "%0 = toy.struct_access %s[0] : !toy.struct<tensor<*xf64>> -> tensor<f64>",
            "member's type",
        ),
        (
            "toy.generic_call @none() : () -> ()",
            "does not name a function",
        ),
        (
            "toy.generic_call @main() : () -> ()",
            "arguments that its callee does not take",
        ),
        (
            "toy.generic_call @main(%a, %a) : (tensor<2x3xf64>, tensor<2x3xf64>) -> ()",
            "arguments that its callee does not take",
        ),
        (
            "%0 = toy.generic_call @main(%a, %s)
               : (tensor<2x3xf64>, !toy.struct<tensor<*xf64>>) -> tensor<*xf64>",
            "results that its callee does not give",
        ),
        (
            "toy.return } toy.func @g() -> tensor<*xf64> {",
            "does not return what",
        ),
    ];
    for (body, message) in cases {
        let done = run(&[], &main_of(body));
        assert!(
            !done.succeeded && done.errors.contains(message),
            "{body}\n{}",
            done.errors
        );
    }
}

#[test]
fn passes_say_what_is_missing() {
    let errors = run(&["--infer-shapes"], PROGRAMS[0]).errors;
    assert!(
        errors.contains("has a shape that cannot be inferred"),
        "{errors}"
    );
    let errors = run(&["--lower-toy"], PROGRAMS[0]).errors;
    assert!(
        errors.contains("failed to legalize operation 'toy.mul'"),
        "{errors}"
    );
    assert!(
        errors.contains("'tensor<*xf64>' cannot be converted: its shape is not known"),
        "{errors}"
    );
}
