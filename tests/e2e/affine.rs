//! The `affine` dialect. The forms and reasons in `data/` are MLIR 22's.

use implir_tests::{check_refusals, check_round_trip, opt};

use crate::arith::FUNCTION;

/// Runs `passes` on `ops` in [`FUNCTION`]. The driver verifies the result.
fn after(passes: &[&str], ops: &str) -> String {
    let identity = "func.func private @same(%i: index) -> index { return %i : index }";
    opt(passes, &format!("{FUNCTION}\n{ops}\nreturn }}\n{identity}"))
}

#[test]
fn ops_print_as_in_mlir() {
    check_round_trip(include_str!("data/affine.mlir"));
}

#[test]
fn bad_ops_are_refused_for_mlirs_reasons() {
    check_refusals(
        FUNCTION,
        include_str!("data/affine-refused.txt"),
        "return }",
    );
}

#[test]
fn constants_and_applied_maps_move_into_bounds_and_subscripts() {
    let output = after(
        &["--canonicalize"],
        "%four = arith.constant 4 : index
         affine.for %i = 0 to %four {
           %j = affine.apply affine_map<(i)[s] -> (i * 2 + s)>(%i)[%n]
           affine.store %f, %m[%j + 1, %four] : memref<10x10xf32>
         }",
    );
    assert!(output.contains("affine.for %arg11 = 0 to 4 {"), "{output}");
    assert!(
        output.contains("%arg0[%arg11 * 2 + symbol(%arg4) + 1, 4]"),
        "{output}"
    );
}

#[test]
fn a_value_that_is_both_a_dimension_and_a_symbol_can_be_read_back() {
    let output = after(
        &["--canonicalize"],
        "%square = affine.apply affine_map<(i)[s] -> (i * s)>(%n)[%n]
         affine.store %f, %d[%square] : memref<?xf32>",
    );
    assert!(
        output.contains("[symbol(%arg4) * symbol(%arg4)]"),
        "{output}"
    );
    assert_eq!(opt(&[], &output), output);
}

#[test]
fn a_loop_with_constant_bounds_unrolls() {
    let output = after(
        &["--unroll", "--canonicalize"],
        "affine.for %i = 1 to min affine_map<() -> (9, 6)>() step 2 {
           affine.store %f, %d[%i] : memref<?xf32>
         }",
    );
    let subscripts = output
        .lines()
        .filter_map(|line| line.split(['[', ']']).nth(1));
    assert_eq!(subscripts.collect::<Vec<_>>(), ["1", "3", "5"], "{output}");
}

#[test]
fn a_dimension_never_becomes_a_symbol() {
    for source in [
        "arith.muli %i, %one : index",
        "func.call @same(%i) : (index) -> index",
    ] {
        let ops = format!(
            "%one = arith.constant 1 : index
             affine.for %i = 0 to 8 {{
               %copy = {source}
               %next = affine.apply affine_map<()[s] -> (s + 1)>()[%copy]
               memref.store %f, %d[%next] : memref<?xf32>
             }}"
        );
        let output = after(&["--inline"], &ops);
        assert!(output.contains("affine.apply #map()[%0]"), "{output}");
    }
}

#[test]
fn a_decided_condition_stays_if_its_result_would_stop_being_a_symbol() {
    let output = after(
        &["--canonicalize"],
        "affine.for %i = 0 to 8 {
           %bound = affine.if affine_set<() : (0 == 0)>() -> index {
             affine.yield %i : index
           } else {
             affine.yield %n : index
           }
           affine.for %j = 0 to %bound { affine.store %f, %d[%j] : memref<?xf32> }
         }",
    );
    assert!(output.contains("affine.if"), "{output}");
}
