use implir_ir::prelude::*;

dialect! {
    dialect demo;
    constraint Number: Type = AnyInteger | AnyFloat;
    op PrintOp "print" {
        operands { input: Number }
        format "$input attr-dict"
    }
}

fn main() {}
