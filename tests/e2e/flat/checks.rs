//! What the check reports, and what it lets pass.

use implir::passes::VerifyFlat;
use implir::prelude::*;

use super::{accepted, refused};

const VERIFY: &[&str] = &["--verify-flat"];

const EVERY_PROBLEM: &str = "\
func.func private @extern()
func.func private @again() { func.call @again() : () -> ()
  return }
func.func @kernel(%f: () -> (), %n: index, %c: i1) {
  scf.for %i = %n to %n step %n { demo.repeat %n { func.call @extern() : () -> () } }
  func.call @again() : () -> ()
  cf.br ^spin
^spin:
  func.call_indirect %f() : () -> ()
  cf.cond_br %c, ^spin, ^done
^done:
  return
}";

#[test]
fn one_run_reports_every_problem() {
    let mut expected = vec![
        (2, "recursion is not flat: @again calls itself"),
        (10, "loop of branches"),
        (5, "'scf.for' is a loop"),
        (5, "static call to @extern"),
        (6, "static call to @again"),
        (9, "opaque call"),
    ];
    let errors = refused(VERIFY, EVERY_PROBLEM, &expected);
    assert!(errors.contains("@extern is a declaration"), "{errors}");
    assert_eq!(
        errors
            .matches("remove the cause, and then pass --flatten")
            .count(),
        2
    );
    assert_eq!(
        errors.matches("= help: ").count(),
        expected.len(),
        "{errors}"
    );
    // The loop with equal bounds goes, and the call in it.
    expected.drain(2..4);
    refused(&["--flatten"], EVERY_PROBLEM, &expected);
    let kept = accepted(&["--flatten=verify=false"], EVERY_PROBLEM);
    assert!(
        !kept.contains("scf.for") && kept.contains("call_indirect"),
        "{kept}"
    );
}

#[test]
fn the_copies_of_one_call_are_one_error() {
    let input = "\
func.func private @kept() attributes {no_inline} { return }
func.func @kernel() {
  affine.for %i = 0 to 100 { func.call @kept() : () -> () }
  return
}";
    let errors = refused(&["--flatten"], input, &[(3, "static call to @kept")]);
    assert!(errors.contains("marked no_inline"), "{errors}");
}

/// A kernel that makes `%f` by `making` and calls it on line 3. `@looping` is on line 5.
fn calling(making: &str) -> String {
    format!(
        "func.func @kernel(%c: i1) {{ %true = arith.constant true
           %a = func.constant @flat : () -> () %b = func.constant @looping : () -> () {making}
           func.call_indirect %f() : () -> ()
           return }}
         func.func private @looping() {{ affine.for %i = 0 to 2 {{ }} return }}
         func.func private @flat() {{ return }}"
    )
}

#[test]
fn a_call_whose_target_is_known_is_followed() {
    let either = "{ scf.yield %a : () -> () } else { scf.yield %b : () -> () }";
    for making in [
        "%f = func.constant @flat : () -> ()",
        "%f = arith.select %true, %a, %b : () -> ()",
        "%f = arith.select %c, %a, %a : () -> ()",
        &format!("%f = scf.if %true -> (() -> ()) {either}"),
        "cf.cond_br %c, ^x(%a : () -> ()), ^x(%a : () -> ()) ^x(%f: () -> ()):",
    ] {
        accepted(VERIFY, &calling(making));
        let other = making.replace("%a", "%b").replace("@flat", "@looping");
        refused(VERIFY, &calling(&other), &[(5, "'affine.for' is a loop")]);
    }
    for making in [
        "%f = arith.select %c, %a, %b : () -> ()",
        &format!("%f = scf.if %c -> (() -> ()) {either}"),
        "cf.cond_br %c, ^x(%a : () -> ()), ^x(%b : () -> ()) ^x(%f: () -> ()):",
    ] {
        let errors = refused(VERIFY, &calling(making), &[(3, "opaque call")]);
        assert!(errors.contains("@looping, @flat"), "{errors}");
    }
}

#[test]
fn a_parameter_is_known_only_if_every_caller_is() {
    let input = "\
func.func private @apply(%f: () -> ()) { func.call_indirect %f() : () -> ()
  return }
func.func private @flat() { return }
func.func @kernel() {
  %apply = func.constant @apply : (() -> ()) -> ()
  %flat = func.constant @flat : () -> ()
  func.call_indirect %apply(%flat) : (() -> ()) -> ()
  return
}";
    accepted(VERIFY, input);
    refused(
        VERIFY,
        &input.replace("private @apply", "@apply"),
        &[(1, "opaque call")],
    );
    refused(
        VERIFY,
        &format!("module attributes {{a.b = @apply}} {{ {input} }}"),
        &[(1, "opaque call")],
    );
}

