//! Pipelines, options, analyses and diagnostics, with passes from outside the library.

use std::sync::atomic::{AtomicUsize, Ordering};

use implir::opt::Driver;
use implir::passes::{Analysis, Cse, Options, Pass, PassContext, PassManager, Pipeline, Scope};
use implir::prelude::*;
use implir_examples::demo;
use implir_tests::{Run, opt, opt_error, run, run_with};

const NESTED: &str = "
func.func @outer() { %0 = arith.constant 1 : i32 return }
module @inner { func.func @inner() { %0 = arith.constant 2 : i32 return } }";

/// Remarks on each function, and can be told to misbehave.
#[derive(Default)]
struct Visit {
    fail: bool,
    corrupt: bool,
}

impl Pass for Visit {
    fn name(&self) -> &'static str {
        "visit"
    }

    fn summary(&self) -> &'static str {
        "Remarks on each function"
    }

    fn scope(&self) -> Scope {
        Scope::Function
    }

    fn options(&mut self, options: &mut Options<'_>) {
        options.add("fail", "Fail", &mut self.fail).add(
            "corrupt",
            "Erase the terminator",
            &mut self.corrupt,
        );
    }

    fn creates(&self) -> Vec<&'static DialectDef> {
        vec![&demo::DIALECT]
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        let function = ir.op(op);
        cx.emit(Diagnostic::remark(
            function.loc(),
            format_args!("saw {}", function.symbol_name().unwrap().as_str()),
        ));
        if self.fail {
            return Err(function.error("is not liked"));
        }
        let end = function.region(0).ops().last().unwrap().id();
        demo::NumberOp::build(&mut Builder::before(ir, end), 7);
        if self.corrupt {
            ir.erase_op(end);
        }
        Ok(())
    }
}

fn visit(arguments: &[&str], input: &str) -> Run {
    run_with(Driver::new("visit-opt").pass::<Visit>(), arguments, input)
}

#[test]
fn a_pipeline_runs_on_the_ops_directly_in_its_anchor() {
    let left = |pipeline: &str| {
        let output = opt(
            &[&format!("--pass-pipeline=builtin.module({pipeline})")],
            NESTED,
        );
        ["constant 1", "constant 2"].map(|text| output.contains(text))
    };
    assert_eq!(left("func.func(cse)"), [false, true]);
    assert_eq!(left("FunctionOpInterface(cse)"), [false, true]);
    assert_eq!(
        left("builtin.module( func.func( canonicalize{top-down=false max-iterations=-1} ) )"),
        [true, false]
    );
    assert_eq!(left("any(cse)"), [false, false]);
    assert_eq!(left("cse"), [false, false]);
    assert_eq!(left(""), [true, true]);
}

#[test]
fn mistakes_in_a_pipeline_are_named() {
    let deep = format!("{}{}", "any(".repeat(100_000), ")".repeat(100_000));
    for (pipeline, message) in [
        ("cse", "wrapped with the anchor operation type"),
        ("builtin.module(csee)", "did you mean 'cse'?"),
        ("builtin.module(cse", "missing ')'"),
        ("builtin.module(cse{}cse)", "expected ','"),
        (
            "builtin.module(unroll{factor=0})",
            "must be a whole number, one or more, not '0'",
        ),
        ("builtin.module(unroll{factr=2})", "did you mean 'factor'?"),
        ("builtin.module(func.fun(cse))", "did you mean 'func.func'?"),
        ("builtin.module(scf.for(cse))", "not IsolatedFromAbove"),
        (
            "builtin.module(NoSuchTrait(cse))",
            "neither an op nor a trait",
        ),
        (
            "builtin.module(func.func(symbol-dce))",
            "does not define a symbol table",
        ),
        (
            "func.func(cse)",
            "can't run 'func.func' pass manager on 'builtin.module' op",
        ),
        (&deep, "nest more than 64 deep"),
    ] {
        let errors = opt_error(&[&format!("--pass-pipeline={pipeline}")], NESTED);
        assert!(errors.contains(message), "{message}: {errors}");
    }
}

