//! `--simplify-guards`.

use implir::opt::Driver;
use implir_examples::tiles;
use implir_tests::{opt, opt_error, programs, run_with};

use super::probes::expand;

#[track_caller]
fn simplified(flags: &[&str], text: &str) -> String {
    let flags = [
        &["--allow-unregistered-dialect", "--simplify-guards"],
        flags,
    ]
    .concat();
    let run = run_with(
        Driver::new("tiles-opt").dialect(&tiles::DIALECT),
        &flags,
        expand(text),
    );
    assert!(run.succeeded, "{}", run.errors);
    run.output
}

#[track_caller]
fn assert_has(output: &str, parts: &[&str]) {
    let mut rest = output;
    for part in parts {
        rest = rest
            .split_once(part)
            .unwrap_or_else(|| panic!("no '{part}' in its place:\n{output}"))
            .1;
    }
}

#[test]
fn each_use_is_decided_by_the_facts_there() {
    let output = simplified(
        &[],
        "func.func @f(%x: i32) {
          %c = slt %x, 10 : i32
          scf.if %c {
            true %c
          } else {
            false %c
          }
          unknown %c
          return
        }",
    );
    assert_has(
        &output,
        &[
            "scf.if %0",
            "\"is.true\"(%true)",
            "\"is.false\"(%false)",
            "\"is.unknown\"(%0)",
        ],
    );
}

#[test]
fn an_assertion_goes_if_it_holds_and_stays_if_it_fails() {
    let output = simplified(
        &[],
        "func.func @f(%x: i32) {
          assert slt %x, 10 : i32
          assert slt %x, 20 : i32
          assert sgt %x, 30 : i32
          return
        }",
    );
    assert_has(&output, &["cf.assert %0", "cf.assert %false"]);
    assert_eq!(
        (
            output.matches("cf.assert").count(),
            output.matches("arith.cmpi").count()
        ),
        (2, 1)
    );
}

#[test]
fn switches_and_affine_conditions_are_settled() {
    let output = simplified(
        &[],
        "func.func @f(%x: i8, %i: index) {
          affine.for %j = 0 to 10 {
            affine.if affine_set<(d0) : (9 - d0 >= 0)>(%j) {}
            affine.if affine_set<(d0) : (d0 - 10 >= 0)>(%j) {}
            affine.if affine_set<(d0) : (d0 - 9 >= 0)>(%j) {}
          }
          assert ugt %i, 5 : index
          scf.index_switch %i
          case 0 { scf.yield }
          default {}
          assert ult %x, 1 : i8
          cf.switch %x : i8, [default: ^a, 1: ^a, 0: ^b]
        ^a:
          return
        ^b:
          return
        }",
    );
    assert_has(
        &output,
        &[
            "(0 == 0)",
            "(1 == 0)",
            "(d0 - 9 >= 0)",
            "scf.index_switch %c1",
            "cf.switch %c0_i8",
        ],
    );
}

#[test]
fn the_index_width_is_a_global_option() {
    let text = "func.func @f(%x: i32) {
      %wide = arith.index_castui %x : i32 to index
      assert sge %wide, 0 : index
      return
    }";
    let stays = |flags: &[&str]| simplified(flags, text).contains("cf.assert");
    assert_eq!(
        [
            stays(&[]),
            stays(&["--index-width=32"]),
            stays(&["--index-width=64"])
        ],
        [true, true, false]
    );
    assert!(opt_error(&["--index-width=16"], "").contains("32, 64"));
}

#[test]
fn an_assumption_is_not_proved_from_itself() {
    let output = simplified(
        &[],
        "func.func @f(%x: i32) {
          assert slt %x, 20 : i32
          %low = sge %x, 0 : i32
          %high = slt %x, 10 : i32
          %both = andi %low, %high : i1
          tiles.assume %both
          return
        }",
    );
    assert_has(&output, &["arith.andi %0, %1", "tiles.assume %2"]);
    assert!(!output.contains("cf.assert"));
}

#[test]
fn ops_outside_functions_are_simplified_too() {
    let text =
        "%x = \"some.input\"() : () -> i8\ntrue sle %x, 127 : i8\nfunc.func private @declared()";
    assert_has(&simplified(&[], text), &["\"is.true\"(%true)"]);
}

#[test]
fn the_facts_of_the_example_dialect_remove_its_bounds_check() {
    let output = simplified(&[], tiles::KERNEL);
    assert_eq!(output.matches("tiles.check").count(), 1);
    assert_has(&output, &["memref.load", "tiles.check", "memref.store"]);
}

#[test]
fn random_programs_stay_valid_and_lose_guards() {
    let text = programs::module(0..20);
    let [before, after] = [&[][..], &["--simplify-guards"]]
        .map(|flags| opt(flags, &text).matches("arith.cmpi").count());
    assert!(after < before, "{before} comparisons, then {after}");
}
