//! Removes a bounds check with the facts of a dialect that the prover has never heard of.

use implir::passes::{PassManager, Pipeline, SimplifyGuards};
use implir::prelude::*;
use implir_examples::tiles;

fn main() -> Result {
    let context = implir::dialects::context_builder()
        .dialect(&tiles::DIALECT)
        .build();
    let mut ir = Ir::parse(&context, "tiles.mlir", tiles::KERNEL)?;
    let checks = |ir: &Ir| {
        ir.module()
            .walk()
            .filter(|op| op.is::<tiles::CheckOp>())
            .count()
    };

    let before = checks(&ir);
    let mut pipeline = Pipeline::default();
    pipeline.add(SimplifyGuards);
    PassManager::new(pipeline).run(&mut ir)?;
    println!("{ir}// {} of {before} checks remain", checks(&ir));
    Ok(())
}
