//! `--flatten` and `--verify-flat`.

mod budget;
mod checks;
mod quantum;

use implir::opt::Driver;
use implir::passes::{Flatten, PassManager, Pipeline};
use implir::prelude::*;
use implir_examples::demo;

fn driver() -> Driver {
    Driver::new("test-opt")
        .dialect(&demo::DIALECT)
        .dialect(&implir_examples::quantum::DIALECT)
}

/// The output of a run that must succeed without a word.
#[track_caller]
fn accepted(flags: &[&str], input: &str) -> String {
    let run = implir_tests::run_with(driver(), flags, input);
    assert!(run.succeeded && run.errors.is_empty(), "{}", run.errors);
    run.output
}

/// Checks that a run fails with exactly these errors, each given by its line and some of its words.
/// Returns all that it says.
#[track_caller]
fn refused(flags: &[&str], input: &str, expected: &[(usize, &str)]) -> String {
    let run = implir_tests::run_with(driver(), flags, input);
    let errors: Vec<&str> = run
        .errors
        .lines()
        .filter(|line| line.contains(": error: "))
        .collect();
    assert!(
        !run.succeeded && errors.len() == expected.len(),
        "{}{}",
        run.errors,
        run.output
    );
    for (error, (line, words)) in errors.iter().zip(expected) {
        assert!(
            error.contains(&format!(">:{line}:")) && error.contains(words),
            "{}",
            run.errors
        );
    }
    run.errors
}

/// Each case lists the operands of `demo.print` in the flat kernel, with `?` for one that is no constant.
#[test]
fn kernels_flatten_to_the_same_sequence() {
    let context = implir::dialects::context_builder()
        .dialect(&demo::DIALECT)
        .build();
    for case in include_str!("flattens.mlir").split("// -----\n") {
        let mut pipeline = Pipeline::default();
        pipeline.add(Flatten::default());
        let flattened = Ir::parse(&context, "case.mlir", case)
            .and_then(|mut ir| PassManager::new(pipeline).run(&mut ir).map(|()| ir));
        let ir = flattened.unwrap_or_else(|error| panic!("{case}\n{}", error.render(&context)));
        let show = |op: demo::PrintOp<'_>| {
            op.value()
                .constant_i64()
                .map_or("?".into(), |n| n.to_string())
        };
        let printed: Vec<String> = ir.module().walk().filter_map(Op::cast).map(show).collect();
        let expected = case
            .lines()
            .find_map(|line| line.strip_prefix("// PRINTS: "));
        assert_eq!(Some(printed.join(" ").as_str()), expected, "{case}\n{ir}");
        assert_eq!(ir.to_string().matches("func.func").count(), 1, "{ir}");
    }
}
