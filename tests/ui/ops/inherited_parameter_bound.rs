use implir_ir::prelude::*;

op_trait! {
    trait Loop<T: Op> implies SingleBlockImplicitTerminator<T>;
}

dialect! {
    dialect demo;

    op LoopOp "loop" [Loop<EndOp>] { regions { body } }
    op EndOp "end";
}

fn main() {}