#[test]
fn an_outside_pass_gets_its_dialect_and_reports_in_the_order_of_the_text() {
    let module: String = (0..200)
        .map(|number| format!("func.func @f{number}() {{ return }}\n"))
        .collect();
    let run = visit(&["--visit"], &module);
    assert_eq!(
        run.output.matches("demo.number 7").count(),
        200,
        "{}",
        run.errors
    );
    let remarks = run.errors.lines().filter(|line| line.contains("remark"));
    assert!(
        remarks
            .eq((0..200).map(|number| format!("<stdin>:{}:1: remark: saw f{number}", number + 1)))
    );
}

#[test]
fn a_failure_stops_the_pipeline_and_keeps_the_remarks() {
    let run = visit(&["--visit=fail", "--visit"], NESTED);
    assert!(!run.succeeded && run.output.is_empty());
    assert_eq!(run.errors.matches("remark: saw").count(), 2);
    assert!(
        run.errors
            .contains("<stdin>:2:1: error: 'func.func' op is not liked"),
        "{}",
        run.errors
    );
}

#[test]
fn invalid_ir_is_blamed_on_the_pass_that_made_it() {
    let run = visit(
        &[
            "--verify-each",
            "--cse",
            "--visit=corrupt=true",
            "--canonicalize",
        ],
        NESTED,
    );
    assert!(
        !run.succeeded && run.errors.contains("invalid after the pass 'visit'"),
        "{}",
        run.errors
    );
}

#[test]
fn dumps_and_timings_name_each_pass() {
    let pipeline = "--pass-pipeline=builtin.module(any(cse,canonicalize))";
    let errors = run(
        &[pipeline, "--mlir-print-ir-after-all", "--mlir-timing"],
        NESTED,
    )
    .errors;
    let dumps = errors.lines().filter_map(|line| {
        line.strip_prefix("// -----// IR Dump After ")?
            .strip_suffix(" //----- //")
    });
    assert!(
        dumps.eq(["CSE (cse)", "Canonicalizer (canonicalize)"].repeat(2)),
        "{errors}"
    );
    assert_eq!(errors.matches("Canonicalizer").count(), 3, "{errors}");
}

static COMPUTED: AtomicUsize = AtomicUsize::new(0);

struct Size;

impl Analysis for Size {
    fn compute(_: Op<'_>) -> Self {
        COMPUTED.fetch_add(1, Ordering::Relaxed);
        Size
    }
}

struct AskSize;

impl Pass for AskSize {
    fn name(&self) -> &'static str {
        "ask-size"
    }

    fn summary(&self) -> &'static str {
        "Asks for an analysis"
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        cx.analysis::<Size>(ir.op(op));
        Ok(())
    }
}

#[test]
fn an_analysis_is_kept_until_the_ir_changes() {
    let mut ir = Ir::parse(&implir::dialects::context(), "test.mlir", NESTED).unwrap();
    let mut pipeline = Pipeline::default();
    // Only the first `Cse` finds anything to erase.
    pipeline
        .add(AskSize)
        .add(AskSize)
        .add(Cse)
        .add(AskSize)
        .add(Cse)
        .add(AskSize);
    PassManager::new(pipeline).run(&mut ir).unwrap();
    assert_eq!(COMPUTED.load(Ordering::Relaxed), 2);
}

#[test]
fn a_missing_dialect_is_found_before_anything_runs() {
    let mut ir = Ir::parse(&implir::dialects::context(), "test.mlir", NESTED).unwrap();
    let mut pipeline = Pipeline::default();
    pipeline.add(Cse).add(Visit::default());
    let error = PassManager::new(pipeline).run(&mut ir).unwrap_err();
    assert!(
        error
            .message()
            .contains("creates ops of the dialect 'demo'")
    );
    assert!(ir.to_string().contains("constant 1"));
}
