use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op UseOp "use" { operands { input: Index | Variadic<I32> } }
}

fn main() {}
