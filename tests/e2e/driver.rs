//! The command line: files as people save them, flags, and the safety of the output file.

use std::fs;
use std::io::{self, Write};

use implir::opt::{Driver, Streams};
use implir_tests::{opt, opt_error, run};

const INPUT: &str = "// café\nfunc.func @f() attributes {x.note = \"é\"} {\n  return\n}\n";

#[test]
fn a_file_means_the_same_however_it_was_saved() {
    let clean = opt(&[], INPUT);
    for variant in [
        INPUT.replace('\n', "\r\n"),
        format!("\u{feff}{INPUT}"),
        INPUT.trim_end().into(),
        INPUT.replace("  ", "\t"),
    ] {
        assert_eq!(opt(&[], &variant), clean, "{variant:?}");
    }
    assert_eq!(opt(&[], ""), "module {\n}\n\n");
}

#[test]
fn what_is_not_text_is_named() {
    let utf16: Vec<u8> = INPUT.encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert!(opt_error(&[], &utf16).contains("UTF-16"));
    assert!(opt_error(&[], [b"\xff\xfe", &utf16[..]].concat()).contains("UTF-16"));
    assert!(opt_error(&[], b"ML\xefR\x0d").contains("bytecode"));
    assert!(opt_error(&[], b"\n// caf\xe9").starts_with("<stdin>:2:7: error: this is not UTF-8"));
}

#[test]
fn an_unknown_op_gets_a_remedy() {
    assert!(opt_error(&[], "func.fun @f()").contains("did you mean 'func.func'?"));
    assert!(opt_error(&[], r#""x.y"() : () -> ()"#).contains("--allow-unregistered-dialect"));
    assert!(opt(&["-allow-unregistered-dialect"], r#""x.y"() : () -> ()"#).contains("x.y"));
}

#[test]
fn a_bad_command_line_fails_and_help_does_not() {
    assert!(opt_error(&["--inlin"], "").contains("--inline"));
    assert!(opt_error(&["--inline=wrp=true"], "").contains("did you mean 'wrap'?"));
    assert!(opt_error(&["no-such-file.mlir"], "").contains("cannot read 'no-such-file.mlir'"));
    assert!(opt(&["--help"], "").contains("--explain-inline"));
    assert!(opt(&["--version"], "").starts_with("implir-opt "));
}

#[test]
fn only_a_run_that_succeeds_replaces_the_output() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("a.mlir");
    let path = file.to_str().unwrap();
    fs::write(&file, INPUT).unwrap();
    opt_error(&["-o", path], "func.func @f(");
    opt_error(
        &["-o", path, "--split-input-file"],
        "module {}\n// -----\nmodule {",
    );
    assert_eq!(fs::read_to_string(&file).unwrap(), INPUT);
    opt(&[path, "-o", path], "");
    assert_eq!(fs::read_to_string(&file).unwrap(), opt(&[], INPUT));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_or_a_device_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("a.mlir"), folder.path().join("link"));
    fs::write(&file, "old").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    opt(&["-o", link.to_str().unwrap()], INPUT);
    assert!(link.is_symlink() && fs::read_to_string(&file).unwrap().contains("@f"));
    assert_eq!(opt(&["-o", "/dev/null"], INPUT), "");
}

struct Failing(io::ErrorKind);

impl Write for Failing {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        Err(self.0.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_closed_pipe_is_quiet_and_a_full_disk_is_not() {
    for (kind, is_quiet) in [
        (io::ErrorKind::BrokenPipe, true),
        (io::ErrorKind::StorageFull, false),
    ] {
        let mut errors = Vec::new();
        let streams = Streams {
            input: &mut INPUT.as_bytes(),
            output: &mut Failing(kind),
            errors: &mut errors,
        };
        assert_eq!(Driver::new("opt").run(["-"], streams), is_quiet);
        assert_eq!(errors.is_empty(), is_quiet);
    }
}

#[test]
fn parts_are_independent_and_keep_their_line_numbers() {
    let result = run(
        &["--split-input-file"],
        "module @a {}\n// -----\nnonsense\n// -----\nmodule @c {}\n",
    );
    assert!(
        !result.succeeded && result.errors.starts_with("<stdin>:3:1: error:"),
        "{}",
        result.errors
    );
    assert_eq!(
        result.output,
        "module @a {\n}\n\n// -----\n// -----\nmodule @c {\n}\n\n"
    );
}

#[test]
fn diagnostics_can_be_expected() {
    let with = |comment: &str| format!("func.func @f() -> i8 {{\n// {comment}\nreturn\n}}");
    for comment in [
        "expected-error @+1 {{has 0 operands}}",
        "expected-error-re @below {{has {{[0-9]}} operands}}",
    ] {
        opt(&["--verify-diagnostics"], &with(comment));
    }
    let errors = opt_error(
        &["--verify-diagnostics"],
        with("expected-error @+1 {{something else}}"),
    );
    assert!(
        errors.contains("unexpected error:")
            && errors.contains("\"something else\" was not produced")
    );
}

#[test]
fn traits_can_be_listed_and_explained() {
    let listing = opt(&["--print-traits"], "");
    let traits = listing
        .lines()
        .find_map(|line| line.strip_prefix("scf.for\t"))
        .unwrap();
    assert!(traits.split(',').any(|name| name == "SingleBlock"));
    let chain = "scf.for is SingleBlockImplicitTerminator<scf.yield>, which implies SingleBlock\n";
    assert_eq!(opt(&["--explain-trait=scf.for:SingleBlock"], ""), chain);
    assert!(
        opt(&["--explain-trait=func.func:SingleBlock"], "")
            .starts_with("func.func is not SingleBlock")
    );
    assert!(
        opt_error(&["--explain-trait=scf.for:SingleBlok"], "")
            .contains("did you mean 'SingleBlock'?")
    );
    assert!(opt(&["--show-dialects"], "").contains("builtin,cf,func"));
}
