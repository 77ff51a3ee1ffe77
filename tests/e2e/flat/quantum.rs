//! The quantum dialect of the examples.

use implir::prelude::*;
use implir_examples::quantum::{self, GHZ, QFT};

use super::{accepted, refused};

/// The gates of the flat kernel, as `name operands..`.
fn gates(kernel: &str, n: usize) -> Vec<String> {
    let output = accepted(
        &[&format!("--bind=n={n}"), "--flatten", "--verify-flat"],
        kernel,
    );
    let context = implir::dialects::context_builder()
        .dialect(&quantum::DIALECT)
        .build();
    let ir = Ir::parse(&context, "flat.mlir", output).unwrap();
    let function = ir
        .module()
        .walk()
        .filter(|op| op.has_trait::<FunctionOpInterface>())
        .last();
    let ops = function
        .unwrap()
        .region(0)
        .ops()
        .filter(|op| op.has_trait::<MemWrite>());
    let show = |op: Op<'_>| {
        let operands = op
            .operands()
            .iter()
            .map(|operand| operand.constant_i64().unwrap());
        let name = op.name().trim_start_matches("quantum.").to_owned();
        operands.fold(name, |text, operand| format!("{text} {operand}"))
    };
    ops.map(show).collect()
}

#[test]
fn ghz_is_a_chain_of_controlled_flips() {
    for n in [1, 2, 3, 8, 100] {
        let mut expected = vec!["h 0".to_owned()];
        expected.extend((1..n).map(|i| format!("cx {} {i}", i - 1)));
        assert_eq!(gates(GHZ, n), expected);
    }
}

#[test]
fn qft_has_the_gates_of_its_definition() {
    for n in [1, 2, 3, 4, 7, 32] {
        let mut expected = Vec::new();
        for i in 0..n {
            expected.push(format!("h {i}"));
            expected.extend((i + 1..n).map(|j| format!("cphase {j} {i} {}", j - i)));
        }
        expected.extend((0..n / 2).map(|i| format!("swap {i} {}", n - 1 - i)));
        assert_eq!(gates(QFT, n), expected);
    }
}

#[test]
fn a_size_that_is_not_bound_leaves_the_loop() {
    let errors = refused(&["--flatten"], GHZ, &[(23, "'scf.for' is a loop")]);
    assert!(errors.contains("--bind"), "{errors}");
    refused(
        &["--verify-flat"],
        GHZ,
        &[(23, "is a loop"), (24, "static call to @entangle")],
    );
}

/// Each list op with the type of its function, and what that function returns.
const LIST_OPS: [(&str, &str, &str); 5] = [
    ("quantum.for_each %f over %xs", "(%x: i1) -> ()", ""),
    ("%r = quantum.map %f over %xs", "(%x: i1) -> i1", "%x : i1"),
    (
        "%r = quantum.foldl %f over %xs from %x",
        "(%s: i1, %x: i1) -> i1",
        "%s : i1",
    ),
    (
        "%r = quantum.foldr %f over %xs from %x",
        "(%s: i1, %x: i1) -> i1",
        "%s : i1",
    ),
    (
        "%r:2 = quantum.scan %f over %xs from %x",
        "(%s: i1, %x: i1) -> (i1, i1)",
        "%s, %x : i1, i1",
    ),
];

#[test]
fn list_ops_stay_and_their_functions_are_kernels() {
    for (op, signature, results) in LIST_OPS {
        let ty = signature.replace("%s: ", "").replace("%x: ", "");
        let list = "%xs = quantum.list [%x] : (i1) -> !quantum.list<i1>";
        let traverse = format!("%f = func.constant @step : {ty} {list} {op} : {ty}");
        let program = |body: &str| {
            format!(
                "func.func private @step{signature} {{ {body} return {results} }}
                 func.func @kernel(%x: i1) {{ {traverse} return }}"
            )
        };
        accepted(&["--verify-flat"], &program(""));

        let looping = program("%q = quantum.qubit 0 affine.for %i = 0 to 3 { quantum.x %q }");
        refused(&["--verify-flat"], &looping, &[(1, "is a loop")]);
        let flat = accepted(&["--flatten"], &looping);
        assert_eq!(
            (
                flat.matches("quantum.x").count(),
                flat.matches(" over ").count()
            ),
            (3, 1)
        );

        for pass in ["--verify-flat", "--flatten"] {
            refused(&[pass], &program(&traverse), &[(1, "@step calls itself")]);
            let opaque =
                format!("func.func @kernel(%x: i1, %f: {ty}) {{ {list} {op} : {ty} return }}");
            refused(&[pass], &opaque, &[(1, "opaque call")]);
        }
    }
}

#[test]
fn a_list_of_functions_folds_to_static_calls() {
    let input = "
      func.func private @h(%q: !quantum.qubit) { quantum.h %q return }
      func.func private @x(%q: !quantum.qubit) { quantum.x %q return }
      !gate = (!quantum.qubit) -> ()
      func.func @kernel(%n: index {launch.name = \"n\", launch.range = 9, launch.role = \"extent\"}) {
        %c0 = arith.constant 0 : index
        %c1 = arith.constant 1 : index
        %h = func.constant @h : !gate
        %x = func.constant @x : !gate
        %all = quantum.list [%x, %h, %x] : (!gate, !gate, !gate) -> !quantum.list<!gate>
        %count = quantum.len %all : !quantum.list<!gate>
        %q = quantum.at %n
        scf.for %i = %c0 to %count step %c1 {
          %gate = quantum.get %all[%i] : !quantum.list<!gate>
          func.call_indirect %gate(%q) : !gate
        }
        return
      }";
    assert_eq!(gates(input, 5), ["x 5", "h 5", "x 5"]);
}

#[test]
fn ill_typed_ops_are_refused() {
    for (op, words) in [
        (
            "quantum.invoke @missing() : () -> ()",
            "does not name a function",
        ),
        (
            "quantum.invoke @kernel() : () -> ()",
            "does not match its callee",
        ),
        (
            "%l = quantum.list [%x] : (i1) -> !quantum.list<i8>",
            "cannot put 'i1'",
        ),
        (
            "quantum.for_each %f over %xs : (i1, i1) -> i8",
            "with 1 argument(s)",
        ),
        (
            "%r = quantum.foldl %f over %xs from %x : (i1, i1) -> i8",
            "its first argument",
        ),
    ] {
        let input = format!(
            "func.func @kernel(%x: i1, %xs: !quantum.list<i1>, %f: (i1, i1) -> i8) {{ {op} return }}"
        );
        refused(&[], &input, &[(1, words)]);
    }
}

#[test]
fn the_benchmark_has_a_thousand_gates_in_each_layer() {
    let input = include_str!("../../../examples/inputs/million-gates.mlir");
    let output = accepted(&["--bind=layers=3", "--flatten"], input);
    assert_eq!(output.matches("memref.store").count(), 3000);
    assert!(output.contains("[%c999, %c1]"));
}
