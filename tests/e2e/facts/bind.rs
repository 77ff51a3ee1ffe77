//! `--bind`.

use implir_tests::{opt, opt_error};

const KERNEL: &str = r#"func.func @kernel(
    %n: index {launch.name = "n", launch.range = 8, launch.role = "extent"},
    %x: f32 {some.mark},
    %k: i8 {launch.name = "k", launch.range = 4, launch.role = "index"},
    %free: index {launch.name = "free"}) -> (index, i8, index) {
  return %n, %k, %free : index, i8, index
}
"#;
const TYPE: &str = "(index, f32, i8, index) -> (index, i8, index)";
const ALL: &str = "--bind=n=8,k=3,free=0";

#[track_caller]
fn assert_refused(flags: &[&str], text: &str, message: &str) {
    let errors = opt_error(flags, text);
    assert!(errors.lines().next().unwrap().contains(message), "{errors}");
}

#[test]
fn parameters_become_constants() {
    let output = opt(&[ALL], KERNEL);
    assert!(
        output.contains("@kernel(%arg0: f32 {some.mark}) -> (index, i8, index)"),
        "{output}"
    );
    assert!(output.contains("return %c8, %c3_i8, %c0 :"), "{output}");
    assert_eq!(
        opt(
            &["--pass-pipeline=builtin.module(bind{n=8,k=3,free=0})"],
            KERNEL
        ),
        output
    );
}

#[test]
fn each_refusal_names_its_parameter_in_the_first_line() {
    for (values, message) in [
        ("k=1", "launch parameters 'n', 'free' are unassigned"),
        ("", "launch parameters 'n', 'k', 'free' are unassigned"),
        ("n=-1,k=1", "launch parameter 'free' is unassigned"),
        ("n=-1,k=1,free=0", "'n' is -1, but must not be negative"),
        (
            "n=9,k=1,free=0",
            "'n' is 9, but an extent must be at most its range of 8",
        ),
        (
            "n=8,k=4,free=0",
            "'k' is 4, but an index must be below its range of 4",
        ),
        ("n=8,k=1,free=0,m=1", "there is no launch parameter 'm'"),
        ("n=8,k=1,free=0,n=8", "'n' is given twice"),
        ("n", "'n' has no value"),
        ("n=eight", "'n' is 'eight', which is not an integer"),
        (
            "n=99999999999999999999",
            "'n' is 99999999999999999999, which does not fit in 64 bits",
        ),
    ] {
        assert_refused(&[&format!("--bind={values}")], KERNEL, message);
    }
}

#[test]
fn a_value_must_fit_the_index_width_and_its_type() {
    let large = "--bind=n=0,k=0,free=2147483648";
    assert_refused(
        &[large, "--index-width=32"],
        KERNEL,
        "'free' is 2147483648, which does not fit in a 32-bit index",
    );
    assert!(opt(&[large], KERNEL).contains("arith.constant 2147483648 : index"));
    opt(
        &["--index-width=32", "--bind=n=0,k=0,free=2147483647"],
        KERNEL,
    );
    let narrow = r#"func.func private @f(i8 {launch.name = "k"})"#;
    assert_refused(
        &["--bind=k=128"],
        narrow,
        "'k' is 128, which does not fit in 'i8'",
    );
    assert!(opt(&["--bind=k=127"], narrow).contains("@f()"));
}

