use implir_ir::prelude::*;

op_trait! {
    trait Scope shape { region 1 };
}

fn main() {}
