use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op NegOp "neg" { operands { input } results { output = width(input) } }
}

fn width(_: Type) -> u32 {
    32
}

fn main() {}
