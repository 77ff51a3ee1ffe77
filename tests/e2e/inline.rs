//! The inliner's rules, one by one, on the bundled dialects.

use implir::passes::inline::{Candidate, InlineOptions, Inliner, Legality, Reason, StackHazard};
use implir::prelude::*;
use implir_tests::{opt, programs, run};

const PLAIN: &str = "--inline=default-pipeline=";
const WRAP: &str = "--inline=wrap=true default-pipeline=";

const BRANCHY: &str = "
func.func private @branchy(%x: i64) -> i64 {
  %odd = arith.trunci %x : i64 to i1
  cf.cond_br %odd, ^a, ^b
^a:
  return %x : i64
^b:
  %y = arith.addi %x, %x : i64
  return %y : i64
}";

const SCRATCH: &str = "
func.func private @scratch(%x: i64) -> i64 {
  %cell = memref.alloca() : memref<i64>
  memref.store %x, %cell[] : memref<i64>
  %y = memref.load %cell[] : memref<i64>
  return %y : i64
}";

fn parse(text: &str) -> Ir {
    let context = implir::dialects::context_builder()
        .allow_unregistered(true)
        .build();
    Ir::parse(&context, "test.mlir", text)
        .unwrap_or_else(|error| panic!("{}", error.render(&context)))
}

fn calls(ir: &Ir) -> Vec<Op<'_>> {
    ir.module()
        .walk()
        .filter(|op| op.has_trait::<CallOpInterface>())
        .collect()
}

fn options(wrap: bool) -> InlineOptions {
    let mut options = InlineOptions::default();
    options.wrap = wrap;
    options
}

/// The first reason against the last call of the text.
fn reason(text: &str, wrap: bool) -> Option<Reason> {
    let ir = parse(text);
    let verdict = Legality::new(&ir, options(wrap)).of(*calls(&ir).last().unwrap());
    Some(verdict.err()?.remove(0).reason)
}

/// `@f`, whose body has `call` in the place of `CALL`.
fn caller(callee: &str, name: &str, body: &str) -> String {
    let body = body.replace("CALL", &format!("func.call @{name}(%x) : (i64) -> i64"));
    format!("{callee}\nfunc.func @f(%x: i64, %n: index, %c: i1) {{\n{body}\nreturn\n}}")
}

const IN_LOOP: &str = "scf.for %i = %n to %n step %n { %r = CALL }";

#[test]
fn several_blocks_join_the_callers_and_the_callee_goes() {
    let text = format!(
        "{BRANCHY} func.func @f(%x: i64) -> i64 {{ %r = call @branchy(%x) : (i64) -> i64 return %r : i64 }}"
    );
    let expected = "module {
  func.func @f(%arg0: i64) -> i64 {
    %0 = arith.trunci %arg0 : i64 to i1
    cf.cond_br %0, ^bb1, ^bb2
  ^bb1:  // pred: ^bb0
    cf.br ^bb3(%arg0 : i64)
  ^bb2:  // pred: ^bb0
    %1 = arith.addi %arg0, %arg0 : i64
    cf.br ^bb3(%1 : i64)
  ^bb3(%2: i64):  // 2 preds: ^bb1, ^bb2
    return %2 : i64
  }
}\n\n";
    assert_eq!(opt(&[PLAIN], &text), expected);
}

#[test]
fn a_refusal_gives_the_place_the_chain_and_the_remedy() {
    let errors = run(
        &[PLAIN, "--explain-inline"],
        caller(BRANCHY, "branchy", IN_LOOP),
    )
    .errors;
    let expected = "<stdin>:12:38: remark: call to @branchy was not inlined
   |
12 | scf.for %i = %n to %n step %n { %r = func.call @branchy(%x) : (i64) -> i64 }
   |                                      ^^^^^^^^^
   = note: @branchy has 3 blocks, and the body of scf.for holds at most 1
   = note: scf.for is SingleBlockImplicitTerminator<scf.yield>, which implies SingleBlock
   = help: pass --inline=wrap=true to inline it inside a scope op, such as scf.execute_region\n";
    assert_eq!(errors, expected);
    assert!(
        opt(&[WRAP], &caller(BRANCHY, "branchy", IN_LOOP)).contains("scf.execute_region -> i64")
    );
}

