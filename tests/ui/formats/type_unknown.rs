use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op PrintOp "print" {
        operands { input: AnyInteger }
        format "$input attr-dict"
    }
}

fn main() {}
