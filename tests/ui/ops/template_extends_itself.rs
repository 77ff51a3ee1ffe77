use implir_ir::prelude::*;

dialect! {
    dialect demo;

    template Unary: Unary;
    op NegOp "neg": Unary;
}

fn main() {}
