use implir_ir::prelude::*;

op_trait! {
    trait Between<N: Int, N: Int>;
}

fn main() {}
