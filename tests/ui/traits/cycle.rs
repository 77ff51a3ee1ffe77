use implir_ir::prelude::*;

op_trait! {
    trait A implies B;
    trait B implies C;
    trait C implies A;
}

fn main() {}
