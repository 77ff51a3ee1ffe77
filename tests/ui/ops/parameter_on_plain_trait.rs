use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add" [Commutative<2>];
}

fn main() {}
