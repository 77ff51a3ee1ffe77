//! Passes in random orders, on random programs and on very large shapes.

use std::fmt::Write;

use implir_tests::{opt, programs};

const PASSES: [&str; 12] = [
    "--canonicalize=test-convergence",
    "--canonicalize=region-simplify=aggressive top-down=false",
    "--cse",
    "--loop-invariant-code-motion",
    "--control-flow-sink",
    "--symbol-dce",
    "--unroll",
    "--unroll=factor=3",
    "--outline",
    "--outline=regions=true",
    "--infer-convergence",
    "--inline=wrap=true",
];

#[test]
fn any_order_keeps_the_ir_valid_and_is_the_same_on_one_thread() {
    for seed in 0..6 {
        let module =
            programs::marked_for_outlining(&programs::module(seed * 4..seed * 4 + 4), seed);
        let mut flags = PASSES.to_vec();
        fastrand::Rng::with_seed(seed).shuffle(&mut flags);
        flags.push("--verify-each");
        let output = opt(&flags, &module);
        flags.push("--mlir-disable-threading");
        assert!(output == opt(&flags, &module), "seed {seed}");
    }
}

#[test]
fn an_op_leaves_a_thousand_loops_and_enters_a_thousand_conditions() {
    let nest = |open: &dyn Fn(usize) -> String, before: &str, inside: &str| {
        let opening: String = (0..1000).map(open).collect();
        let closing = "}".repeat(1000);
        format!(
            "func.func @f(%n: index, %c: i1, %m: memref<index>) {{ {before} {opening} {inside} memref.store %x, %m[] : memref<index> {closing} return }}"
        )
    };
    let square = "%x = arith.muli %n, %n : index";
    let loops = nest(
        &|depth| format!("scf.for %i{depth} = %n to %n step %n {{\n"),
        "",
        square,
    );
    let hoisted = opt(&["--cse", "--loop-invariant-code-motion"], &loops);
    assert!(hoisted.find("arith.muli") < hoisted.find("scf.for"));
    let sunk = opt(
        &["--control-flow-sink"],
        &nest(&|_| "scf.if %c {\n".into(), square, ""),
    );
    assert!(sunk.find("arith.muli") > sunk.rfind("scf.if"));
}

/// Each branch is decided only once the one before it is, and the text lists them backwards.
#[test]
fn a_long_chain_of_branches_folds_in_one_run() {
    let mut text =
        "func.func @f() -> i32 {\n%zero = arith.constant 0 : i32\n%one = arith.constant 1 : i32
        cf.br ^join0(%zero : i32)\n^join500(%r: i32):\nreturn %r : i32\n"
            .to_owned();
    for link in (0..500).rev() {
        let next = link + 1;
        _ = writeln!(text, "^join{link}(%x{link}: i32):
            %c{link} = arith.cmpi sge, %x{link}, %zero : i32
            cf.cond_br %c{link}, ^up{link}, ^down{link}
            ^up{link}: %u{link} = arith.addi %x{link}, %one : i32 cf.br ^join{next}(%u{link} : i32)
            ^down{link}: %d{link} = arith.subi %x{link}, %one : i32 cf.br ^join{next}(%d{link} : i32)");
    }
    assert!(opt(&["--canonicalize"], &(text + "}")).contains("return %c500_i32"));
}
