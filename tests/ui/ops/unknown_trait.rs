use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add" [Comutative];
}

fn main() {}
