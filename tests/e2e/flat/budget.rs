//! What would pass the budget is refused before it is built, and the rest takes linear work.

use std::fmt::Write;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use implir::passes::{Flatten, Greedy, Pass, PassContext, Patterns};
use implir::prelude::*;

use super::{accepted, driver, refused};

/// A kernel whose body starts on line 2, and may use `%c0`, `%c1` and `%n`.
fn kernel(n: u64, body: &str) -> String {
    format!(
        "func.func @kernel() {{ %c0 = arith.constant 0 : i64 %c1 = arith.constant 1 : i64 \
         %n = arith.constant {n} : i64\n{body}\nreturn }}"
    )
}

const COUNTED: &str = "scf.for %i = %c0 to %n step %c1 : i64 { demo.print %i }";
const TRIANGLE: &str = "scf.for %i = %c0 to %n step %c1 : i64 {
  scf.for %j = %c0 to %i step %c1 : i64 { demo.print %j } }";
const PYRAMID: &str = "affine.for %i = 0 to 2000 { affine.for %j = 0 to affine_map<(d) -> (d + 1)>(%i) {
  affine.for %k = affine_map<(d) -> (d - 5)>(%j) to min affine_map<(d) -> (2 * d, 900)>(%i) { demo.print %n } } }";
const WHILE: &str = "%r = scf.while (%i = %c0) : (i64) -> i64 {
  %more = arith.cmpi slt, %i, %n : i64 scf.condition(%more) %i : i64
} do { ^bb0(%i: i64): demo.print %i %j = arith.addi %i, %c1 : i64 scf.yield %j : i64 }";
const BRANCHES: &str = "cf.br ^head(%c0 : i64) ^head(%i: i64): demo.print %i \
  %j = arith.addi %i, %c1 : i64 %more = arith.cmpi slt, %j, %n : i64 \
  cf.cond_br %more, ^head(%j : i64), ^done ^done:";

/// `@f{depth}` prints 2 to the `depth` times.
fn tree(depth: u32) -> String {
    let mut text = kernel(100, &format!("func.call @f{depth}(%c1) : (i64) -> ()"));
    text += "\nfunc.func private @f0(%x: i64) { demo.print %x return }";
    for level in 1..=depth {
        let call = format!("func.call @f{}(%x) : (i64) -> ()", level - 1);
        write!(
            text,
            "\nfunc.func private @f{level}(%x: i64) {{ {call} {call} return }}"
        )
        .unwrap();
    }
    text
}

#[test]
fn nothing_is_built_for_what_is_refused() {
    let context = implir::dialects::context_builder()
        .dialect(&implir_examples::demo::DIALECT)
        .build();
    let recursive = kernel(
        1_000_000,
        &format!("{COUNTED} func.call @kernel() : () -> ()"),
    );
    let default = Flatten::default().budget;
    for (input, budget, words) in [
        (
            kernel(i64::MAX as u64, COUNTED),
            default,
            "--flatten=budget=N",
        ),
        (kernel(100_000, TRIANGLE), default, "--flatten=budget=N"),
        (kernel(0, PYRAMID), default, "--flatten=budget=N"),
        (kernel(1 << 60, WHILE), 20_000, "--flatten=budget=N"),
        (kernel(1 << 60, BRANCHES), 20_000, "--flatten=budget=N"),
        (tree(200), default, "--flatten=budget=N"),
        (recursive, default, "@kernel calls itself"),
    ] {
        let mut ir = Ir::parse(&context, "test.mlir", input.as_str()).unwrap();
        let (module, before) = (ir.module().id(), ir.module().walk().count());
        let mut flatten = Flatten::default();
        flatten.budget = budget;
        let error = flatten
            .run(&mut ir, module, &mut PassContext::default())
            .unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
        assert!(ir.module().walk().count() <= before, "{input}");
    }
}

