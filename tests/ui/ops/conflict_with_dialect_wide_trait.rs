use implir_ir::prelude::*;

dialect! {
    dialect demo [Pure];

    op LoadOp "load" [MemRead<address>] { operands { address } }
}

fn main() {}
