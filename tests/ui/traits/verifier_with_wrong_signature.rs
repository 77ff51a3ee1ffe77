use implir_ir::prelude::*;

op_trait! {
    trait Even verify check;
}

fn check(_: Op<'_>) -> bool {
    true
}

fn main() {}
