use implir_ir::prelude::*;

dialect! {
    dialect demo;

    template Unary;
    template Unary [Pure];
}

fn main() {}
