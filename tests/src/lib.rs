//! Helpers shared by the end-to-end tests, the checks against MLIR and the benchmarks.

#[cfg(doctest)]
mod docs;
pub mod programs;

use implir::opt::{Driver, Streams};

/// What one run of a driver gave.
#[derive(Debug)]
pub struct Run {
    /// Whether the exit status would be 0.
    pub succeeded: bool,
    /// Standard output.
    pub output: String,
    /// Standard error.
    pub errors: String,
}

/// Runs `driver` in this process, with `input` as standard input.
pub fn run_with(driver: Driver, arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    let (mut output, mut errors) = (Vec::new(), Vec::new());
    let streams = Streams {
        input: &mut input.as_ref(),
        output: &mut output,
        errors: &mut errors,
    };
    let succeeded = driver.run(arguments, streams);
    let text = |bytes: Vec<u8>| String::from_utf8(bytes).expect("the driver writes text");
    Run {
        succeeded,
        output: text(output),
        errors: text(errors),
    }
}

/// Runs `implir-opt` in this process.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> Run {
    run_with(Driver::new("implir-opt"), arguments, input)
}

/// The output of a run of `implir-opt` that must succeed.
#[track_caller]
pub fn opt(arguments: &[&str], input: &str) -> String {
    let run = run(arguments, input);
    assert!(run.succeeded, "{}", run.errors);
    run.output
}

/// The errors of a run of `implir-opt` that must fail.
#[track_caller]
pub fn opt_error(arguments: &[&str], input: impl AsRef<[u8]>) -> String {
    let run = run(arguments, input);
    assert!(!run.succeeded, "it succeeded:\n{}", run.output);
    run.errors
}

/// Checks that `text` is printed as it stands, also after a trip through the generic form.
#[track_caller]
pub fn check_round_trip(text: &str) {
    let flag = "--allow-unregistered-dialect";
    assert_eq!(opt(&[flag], text), text);
    let generic = opt(&[flag, "--mlir-print-op-generic"], text);
    assert_eq!(opt(&[flag], &generic), text);
}

/// Each case is a line of ops, which goes between `before` and `after`, and a line with the reason.
#[track_caller]
pub fn check_refusals(before: &str, cases: &str, after: &str) {
    for case in cases.trim().split("\n\n") {
        let (ops, reason) = case.split_once('\n').unwrap();
        let errors = opt_error(&[], format!("{before}\n{ops}\n{after}"));
        assert!(
            errors.lines().next().unwrap().contains(reason),
            "wanted {reason}, got {errors}"
        );
    }
}
