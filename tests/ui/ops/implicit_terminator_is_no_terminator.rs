use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op LoopOp "loop" [SingleBlockImplicitTerminator<EndOp>] { regions { body } }
    op EndOp "end";
}

fn main() {}
