use implir_ir::prelude::*;

dialect! {
    dialect demo;
    type TokenType "token";
    type HandleType "token";
}

fn main() {}
