use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op YieldOp "yield" [HasParent<"loop">];
}

fn main() {}
