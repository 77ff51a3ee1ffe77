use implir_ir::prelude::*;

op_trait! {
    trait Loop implies SingleBlockImplicitTerminator;
}

fn main() {}
