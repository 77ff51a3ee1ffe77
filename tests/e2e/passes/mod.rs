//! The pass manager, the rewrite driver and the generic passes.

mod demo;
mod library;
mod manager;
mod random;

use implir::opt::Driver;

/// Runs each case of a file. Cases are separated by `// -----`, and have these comment lines:
///
/// - `RUN:` the flags, separated by ` --`;
/// - `THEN:` text that the output has, after that of the last such line;
/// - `COUNT n:` text that the output has exactly `n` times;
/// - `WARNS:` text of the diagnostics, which must otherwise be empty.
fn check_cases(driver: impl Fn() -> Driver, file: &str) {
    for case in file.split("// -----\n") {
        let directives = case
            .lines()
            .filter_map(|line| line.strip_prefix("// ")?.split_once(": "));
        let of = |name: &'static str| {
            directives
                .clone()
                .filter(move |line| line.0 == name)
                .map(|line| line.1)
        };
        let flags: Vec<String> = of("RUN")
            .flat_map(|flags| flags.split("--"))
            .filter(|flag| !flag.is_empty())
            .map(|flag| format!("--{}", flag.trim()))
            .collect();
        let source: Vec<&str> = case
            .lines()
            .filter(|line| !line.starts_with("//"))
            .collect();
        let run = implir_tests::run_with(
            driver(),
            &flags.iter().map(String::as_str).collect::<Vec<_>>(),
            source.join("\n"),
        );
        let report = format!("in\n{case}\nwhich gave\n{}{}", run.errors, run.output);
        assert!(run.succeeded && !flags.is_empty(), "{report}");
        assert!(
            of("WARNS")
                .next()
                .map_or(run.errors.is_empty(), |text| run.errors.contains(text)),
            "{report}"
        );
        let mut rest = run.output.as_str();
        for text in of("THEN") {
            rest = rest
                .split_once(text)
                .unwrap_or_else(|| panic!("no `{text}` {report}"))
                .1;
        }
        for (name, text) in directives {
            if let Some(count) = name.strip_prefix("COUNT ") {
                assert_eq!(
                    run.output.matches(text).count().to_string(),
                    count,
                    "`{text}` {report}"
                );
            }
        }
    }
}

macro_rules! case_files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            check_cases(|| Driver::new("implir-opt"), include_str!(concat!(stringify!($name), ".mlir")));
        }
    )*};
}

case_files!(branches structured cse motion symbols unroll outline convergence);
