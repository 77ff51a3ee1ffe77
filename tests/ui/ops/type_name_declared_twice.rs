use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "addi";
    op AddOp "addf";
}

fn main() {}
