use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op LoadOp "load" [AlwaysSpeculatable];
}

assert_trait!(LoadOp: Pure);

fn main() {}
