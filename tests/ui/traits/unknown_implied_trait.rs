use implir_ir::prelude::*;

op_trait! {
    trait Loop implies SingleBlok;
}

fn main() {}