#[test]
fn a_region_declared_to_hold_one_block_refuses_more() {
    let body = "%p = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> i64 {
        scf.reduce(%x : i64) { ^bb0(%a: i64, %b: i64): %r = CALL scf.reduce.return %r : i64 } }";
    let reason = reason(&caller(BRANCHY, "branchy", body), false).unwrap();
    assert!(
        matches!(
            reason,
            Reason::BlockLimit {
                parent: "scf.reduce",
                limit: 1,
                blocks: 3,
                ..
            }
        ),
        "{reason:?}"
    );
    assert!(
        reason
            .chain()
            .unwrap()
            .to_string()
            .contains("SizedRegion<1>")
    );
}

#[test]
fn a_callee_is_judged_as_it_will_be_after_its_own_inlining() {
    let wrapper = format!(
        "{BRANCHY} func.func private @w(%x: i64) -> i64 {{ %r = call @branchy(%x) : (i64) -> i64 return %r : i64 }}"
    );
    assert!(matches!(
        reason(&caller(&wrapper, "w", IN_LOOP), false),
        Some(Reason::BlockLimit { blocks: 4, .. })
    ));
}

#[test]
fn a_graph_region_takes_only_what_has_no_order() {
    let at_top = |callee: &str, name: &str| {
        format!("{callee}\n%x = arith.constant 1 : i64\n%r = func.call @{name}(%x) : (i64) -> i64")
    };
    let pure = "func.func private @id(%x: i64) -> i64 { return %x : i64 }";
    assert!(reason(&at_top(pure, "id"), false).is_none());
    assert!(matches!(
        reason(&at_top(BRANCHY, "branchy"), false),
        Some(Reason::GraphRegion { .. })
    ));
    let cyclic = format!("{pure}\n%r = func.call @id(%r) : (i64) -> i64");
    assert!(matches!(
        reason(&cyclic, true),
        Some(Reason::ArgumentDefinedLater)
    ));
}

#[test]
fn a_value_that_uses_itself_in_a_dead_block_is_copied_so() {
    let callee = "func.func private @g(%x: i64) -> i64 {
        return %x : i64
      ^dead:
        %y = arith.addi %y, %z : i64
        %z = arith.muli %y, %x : i64
        return %z : i64 }";
    let output = opt(&[PLAIN], &caller(callee, "g", "%r = CALL"));
    assert!(
        output.contains("%0 = arith.addi %0, %1") && !output.contains("call"),
        "{output}"
    );
}

#[test]
fn dead_blocks_take_calls_unless_their_values_run_backwards() {
    let id = "func.func private @id(%x: i64) -> i64 { return %x : i64 }";
    let calls_left = |first: &str| {
        let body = format!(
            "return
             ^a: %p = func.call @id({first}) : (i64) -> i64 cf.br ^b
             ^b: %q = func.call @id(%p) : (i64) -> i64"
        );
        opt(&[PLAIN], &caller(id, "id", &body))
            .matches("call @")
            .count()
    };
    assert_eq!((calls_left("%x"), calls_left("%q")), (0, 2));
}

