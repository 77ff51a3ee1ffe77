use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add" { operand { lhs, rhs } format "$lhs $rhs attr-dict" }
}

fn main() {}
