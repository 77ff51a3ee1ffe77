use implir_ir::prelude::*;

op_trait! {
    trait Loop implys SingleBlock;
}

fn main() {}
