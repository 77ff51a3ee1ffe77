//! Asks the inliner about two calls in a loop of a dialect that it has never heard of.

use implir::passes::inline::{InlineOptions, Inliner, explain, legality};
use implir::prelude::*;
use implir_examples::demo;

fn main() -> Result {
    let context = implir::dialects::context_builder()
        .dialect(&demo::DIALECT)
        .build();
    let mut ir = Ir::parse(&context, "demo.mlir", demo::KERNEL)?;

    for call in ir.module().walk().filter(|op| op.has_trait::<StaticCall>()) {
        let verdict = match legality(call) {
            Ok(_) => Diagnostic::remark(call.loc(), "this call can be inlined"),
            Err(refusals) => explain(call, &refusals),
        };
        println!("{}", verdict.render(&context));
    }

    Inliner::new(InlineOptions::default()).run(&mut ir);
    println!("{ir}");
    Ok(())
}
