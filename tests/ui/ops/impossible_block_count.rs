use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op LoopOp "loop" [SingleBlock] { regions { body: SizedRegion<2> } }
}

fn main() {}
