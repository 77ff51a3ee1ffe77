use implir_ir::prelude::*;

dialect! {
    dialect demo;

    template Unary<T> { operands { input: T } }
    op NegOp "neg": Unary;
}

fn main() {}
