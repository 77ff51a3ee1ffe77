use implir_ir::prelude::*;

op_trait! {
    trait Even verify check verify check;
}

fn main() {}
