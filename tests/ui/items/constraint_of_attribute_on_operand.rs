use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op UseOp "use" { operands { input: I64Attr } }
}

fn main() {}
