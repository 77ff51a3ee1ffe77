use implir_ir::prelude::*;

op_trait! {
    trait Small requires SizedRegion<1>;
}

fn main() {}
