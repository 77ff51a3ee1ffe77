use implir_ir::prelude::*;

dialect! {
    dialect demo [Inlinable];

    op BarrierOp "barrier" [!Inlineable];
}

fn main() {}
