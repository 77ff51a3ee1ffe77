use implir_ir::prelude::*;

dialect! {
    op AddOp "add";
}

fn main() {}
