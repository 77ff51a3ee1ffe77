use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op NegOp "neg" { operands { input } results { output = inpt } }
}

fn main() {}