#[test]
fn recursion_is_found_through_function_values() {
    let through_helper = "\
func.func private @apply(%f: () -> ()) { func.call_indirect %f() : () -> ()
  return }
func.func @kernel() { %f = func.constant @kernel : () -> ()
  func.call @apply(%f) : (() -> ()) -> ()
  return }";
    let through_select = "\
func.func private @stop(%c: i1) { return }
func.func @kernel(%c: i1) { %f = func.constant @kernel : (i1) -> ()
  %g = func.constant @stop : (i1) -> ()
  %h = arith.select %c, %f, %g : (i1) -> ()
  func.call_indirect %h(%c) : (i1) -> ()
  return }";
    let through_unregistered = r#"func.func @kernel() { %f = func.constant @kernel : () -> ()
  "other.map"(%f) : (() -> ()) -> ()
  return }"#;
    for input in [through_helper, through_select, through_unregistered] {
        for pass in ["--verify-flat", "--flatten"] {
            let errors = implir_tests::opt_error(&["--allow-unregistered-dialect", pass], input);
            let error = errors.lines().next().unwrap();
            assert!(
                error.contains("recursion") && error.contains("@kernel"),
                "{errors}"
            );
        }
    }
}

#[test]
fn a_loop_that_constants_do_not_end_remains() {
    let input = "\
func.func @kernel(%n: i64) { %c0 = arith.constant 0 : i64 %c1 = arith.constant 1 : i64
  scf.for %i = %c0 to %n step %c1 : i64 { affine.for %j = 0 to 3 { demo.print %i } }
  %r = scf.while (%x = %c0) : (i64) -> i64 { %more = arith.cmpi sge, %x, %c0 : i64
    scf.condition(%more) %x : i64 } do { ^bb0(%x: i64): demo.print %x
    %y = arith.xori %x, %c1 : i64 scf.yield %y : i64 }
  cf.br ^head(%c0 : i64)
^head(%k: i64): %next = arith.addi %k, %c1 : i64 %more = arith.cmpi slt, %next, %n : i64
  cf.cond_br %more, ^head(%next : i64), ^done
^done: return }";
    let expected = [
        (8, "loop of branches"),
        (2, "'scf.for' is a loop"),
        (3, "'scf.while' is a loop"),
    ];
    assert!(refused(&["--flatten"], input, &expected).contains("--bind"));
    let kept = accepted(&["--flatten=verify=false"], input);
    assert_eq!(kept.matches("demo.print").count(), 4, "{kept}");
}

#[test]
fn a_loop_that_remains_says_why() {
    for (looping, why) in [
        (
            "scf.parallel (%i) = (%c0) to (%c4) step (%c2) { demo.print %x }",
            "runs its iterations in order",
        ),
        (
            "scf.forall (%i) in (2) { demo.print %x }",
            "runs its iterations in order",
        ),
        (
            "scf.for %i = %low to %high step %low : i8 { demo.print %x }",
            "its count wraps around",
        ),
        (
            "scf.for %i = %c0 to %n step %c2 { demo.print %x }",
            "constants do not decide",
        ),
    ] {
        let input = format!(
            "func.func @kernel(%x: i64, %n: index) {{
              %c0 = arith.constant 0 : index %c2 = arith.constant 2 : index %c4 = arith.constant 4 : index
              %low = arith.constant 50 : i8 %high = arith.constant 127 : i8
              {looping}
              return
            }}"
        );
        let errors = refused(&["--flatten"], &input, &[(4, "is a loop")]);
        assert!(errors.contains(why), "{errors}");
    }
}

mod remote {
    use implir::prelude::*;

    dialect! {
        dialect remote;
        op RunOp "run" [StaticCall] {
            attributes { callee: FlatSymbolRefAttr }
            format "$callee attr-dict"
        }
    }

    impl<'a> CallOpInterfaceImpl<'a> for RunOp<'a> {}
}

#[test]
fn a_new_static_call_takes_part_by_its_trait_alone() {
    let context = implir::dialects::context_builder()
        .dialect(&remote::DIALECT)
        .build();
    let text = "func.func @kernel() { remote.run @kernel return }";
    let ir = Ir::parse(&context, "test.mlir", text).unwrap();
    let errors = VerifyFlat.check(ir.module()).unwrap_err();
    assert_eq!(
        errors.iter().map(Diagnostic::message).collect::<Vec<_>>(),
        [
            "recursion is not flat: @kernel calls itself",
            "static call to @kernel is not flat"
        ]
    );
}
