use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op WaitOp "wait" {
        attributes { cycles: I64Attr }
        format "(`for` $cycles^)? attr-dict"
    }
}

fn main() {}
