use implir_ir::prelude::*;

dialect! {
    dialect demo;
    type TokenType "token" [Storable];
}

value_trait! {
    trait Storable {}
}

fn main() {}
