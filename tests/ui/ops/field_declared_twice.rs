use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op NegOp "neg" { operands { value } results { value } }
}

fn main() {}
