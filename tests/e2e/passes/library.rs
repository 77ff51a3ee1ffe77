//! Patterns, the driver and unrolling, used as a library.

use implir::dialects::arith::{AddIOp, MulIOp, SubIOp};
use implir::passes::{Canonicalize, Greedy, Patterns, unroll_and_fold};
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

/// The first loop sums to 6, which bounds the second. That one's count bounds the third.
const DEPENDENT: &str = "func.func private @g()
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %n = scf.for %i = %c0 to %c4 step %c1 iter_args(%s = %c0) -> index {
    %t = arith.addi %s, %i : index
    scf.yield %t : index
  }
  scf.for %i = %c0 to %n step %c1 {
    %m = arith.addi %i, %c1 : index
    scf.for %j = %c0 to %m step %c1 {
      func.call @g() : () -> ()
    }
  }
  return
}";

#[test]
fn unrolling_and_folding_reach_a_fixed_point_within_the_budget() {
    let (mut ir, function) = parse(DEPENDENT);
    let (patterns, mut budget) = (Patterns::canonical(ir.context()), 1000);
    assert!(unroll_and_fold(&mut ir, function, &patterns, &mut budget).unwrap());
    assert_eq!(
        ir.op(function).region(0).ops().count(),
        (1..=6).sum::<usize>() + 1
    );
    assert!(budget < 1000);

    let (mut ir, function) = parse(DEPENDENT);
    let patterns = Patterns::canonical(ir.context());
    assert_eq!(
        unroll_and_fold(&mut ir, function, &patterns, &mut 20)
            .unwrap_err()
            .trips,
        6
    );
    ir.verify().unwrap();
}
