use implir_ir::prelude::*;

op_trait! {
    trait Loop: SingleBlock;
}

fn main() {}
