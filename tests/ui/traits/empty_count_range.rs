use implir_ir::prelude::*;

op_trait! {
    trait Few shape { operands 3..=1 };
}

fn main() {}
