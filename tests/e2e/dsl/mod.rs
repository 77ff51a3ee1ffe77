//! The DSL, as an op author uses it.

mod fields;
mod five_ops;
mod hygiene;
mod interfaces;
mod loaded;
mod relations;

use implir::prelude::*;

fn context_with(dialect: &'static DialectDef) -> Context {
    Context::builder()
        .dialect(dialect)
        .allow_unregistered(true)
        .build()
}

/// The first op of a type.
fn find<'a, O: TypedOp<'a>>(ir: &'a Ir) -> O {
    ir.module()
        .walk()
        .find_map(Op::cast)
        .expect("the module has such an op")
}

#[track_caller]
fn assert_rejected(context: &Context, text: &str, expected: &str) {
    let error = Ir::parse(context, "test.mlir", text).expect_err("the text is invalid");
    assert!(error.to_string().contains(expected), "{error}");
}
