use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op YieldOp "yield" [HasParent<1>];
}

fn main() {}
