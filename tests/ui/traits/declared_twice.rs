use implir_ir::prelude::*;

op_trait! {
    trait Fast;
    trait Fast;
}

fn main() {}
