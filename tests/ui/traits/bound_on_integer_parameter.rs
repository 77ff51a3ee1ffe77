use implir_ir::prelude::*;

op_trait! {
    trait Lanes<N: Int + Terminator>;
}

fn main() {}
