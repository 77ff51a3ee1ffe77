use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add" [AllTypesMatch<lhs, rsh>] { operands { lhs, rhs } }
}

fn main() {}
