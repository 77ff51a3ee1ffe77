use implir_ir::prelude::*;

op_trait! {
    trait Loop<T: Op> implies SingleBlockImplicitTerminator<T>;
}

dialect! {
    dialect demo;

    op LoopOp "loop" [GraphRegionNoTerminator, Loop<EndOp>] { regions { body } }
    op EndOp "end" [Terminator];
}

fn main() {}
