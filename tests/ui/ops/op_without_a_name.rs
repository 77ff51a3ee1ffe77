use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp [Pure];
    op SubOp "sub";
}

fn main() {}
