use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op ReturnOp "return" [Terminator, ReturnLike] { results { value } }
}

fn main() {}
