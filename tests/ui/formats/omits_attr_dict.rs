use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op NopOp "nop" { format "`now`" }
}

fn main() {}