#[test]
fn large_allocations_of_fixed_size_do_not_pile_up_in_a_frame() {
    let large = "func.func private @large(%x: i64) -> i64 {
      %cells = memref.alloca() : memref<16384xi64>
      %i = arith.index_cast %x : i64 to index
      %y = memref.load %cells[%i] : memref<16384xi64>
      memref.store %y, %cells[%i] : memref<16384xi64>
      return %y : i64 }";
    let row = "%a = CALL %b = CALL %d = CALL %e = CALL";
    let scoped = "memref.alloca_scope { %r = CALL } ".repeat(4);
    let looped = format!("scf.for %i = %n to %n step %n {{ {row} }}").replacen("%n", "%z", 1);
    let looped = format!("%z = arith.constant 0 : index {looped}");
    for (body, left) in [(row, 2), (&scoped, 2), (&looped, 0)] {
        for flag in [WRAP, "--inline=wrap=true"] {
            let output = opt(&[flag], &caller(large, "large", body));
            assert_eq!(output.matches("call @").count(), left, "{output}");
        }
    }
    let huge = large.replace("16384", "1000000");
    assert!(reason(&caller(&huge, "large", "%r = CALL"), false).is_none());
    assert!(matches!(
        reason(&caller(&huge, "large", row), true),
        Some(Reason::StackLifetime(StackHazard::FrameSize))
    ));
}

#[test]
fn an_unknown_call_is_recursion_only_where_it_can_lead_back() {
    let verdict = |named: &str| {
        let body = format!(
            "%g = func.call @get() {{x.names = @{named}}} : () -> (() -> ())
             func.call_indirect %g() : () -> () %r = CALL"
        );
        let callees = format!("{SCRATCH} func.func private @get() -> (() -> ())");
        reason(&caller(&callees, "scratch", &body), true)
    };
    assert!(verdict("get").is_none());
    assert!(matches!(
        verdict("f"),
        Some(Reason::StackLifetime(StackHazard::Recursion))
    ));
}

#[test]
fn stack_memory_never_lives_longer() {
    let hazard = |body: &str, wrap: bool| match reason(&caller(SCRATCH, "scratch", body), wrap) {
        Some(Reason::StackLifetime(hazard)) => Some(hazard),
        other => other.map(|other| panic!("{other:?}")),
    };
    assert_eq!(hazard("%r = CALL", false), None);
    assert_eq!(hazard("scf.if %c { %r = CALL }", false), None);
    assert_eq!(
        hazard("%m = memref.alloca() : memref<i8> %r = CALL", false),
        None
    );
    assert_eq!(
        hazard(
            "scf.for %i = %n to %n step %n { memref.alloca_scope { %r = CALL } }",
            false
        ),
        None
    );
    assert_eq!(hazard(IN_LOOP, false), Some(StackHazard::Loop));
    assert_eq!(
        hazard("cf.br ^l ^l: %r = CALL cf.cond_br %c, ^l, ^e ^e:", false),
        Some(StackHazard::Loop)
    );
    assert_eq!(
        hazard("%q = CALL %r = CALL", false),
        Some(StackHazard::OtherUsers)
    );
    assert_eq!(
        hazard("%r = CALL %m = memref.alloca() : memref<i8>", false),
        Some(StackHazard::OtherUsers)
    );
    let recursive = "func.call @f(%x, %n, %c) : (i64, index, i1) -> () %r = CALL";
    assert_eq!(hazard(recursive, true), Some(StackHazard::Recursion));
    assert_eq!(hazard(IN_LOOP, true), None);
    assert!(opt(&[WRAP], &caller(SCRATCH, "scratch", IN_LOOP)).contains("memref.alloca_scope"));
}

#[test]
fn affine_symbols_stay_symbols_through_several_calls() {
    let text = |argument: &str| {
        format!(
            "func.func private @upto(%n: index) {{ affine.for %i = 0 to %n {{}} return }}
             func.func private @via(%n: index) {{ call @upto(%n) : (index) -> () return }}
             func.func @f(%n: index) {{ affine.for %i = 0 to 4 {{ func.call @via({argument}) : (index) -> () }} return }}"
        )
    };
    assert!(reason(&text("%n"), false).is_none());
    assert!(matches!(
        reason(&text("%i"), true),
        Some(Reason::AffineRole(Role::Symbol))
    ));
}

