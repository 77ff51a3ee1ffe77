use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op LoadOp "load" { operands { base_index } attributes { baseIndex: I64Attr } }
}

fn main() {}