#[test]
fn wrong_declarations_are_refused() {
    for (arguments, message) in [
        (r#"index {launch.range = 8}"#, "needs a 'launch.name'"),
        (
            r#"index {launch.name = "n", launch.rnage = 8}"#,
            "has no attribute 'launch.rnage'",
        ),
        (r#"f32 {launch.name = "n"}"#, "'n' has type 'f32'"),
        (
            r#"index {launch.name = "n", launch.range = -1}"#,
            "'n' has the range -1",
        ),
        (
            r#"index {launch.name = "n", launch.role = "size"}"#,
            "'n' has the role \"size\"",
        ),
        (
            r#"index {launch.name = "n"}, index {launch.name = "n"}"#,
            "'n' is given twice",
        ),
    ] {
        assert_refused(
            &["--bind=n=1"],
            &format!("func.func private @f({arguments})"),
            message,
        );
    }
}

#[test]
fn one_name_is_checked_against_every_function_that_has_it() {
    let text = format!(
        r#"{KERNEL} func.func private @small(index {{launch.name = "n", launch.range = 4}})"#
    );
    assert_refused(
        &[ALL],
        &text,
        "'n' is 8, but an index must be below its range of 4",
    );
    assert!(opt(&["--bind=n=3,k=0,free=0"], &text).contains("@small()"));
}

#[test]
fn calls_lose_the_arguments_and_namesakes_keep_them() {
    let caller = format!(
        "func.func @caller(%i: index, %x: f32, %k: i8) {{
          %r:3 = call @kernel(%i, %x, %k, %i) {{arg_attrs = [{{}}, {{a.b}}, {{}}, {{}}]}} : {TYPE}
          return
        }}"
    );
    let output = opt(
        &[ALL],
        &format!("{KERNEL}{caller} module @other {{ func.func private @kernel{TYPE} {caller} }}"),
    );
    assert!(
        output.contains("call @kernel(%arg1) {arg_attrs = [{a.b}]} : (f32) ->"),
        "{output}"
    );
    assert!(
        output.contains("call @kernel(%arg0, %arg1, %arg2, %arg0)"),
        "{output}"
    );
}

#[test]
fn a_caller_that_passes_another_constant_is_warned() {
    let caller = format!(
        r#"func.func @caller(%n: index {{launch.name = "n"}}, %x: f32, %i: index) {{
          %k = arith.constant 2 : i8
          %r:3 = call @kernel(%n, %x, %k, %i) : {TYPE}
          return
        }}"#
    );
    let run = implir_tests::run_with(
        implir::opt::Driver::new("opt"),
        &[ALL],
        format!("{KERNEL}{caller}"),
    );
    let warnings: Vec<_> = run
        .errors
        .lines()
        .filter_map(|line| line.split_once("warning: "))
        .map(|parts| parts.1)
        .collect();
    assert!(run.succeeded, "{}", run.errors);
    assert_eq!(
        warnings,
        ["'func.call' passes 2 for launch parameter 'k', which is bound to 3"]
    );
}

#[test]
fn a_function_that_is_used_as_a_value_keeps_its_type_there() {
    let text = format!(
        "{KERNEL} func.func private @kernel_indirect0()
        func.func @address() -> ({TYPE}) {{
          %f = constant @kernel : {TYPE}
          return %f : {TYPE}
        }}"
    );
    let output = opt(&[ALL], &text);
    assert!(output.contains("constant @kernel_indirect1 :"), "{output}");
    assert_eq!(output.matches("return %c8, %c3_i8, %c0 :").count(), 2);
    assert!(!output.contains("launch."), "{output}");
}

#[test]
fn kernel_launches_lose_the_arguments() {
    let text = r#"module attributes {gpu.container_module} {
      gpu.module @kernels {
        gpu.func @k(%n: index {launch.name = "n"}, %x: f32) workgroup(%w: memref<1xindex, 3>) kernel {
          memref.store %n, %w[%n] : memref<1xindex, 3>
          gpu.return
        }
      }
      func.func @host(%i: index, %x: f32) {
        gpu.launch_func @kernels::@k blocks in (%i, %i, %i) threads in (%i, %i, %i) args(%i : index, %x : f32)
        return
      }
    }"#;
    let output = opt(&["--bind=n=0"], text);
    assert!(
        output.contains("args(%arg1 : f32)") && output.contains("@k(%arg0: f32) workgroup(%arg1"),
        "{output}"
    );
}

#[test]
fn an_unknown_op_that_names_the_function_is_refused() {
    let text = format!(r#"{KERNEL} "some.call"() {{callee = @kernel}} : () -> ()"#);
    assert_refused(
        &[ALL, "--allow-unregistered-dialect"],
        &text,
        "may rely on the argument for launch parameter 'n'",
    );
}
