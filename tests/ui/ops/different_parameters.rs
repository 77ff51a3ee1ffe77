use implir_ir::{builtin, prelude::*};

op_trait! {
    trait InModule implies HasParent<builtin::ModuleOp>;
}

dialect! {
    dialect demo;

    op YieldOp "yield" [HasParent<LoopOp>, InModule];
    op LoopOp "loop";
}

fn main() {}
