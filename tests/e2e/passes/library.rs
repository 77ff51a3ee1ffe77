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
