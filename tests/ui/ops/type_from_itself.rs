use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op NegOp "neg" { results { output = output } }
}

fn main() {}
