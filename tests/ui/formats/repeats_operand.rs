use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op AddOp "add" {
        operands { lhs: Index, rhs: Index }
        format "$lhs `,` $lhs attr-dict"
    }
}

fn main() {}
