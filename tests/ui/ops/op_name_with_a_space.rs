use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add i";
}

fn main() {}
