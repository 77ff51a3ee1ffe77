use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op StoreOp "store" {
        operands { indices: Variadic<Index>, value: F32 }
        format "$indices `,` $value attr-dict"
    }
}

fn main() {}
