use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op YieldOp "yield" [HasParent<LopOp>];
    op LoopOp "loop";
}

fn main() {}
