use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op NegOp "neg" {
        operands { input: Index }
        format "$inptu attr-dict"
    }
}

fn main() {}
