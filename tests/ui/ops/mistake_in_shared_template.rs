use implir_ir::prelude::*;

dialect! {
    dialect demo;

    template Unary [Involution] { operands { input } results { output } }
    op NegOp "neg": Unary;
    op NotOp "not": Unary;
}

fn main() {}
