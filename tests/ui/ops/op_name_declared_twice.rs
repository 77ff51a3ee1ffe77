use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add";
    op SubOp "add";
}

fn main() {}
