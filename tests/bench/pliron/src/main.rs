//! The jobs of `library.rs` that pliron can do too.

#[path = "../../timing.rs"]
mod timing;

use pliron::builtin::op_interfaces::{IsTerminatorInterface, SingleBlockRegionInterface};
use pliron::builtin::ops::{FuncOp, ModuleOp};
use pliron::builtin::types::{FunctionType, IntegerType, Signedness};
use pliron::context::{Context, Ptr};
use pliron::derive::pliron_op;
use pliron::graph::walkers::uninterruptible::immutable::walk_op;
use pliron::graph::walkers::{IRNode, WALKCONFIG_PREORDER_FORWARD as FORWARD};
use pliron::ident;
use pliron::op::{Op, op_impls};
use pliron::operation::Operation;
use timing::{report, size};

#[pliron_op(name = "bench.add", format, verifier = "succ")]
struct AddOp;

#[pliron_op(name = "bench.return", format, interfaces = [IsTerminatorInterface], verifier = "succ")]
struct ReturnOp;

fn build(ctx: &mut Context) -> Ptr<Operation> {
    let ty = IntegerType::get(ctx, 64, Signedness::Signless).into();
    let signature = FunctionType::get(ctx, vec![ty; 2], vec![ty]);
    let module = ModuleOp::new(ctx, ident!("top"));
    let function = FuncOp::new(ctx, ident!("sums"), signature);
    module.append_operation(ctx, function.get_operation(), 0);
    let entry = function.get_entry_block(ctx);
    let [mut older, mut newer] = [0, 1].map(|index| entry.deref(ctx).get_argument(index));
    for _ in 0..size() {
        let sum = Operation::new(
            ctx,
            AddOp::get_concrete_op_info(),
            vec![ty],
            vec![older, newer],
            vec![],
            0,
        );
        sum.insert_at_back(entry, ctx);
        (older, newer) = (newer, sum.deref(ctx).get_result(0));
    }
    Operation::new(
        ctx,
        ReturnOp::get_concrete_op_info(),
        vec![],
        vec![newer],
        vec![],
        0,
    )
    .insert_at_back(entry, ctx);
    module.get_operation()
}

fn count_operands(ctx: &Context, total: &mut usize, node: IRNode) {
    if let IRNode::Operation(op) = node {
        *total += op.deref(ctx).get_num_operands();
    }
}

fn list(_: &Context, ops: &mut Vec<Ptr<Operation>>, node: IRNode) {
    if let IRNode::Operation(op) = node {
        ops.push(op);
    }
}

fn main() {
    report("build", Context::new, |ctx| {
        build(ctx);
        size()
    });
    let (mut ctx, mut ops) = (Context::new(), Vec::new());
    let module = build(&mut ctx);
    walk_op(&ctx, &mut ops, &FORWARD, module, list);
    report(
        "walk",
        || 0,
        |total| {
            walk_op(&ctx, total, &FORWARD, module, count_operands);
            *total
        },
    );
    let ops: Vec<_> = ops
        .iter()
        .map(|op| Operation::get_op_dyn(*op, &ctx))
        .collect();
    report(
        "query",
        || (),
        |()| {
            let ends = ops
                .iter()
                .filter(|op| op_impls::<dyn IsTerminatorInterface>(op.as_ref()));
            ends.count()
        },
    );
}
