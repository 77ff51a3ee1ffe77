//! The prover's steps grow in proportion to the input, and no input overflows the stack.

use implir::analysis::facts::{Next, Prover, walk_with_facts};
use implir::prelude::*;

use super::parse;
use super::probes::expand;

/// The steps that deciding every use of a condition takes, and how many were decided.
fn effort(body: &str) -> (u64, usize) {
    let ir = parse(&expand(&format!(
        "func.func @f(%x0: index, %n: index) {{\n{body}\nreturn\n}}"
    )));
    let (mut prover, mut decided) = (Prover::new(None), 0);
    let walked = walk_with_facts::<()>(ir.module(), |op, facts| {
        let conditions = op
            .operands()
            .iter()
            .filter(|operand| operand.ty() == Type::I1);
        decided += conditions
            .filter_map(|condition| prover.decide(facts, &condition.into()))
            .count();
        Ok(Next::Descend)
    });
    assert!(walked.is_ok());
    (prover.steps(), decided)
}

#[track_caller]
fn check_linear(size: usize, body: impl Fn(usize) -> String) -> usize {
    let ((half, _), (whole, decided)) = (effort(&body(size / 2)), effort(&body(size)));
    assert!(
        whole * 10 <= half * 23,
        "{half} steps, then {whole} for twice the size"
    );
    decided
}

fn repeated(count: usize, line: impl Fn(usize, usize) -> String) -> String {
    (0..count).map(|at| line(at, at + 1) + "\n").collect()
}

#[test]
fn a_hundred_thousand_guards_in_a_row() {
    let guard = |at: usize, _| format!("assert slt %x0, {} : index", 1_000_000 - at / 2);
    assert_eq!(check_linear(100_000, |size| repeated(size, guard)), 50_000);
}

#[test]
fn guards_that_all_bear_on_each_other() {
    let offset =
        |_, next| format!("%x{next} = addi %x0, {next} : index\nassert slt %x{next}, %n : index");
    check_linear(600, |size| repeated(size, offset));
    let chain = |at, next| {
        format!("%x{next} = \"some.input\"() : () -> index\nassert ult %x{at}, %x{next} : index")
    };
    check_linear(1000, |size| repeated(size, chain));
    check_linear(2000, |size| {
        repeated(size, |at, _| format!("assert ne %x0, {} : index", 3 * at))
    });
}

#[test]
fn loops_nested_a_thousand_deep() {
    let level = |at, next| {
        format!("scf.for %x{next} = %c0 to %x{at} step %c1 {{\nassert ult %x{next}, %x{at} : index")
    };
    let nest = |depth: usize| {
        let constants = "%c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index\n";
        format!(
            "{constants}{}{}",
            repeated(depth, level),
            "}\n".repeat(depth)
        )
    };
    assert_eq!(check_linear(1000, nest), 1000);
}

#[test]
fn long_chains_of_definitions() {
    let sums = repeated(20_000, |at, next| {
        format!("%x{next} = addi %x{at}, 1 : index")
    });
    assert_eq!(
        effort(&format!("{sums}assert ne %x0, %x20000 : index")).1,
        1
    );
    let doubling = repeated(2000, |at, next| format!("%c{next} = xori %c{at}, %d : i1"));
    let start = "%c0 = slt %x0, 0 : index\n%d = slt %n, 0 : index\n";
    let (_, decided) = effort(&format!("{start}{doubling}assert %c2000\nassert %c2000"));
    assert!(decided >= 1);
}
