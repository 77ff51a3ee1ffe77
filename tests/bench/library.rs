//! Times the library on one function of many ops: `library OPS`.

mod timing;

use implir::PrintOptions;
use implir::dialects::arith::{AddIOp, MulIOp};
use implir::dialects::func::{FuncOp, ReturnOp};
use implir::passes::conversion::{Conversion, Legality, Target, TypeConverter};
use implir::passes::{Canonicalize, Cse, Greedy, Patterns, Pipeline};
use implir::prelude::*;
use timing::{report, size};

/// Adds a function in which each op sums the last two values. Returns how many ops it has.
fn build(ir: &mut Ir) -> usize {
    let (top, ops) = (ir.module_block(), size());
    let b = &mut Builder::at_end(ir, top);
    let (_, entry) = FuncOp::define(b, "sums", &[Type::I64; 2], &[Type::I64]);
    let [mut older, mut newer] = [0, 1].map(|index| b.block(entry).argument(index).id());
    let b = &mut b.inside(entry);
    for _ in 0..ops {
        (older, newer) = (newer, AddIOp::build(b, older, newer));
    }
    ReturnOp::build(b, &[newer]);
    ops
}

fn multiply_instead(b: &mut Builder<'_>, sum: OpId) -> bool {
    let [lhs, rhs] = [0, 1].map(|index| b.op(sum).operand(index).id());
    let product = MulIOp::build(b, lhs, rhs);
    b.replace_op(sum, &[product]);
    true
}

fn main() -> Result {
    let context = implir::dialects::context();
    let built = || {
        let mut ir = Ir::new(&context);
        build(&mut ir);
        ir
    };
    let ir = built();
    let (text, ops) = (ir.to_string(), ir.module().walk().collect::<Vec<_>>());
    ir.verify()?;

    report("build", || Ir::new(&context), build);
    report(
        "walk",
        || (),
        |()| ir.module().walk().map(|op| op.operands().len()).sum(),
    );
    report(
        "query",
        || (),
        |()| ops.iter().filter(|op| op.has_trait::<Terminator>()).count(),
    );
    report("verify", || (), |()| ir.verify().map_or(0, |_| 1));
    report("print", Vec::new, |text| {
        ir.module()
            .print(PrintOptions::default(), text)
            .map_or(0, |_| 1)
    });
    report(
        "parse",
        || text.clone(),
        |text| Ir::parse(&context, "sums.mlir", std::mem::take(text)).map_or(0, |_| 1),
    );

    let mut patterns = Patterns::new(&context);
    patterns.on_op::<AddIOp>(1, multiply_instead);
    report("rewrite", built, |ir| {
        Greedy::default()
            .run_everywhere(ir, ir.module().id(), &patterns)
            .into()
    });
    let target = Target::default()
        .others(Legality::Legal)
        .op::<AddIOp>(Legality::Illegal);
    let conversion =
        Conversion::new(&context, &target, TypeConverter::default()).on_op::<AddIOp>(|r| {
            let operands = r.operands();
            let product = MulIOp::build(r, operands[0], operands[1]);
            r.replace(&[product])
        });
    report("convert", built, |ir| {
        conversion.full(ir, ir.module().id()).map_or(0, |_| 1)
    });
    report("canonicalize", built, |ir| {
        Pipeline::default()
            .add(Canonicalize::default())
            .run(ir)
            .map_or(0, |_| 1)
    });
    report("cse", built, |ir| {
        Pipeline::default().add(Cse).run(ir).map_or(0, |_| 1)
    });
    Ok(())
}
