//! Patterns and the driver, used as a library.

use implir::dialects::arith::{AddIOp, MulIOp, SubIOp};
use implir::passes::{Canonicalize, Greedy, Patterns};
use implir::prelude::*;

const SUM: &str = "func.func @f(%a: i32, %b: i32) -> i32 {
  %r = arith.addi %a, %b : i32
  return %r : i32
}";

fn parse(text: &str) -> (Ir, OpId) {
    let ir = Ir::parse(&implir::dialects::context(), "test.mlir", text).unwrap();
    let function = ir.block(ir.module_block()).last().unwrap().id();
    (ir, function)
}

/// A pattern that replaces a binary op with what `build` makes of its operands.
fn replace_with(
    build: fn(&mut Builder<'_>, ValueId, ValueId) -> ValueId,
) -> impl Fn(&mut Builder<'_>, OpId) -> bool {
    move |b, op| {
        let operands = b.op(op).operands().id_list();
        let new = build(b, operands[0], operands[1]);
        b.replace_op(op, &[new]);
        true
    }
}

#[test]
fn the_higher_benefit_wins_whatever_the_root() {
    let (mut ir, function) = parse(SUM);
    let mut patterns = Patterns::new(ir.context());
    patterns.on_op::<AddIOp>(1, replace_with(MulIOp::build));
    patterns.on_trait::<Commutative>(2, replace_with(SubIOp::build));
    assert!(Greedy::default().run(&mut ir, function, &patterns));
    assert!(ir.to_string().contains("arith.subi"));
}

#[test]
fn patterns_that_undo_each_other_are_stopped() {
    let (mut ir, function) = parse(SUM);
    let mut patterns = Patterns::new(ir.context());
    patterns
        .on_op::<AddIOp>(1, replace_with(MulIOp::build))
        .on_op::<MulIOp>(1, replace_with(AddIOp::build));
    let mut greedy = Greedy::default();
    greedy.config.max_iterations = usize::MAX;
    assert!(greedy.run(&mut ir, function, &patterns));
    assert!(!greedy.converged());
    ir.verify().unwrap();
}

#[test]
fn canonical_ir_is_reported_unchanged() {
    let (mut ir, _) = parse(&SUM.replace("addi %a, %b", "subi %a, %a"));
    let module = ir.module().id();
    assert!(Canonicalize::default().apply(&mut ir, module));
    assert!(!Canonicalize::default().apply(&mut ir, module));
}

mod lanes {
    use implir::prelude::*;

    dialect! {
        dialect lanes [Pure, Involution, SameOperandsAndResultType];

        template Unary { operands { input: I32 } results { output: I32 } format "$input attr-dict" }
        op FlipOp "flip": Unary;
        op SwapOp "swap": Unary [MaybeConvergent];
    }
}

#[test]
fn an_op_that_might_be_convergent_does_not_cancel_across_control_flow() {
    for (name, left) in [("lanes.flip", 0), ("lanes.swap", 2)] {
        let text = format!(
            "func.func private @use(i32)
             func.func @f(%c: i1, %x: i32) {{
               %once = {name} %x
               scf.if %c {{
                 %twice = {name} %once
                 func.call @use(%twice) : (i32) -> ()
               }}
               return
             }}"
        );
        let driver = implir::opt::Driver::new("test-opt").dialect(&lanes::DIALECT);
        let run = implir_tests::run_with(driver, &["--canonicalize"], text);
        assert!(run.succeeded, "{}", run.errors);
        assert_eq!(run.output.matches(name).count(), left, "{}", run.output);
    }
}
