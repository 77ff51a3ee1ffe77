use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op ZipOp "zip" { operands { left: Variadic, right: Variadic } }
}

fn main() {}
