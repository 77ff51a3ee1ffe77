use implir_ir::prelude::*;

op_trait! {
    trait Lanes<N: usize>;
}

fn main() {}
