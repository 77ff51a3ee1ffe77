//! The `arith`, `math`, `index` and `ub` dialects. The forms and reasons in `data/` are MLIR 22's.

use implir::dialects::context;
use implir::prelude::*;
use implir_tests::{check_refusals, check_round_trip, opt};

/// The start of a function with a value of each type that the refused cases need.
pub const FUNCTION: &str = "
    func.func @f(%m: memref<10x10xf32>, %d: memref<?xf32>, %t: memref<1xi32>, %z: memref<f32>,
                 %n: index, %k: index, %f: f32, %i32: i32, %v: vector<4xf32>, %b: i1,
                 %ts: tensor<?xf32>) {";

const OPERANDS: &str = "
    func.func @f(%x: i32, %y: i32, %a: i8, %b: i8, %p: i1, %f: f32, %g: f32, %n: index, %k: index,
                 %t: tensor<?xi32>) {
      %c0 = arith.constant 0 : i32
      %c1 = arith.constant 1 : i32
      %c3 = arith.constant 3 : i32
      %c5 = arith.constant 5 : i32
      %ones = arith.constant -1 : i32
      %true = arith.constant true
      %false = arith.constant false
      %i2 = index.constant 2
      %i7 = index.constant 7";

/// The maps and the ops that `ops` become, on one line and with the names of [`OPERANDS`].
fn canonical(ops: &str) -> String {
    let flags = ["--allow-unregistered-dialect", "--canonicalize"];
    let output = opt(&flags, &format!("{OPERANDS}\n{ops}\nreturn }}"));
    let is_frame = |line: &&str| line.starts_with("module") || line.starts_with("func.func");
    let lines: Vec<&str> = output
        .lines()
        .map(str::trim)
        .filter(|line| !is_frame(line))
        .collect();
    let text = lines.join(" ");
    let (up_to_use, _) = text.rsplit_once(" : (").unwrap();
    let names = "xyabpfgnkt".chars().enumerate();
    names.fold(up_to_use.to_owned(), |text, (at, name)| {
        text.replace(&format!("%arg{at}"), &format!("%{name}"))
    })
}

#[test]
fn ops_print_as_in_mlir() {
    check_round_trip(include_str!("data/arith.mlir"));
}

#[test]
fn bad_ops_are_refused_for_mlirs_reasons() {
    check_refusals(FUNCTION, include_str!("data/arith-refused.txt"), "return }");
}

#[test]
fn ops_reach_their_canonical_forms() {
    for case in include_str!("data/arith-canonical.txt")
        .trim()
        .split("\n\n")
    {
        let (ops, wanted) = case.split_once('\n').unwrap();
        assert_eq!(canonical(ops), wanted, "{ops}");
    }
}

#[test]
fn a_division_is_speculatable_only_by_a_safe_constant() {
    for (op, divisor, wanted) in [
        ("divui", "dense<-1>", true),
        ("divui", "dense<[1, 0]>", false),
        ("ceildivui", "dense<0>", false),
        ("divsi", "dense<[2, -2]>", true),
        ("divsi", "dense<[2, -1]>", false),
        ("ceildivsi", "dense<-1>", false),
    ] {
        let text = format!(
            "%c = arith.constant {divisor} : vector<2xi8>
             %known = arith.{op} %c, %c : vector<2xi8>
             %unknown = arith.{op} %c, %known : vector<2xi8>"
        );
        let ir = Ir::parse(&context(), "divisions.mlir", &text).unwrap();
        let divisions = ir.block(ir.module_block()).ops().skip(1);
        assert_eq!(
            divisions.map(Op::is_speculatable).collect::<Vec<_>>(),
            [wanted, false],
            "{text}"
        );
    }
}

#[test]
fn ops_that_are_computed_from_themselves_do_not_hang_the_folders() {
    let text = r#"
        %one = arith.constant 1 : index
        %a = arith.addi %a, %one : index
        %b = arith.xori %b, %a : index
        %c = arith.bitcast %c : f32 to f32
        %d = arith.negf %d : f32
        %e = index.mul %e, %one
        %f = affine.apply affine_map<(i)[s] -> (i * 2 + s)>(%f)[%f]
        "check.use"(%b, %c, %d, %e, %f) : (index, f32, f32, index, index) -> ()"#;
    let output = opt(&["--allow-unregistered-dialect", "--canonicalize"], text);
    assert!(
        output.contains("arith.xori") && output.contains("affine.apply"),
        "{output}"
    );
}