#[test]
fn what_is_unknown_or_marked_is_refused() {
    let with = |header: &str, body: &str| {
        format!("func.func private @g(%x: i64) -> i64 {header} {{ {body} return %x : i64 }}")
    };
    let verdict = |callee: &str, body: &str| reason(&caller(callee, "g", body), true).unwrap();
    assert!(matches!(
        verdict(&with("attributes {no_inline}", ""), "%r = CALL"),
        Reason::NoInline
    ));
    assert!(matches!(
        verdict("func.func private @g(i64) -> i64", "%r = CALL"),
        Reason::Declaration
    ));
    assert!(matches!(
        verdict(&with("", r#""x.y"() : () -> ()"#), "%r = CALL"),
        Reason::Unregistered { op: "x.y" }
    ));
    let around = r#""x.y"() ({ %r = CALL }, {}) : () -> ()"#;
    assert!(matches!(
        verdict(&with("", ""), around),
        Reason::Unregistered { op: "x.y" }
    ));
    assert!(matches!(
        verdict(&with("", "builtin.module {}"), "%r = CALL"),
        Reason::NotInlinable { .. }
    ));
    let recursive = with("", "%y = call @g(%x) : (i64) -> i64");
    assert!(matches!(
        verdict(&recursive, "%r = CALL"),
        Reason::Recursion { count: 1, .. }
    ));
}

#[test]
fn a_function_goes_only_if_nothing_names_it() {
    let stays = |user: &str| {
        let text = format!(
            "func.func private @g() {{ return }} func.func @f() {{ call @g() : () -> () {user} return }}"
        );
        opt(&[PLAIN, "--allow-unregistered-dialect"], &text).contains("private @g")
    };
    assert!(!stays(""));
    assert!(!stays("call @g() {x.note = @g} : () -> ()"));
    assert!(stays("%c = arith.constant {x.note = [{a = @g}]} 1 : i8"));
    assert!(stays(r#"%t = "x.y"() : () -> tensor<1xi8, @g>"#));
    assert!(stays(r#"%t = "x.y"() : () -> !x.ref<@g>"#));
    assert!(stays(r#""x.call"() {callee = "g"} : () -> ()"#));
}

/// `levels` functions that each call the one below twice, over a leaf with this body.
fn doubling(levels: usize, leaf: &str) -> String {
    let mut text = format!("func.func private @f0(%x: i64) -> i64 {{ {leaf} return %x : i64 }}\n");
    for level in 1..=levels {
        let (visibility, below) = (if level == levels { "" } else { "private" }, level - 1);
        text += &format!(
            "func.func {visibility} @f{level}(%x: i64) -> i64 {{ %a = call @f{below}(%x) : (i64) -> i64
             %b = call @f{below}(%a) : (i64) -> i64 return %b : i64 }}\n"
        );
    }
    text
}

#[test]
fn a_huge_call_tree_over_an_empty_leaf_collapses() {
    assert!(!opt(&[PLAIN], &doubling(200, "")).contains("call"));
}

#[test]
fn the_budget_leaves_valid_ir_and_one_warning() {
    let text = doubling(100, "%y = arith.addi %x, %x : i64");
    let result = run(&["--inline=budget=1000 default-pipeline="], &text);
    assert!(
        result.succeeded && result.errors.matches("warning:").count() == 1,
        "{}",
        result.errors
    );
    assert!((500..=1010).contains(&result.output.matches("arith.addi").count()));
}

#[test]
fn a_deep_chain_needs_no_stack() {
    let mut text = "func.func private @f0(%x: i64) -> i64 { return %x : i64 }".to_owned();
    for level in 1..=10_000 {
        let (visibility, below) = (if level == 10_000 { "" } else { "private" }, level - 1);
        text += &format!(
            "func.func {visibility} @f{level}(%x: i64) -> i64 {{ %a = arith.addi %x, %x : i64
             %b = call @f{below}(%a) : (i64) -> i64 return %b : i64 }}\n"
        );
    }
    let output = opt(&[PLAIN], &text);
    assert_eq!(
        (
            output.matches("arith.addi").count(),
            output.matches("func.func").count()
        ),
        (10_000, 1)
    );
}

#[test]
fn each_round_makes_more_targets_known() {
    let text = "
      func.func private @leaf() { return }
      func.func private @get() -> (() -> ()) { %f = constant @leaf : () -> () return %f : () -> () }
      func.func private @get_get() -> (() -> (() -> ())) { %f = constant @get : () -> (() -> ()) return %f : () -> (() -> ()) }
      func.func @f() {
        %a = call @get_get() : () -> (() -> (() -> ()))
        %b = call_indirect %a() : () -> (() -> ())
        call_indirect %b() : () -> ()
        return
      }";
    assert_eq!(
        opt(&[PLAIN], text),
        "module {\n  func.func @f() {\n    return\n  }\n}\n\n"
    );
    assert!(opt(&["--inline=max-iterations=2 default-pipeline="], text).contains("call_indirect"));
}

#[test]
fn a_target_is_followed_through_branches_and_regions() {
    let calls_left = |other: &str, body: &str| {
        let text = format!(
            "func.func private @a() {{ return }}
             func.func private @b() {{ return }}
             func.func private @get(%c: i1) -> (() -> ()) {{
               cf.cond_br %c, ^one, ^other
             ^one: %f = constant @a : () -> () return %f : () -> ()
             ^other: %g = constant @{other} : () -> () return %g : () -> () }}
             func.func @f(%c: i1, %n: index) {{ {body} return }}"
        );
        let text = text.replace("GET", "func.call @get(%c) : (i1) -> (() -> ())");
        calls(&parse(&opt(&[WRAP], &text))).len()
    };
    for body in [
        "%f = GET func.call_indirect %f() : () -> ()",
        "scf.if %c { %f = GET func.call_indirect %f() : () -> () }",
        "%f = constant @a : () -> ()
         %r = scf.for %i = %n to %n step %n iter_args(%g = %f) -> (() -> ()) {
           func.call_indirect %g() : () -> ()
           %h = GET scf.yield %h : () -> () }",
    ] {
        assert_eq!(
            (calls_left("a", body), calls_left("b", body)),
            (0, 1),
            "{body}"
        );
    }
}

#[test]
fn a_call_is_tried_again_once_its_argument_is_an_affine_dimension() {
    let text = "
      func.func private @next(%i: index) -> index {
        %j = affine.apply affine_map<(i) -> (i + 1)>(%i) return %j : index }
      func.func private @read(%m: memref<8xi8>, %i: index) { %v = affine.load %m[%i] : memref<8xi8> return }
      func.func @f(%m: memref<8xi8>) {
        affine.for %i = 0 to 4 {
          %j = func.call @next(%i) : (index) -> index
          func.call @read(%m, %j) : (memref<8xi8>, index) -> ()
        }
        return
      }";
    assert!(!opt(&[PLAIN], text).contains("call"));
}

#[test]
fn a_function_that_is_handed_itself_ends_the_rounds() {
    let text = "
      func.func private @again(%p: i64) {
        %f = builtin.unrealized_conversion_cast %p : i64 to (i64) -> ()
        call_indirect %f(%p) : (i64) -> () return }
      func.func @f() {
        %f = constant @again : (i64) -> ()
        %p = builtin.unrealized_conversion_cast %f : (i64) -> () to i64
        call @again(%p) : (i64) -> () return }";
    let result = run(&["--inline"], text);
    assert!(
        result.succeeded && result.errors.contains("growth budget"),
        "{}",
        result.errors
    );
}

#[test]
fn passes_that_add_or_erase_functions_need_a_symbol_table() {
    for pass in ["inline", "outline", "symbol-dce"] {
        let pipeline = format!("builtin.module(func.func({pass}))");
        let result = run(&["-p", &pipeline], SCRATCH);
        assert!(
            !result.succeeded && result.errors.contains("does not define a symbol table"),
            "{}",
            result.errors
        );
    }
}

#[test]
fn a_threshold_or_a_policy_may_decline() {
    let text = caller(BRANCHY, "branchy", "%r = CALL");
    assert!(
        opt(
            &["--inline=inlining-threshold=100 default-pipeline="],
            &text
        )
        .contains("call @")
    );
    assert!(
        !opt(
            &["--inline=inlining-threshold=400 default-pipeline="],
            &text
        )
        .contains("call @")
    );
    for (limit, left) in [(2, 1), (100, 0)] {
        let mut ir = parse(&text);
        Inliner::new(options(false))
            .with_policy(|call: Candidate<'_>| call.callee_size <= limit)
            .run(&mut ir);
        assert_eq!(calls(&ir).len(), left);
    }
}

#[test]
fn an_error_in_inlined_code_shows_the_calls() {
    let wrapper = format!(
        "{BRANCHY}\nfunc.func private @w(%x: i64) -> i64 {{ %r = call @branchy(%x) : (i64) -> i64 return %r : i64 }}"
    );
    let mut ir = parse(&caller(&wrapper, "w", "%r = CALL"));
    Inliner::new(options(false)).run(&mut ir);
    let add = ir
        .module()
        .walk()
        .find(|op| op.name() == "arith.addi")
        .unwrap();
    let shown = add.error("is wrong").render(ir.context());
    let headlines: Vec<&str> = shown
        .lines()
        .filter(|line| line.starts_with("test.mlir"))
        .collect();
    let expected = [
        "test.mlir:8:8: error: 'arith.addi' op is wrong",
        "test.mlir:11:45: note: called from",
        "test.mlir:13:6: note: called from",
    ];
    assert_eq!(headlines, expected);
}

#[test]
fn the_call_graph_marks_cycles_and_escapes_names() {
    let dot = opt(
        &["--print-call-graph"],
        r#"func.func @"a\22]\\&"() { call @"a\22]\\&"() : () -> () return }"#,
    );
    assert!(
        dot.contains(r#"n1 [label="@a\"]\\&amp;", color=red"#),
        "{dot}"
    );
    assert!(
        dot.contains("n1 -> n1 [style=dashed, color=red, label=\"refused: the callee is recursive"),
        "{dot}"
    );
}

#[test]
fn every_plan_yields_ir_that_verifies() {
    let (mut planned, mut refused) = (0, 0);
    for seed in 0..40 {
        let (text, wrap) = (programs::program(seed), seed % 2 == 0);
        for index in 0..calls(&parse(&text)).len() {
            let mut ir = parse(&text);
            let call = calls(&ir)[index];
            let (id, verdict) = (call.id(), Legality::new(&ir, options(wrap)).of(call));
            let Ok(plan) = verdict else {
                refused += 1;
                continue;
            };
            plan.apply(&mut ir);
            planned += 1;
            assert!(!ir.contains(id));
            ir.verify()
                .unwrap_or_else(|error| panic!("seed {seed}, call {index}: {error}"));
        }
    }
    assert!(
        planned > 100 && refused > 20,
        "{planned} planned, {refused} refused"
    );
}

#[test]
fn the_output_is_the_same_for_any_number_of_threads() {
    let text = programs::module(100..160);
    assert!(
        text.len() > 128 << 10,
        "the input is large enough to be shared out"
    );
    for flags in [
        [WRAP, "--mlir-print-debuginfo"],
        [PLAIN, "--mlir-print-op-generic"],
    ] {
        assert!(
            opt(&flags, &text) == opt(&[flags[0], flags[1], "--mlir-disable-threading"], &text)
        );
    }
}
