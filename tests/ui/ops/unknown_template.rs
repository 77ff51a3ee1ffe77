use implir_ir::prelude::*;

dialect! {
    dialect demo;

    template Binary { operands { lhs, rhs } }
    op AddOp "add": Binry;
}

fn main() {}
