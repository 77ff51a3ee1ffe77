use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op ReturnOp "return" [ReturnLike];
}

fn main() {}
