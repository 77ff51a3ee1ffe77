use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op ScopeOp "scope" { regions { body } }
}

fn entry<O: Has<SingleBlock>>(_: O) {}

fn visit(op: ScopeOp<'_>) {
    entry(op)
}

fn main() {}