#[test]
fn the_budget_governs_every_kind_of_loop_and_inlining() {
    for (input, prints) in [
        (kernel(200, COUNTED), 200),
        (kernel(20, TRIANGLE), 190),
        (kernel(200, WHILE), 200),
        (kernel(200, BRANCHES), 200),
        (tree(8), 256),
    ] {
        refused(
            &["--flatten=budget=150"],
            &input,
            &[(2, "would pass the budget of 150 ops")],
        );
        let output = accepted(&["--flatten=budget=1500"], &input);
        assert_eq!(output.matches("demo.print").count(), prints);
    }
}

#[test]
fn inlining_and_unrolling_share_the_budget() {
    let both = tree(7).replacen("return", &format!("{COUNTED} return"), 1);
    refused(
        &["--flatten=budget=300"],
        &both,
        &[(3, "unrolling this loop")],
    );
    accepted(&["--flatten=budget=600"], &both);
}

#[test]
fn without_the_check_a_large_loop_stays_with_a_warning() {
    let input = kernel(
        1 << 40,
        &format!("{COUNTED}\naffine.for %k = 0 to 3 {{ demo.print %n }}"),
    );
    let run = implir_tests::run_with(driver(), &["--flatten=verify=false"], input);
    assert!(run.succeeded, "{}", run.errors);
    assert_eq!(
        run.errors.matches("warning: unrolling this loop").count(),
        1,
        "{}",
        run.errors
    );
    assert!(run.output.contains("scf.for") && !run.output.contains("affine.for"));
    assert_eq!(run.output.matches("demo.print").count(), 4);
}

/// Loops that count to the result of the one before; there are more of them than flattening has rounds.
#[test]
fn a_long_chain_of_loops_is_unrolled_in_one_round() {
    let counted = "%rNEXT = scf.for %i = %c0 to %rTHIS step %c1 iter_args(%a = %c0) -> i64 : i64 {
      demo.print %i %b = arith.addi %a, %c1 : i64 scf.yield %b : i64 }";
    let branches = "cf.br ^headTHIS(%c0 : i64) ^headTHIS(%iTHIS: i64): demo.print %iTHIS
      %rNEXT = arith.addi %iTHIS, %c1 : i64 %moreTHIS = arith.cmpi slt, %rNEXT, %rTHIS : i64
      cf.cond_br %moreTHIS, ^headTHIS(%rNEXT : i64), ^doneTHIS ^doneTHIS:";
    for link in [counted, branches] {
        let numbered = |at: usize| {
            link.replace("THIS", &at.to_string())
                .replace("NEXT", &(at + 1).to_string())
        };
        let chain: Vec<String> = (0..1100).map(numbered).collect();
        let body = format!("%r0 = arith.addi %n, %c0 : i64 {}", chain.join("\n"));
        let output = accepted(&["--flatten"], &kernel(2, &body));
        assert_eq!(output.matches("demo.print").count(), 2200);
    }
}

/// Unrolling a call of a function with an early return leaves such a row.
#[test]
fn scopes_whose_branches_fold_take_linear_work() {
    let scope =
        "scf.execute_region { %odd = arith.trunci %n : i64 to i1 cf.cond_br %odd, ^end, ^late
      ^late: demo.print %n cf.br ^end ^end: scf.yield }\n";
    let context = implir::dialects::context_builder()
        .dialect(&implir_examples::demo::DIALECT)
        .build();
    let visits = |scopes: usize| {
        let mut ir = Ir::parse(&context, "test.mlir", kernel(2, &scope.repeat(scopes))).unwrap();
        let (mut patterns, visits) = (Patterns::canonical(&context), Arc::new(AtomicUsize::new(0)));
        let counter = visits.clone();
        patterns.on_any(u16::MAX, move |_, _| {
            counter.fetch_add(1, Ordering::Relaxed);
            false
        });
        let module = ir.module().id();
        Greedy::default().run_everywhere(&mut ir, module, &patterns);
        assert!(!ir.to_string().contains("cf."), "{ir}");
        visits.load(Ordering::Relaxed)
    };
    let (half, whole) = (visits(50), visits(100));
    assert!(whole * 10 <= half * 22, "{half} visits, then {whole}");
}
