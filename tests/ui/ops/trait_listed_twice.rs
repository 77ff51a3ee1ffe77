use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add" [Pure, Commutative, Pure];
}

fn main() {}
