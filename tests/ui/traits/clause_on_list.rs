use implir_ir::prelude::*;

op_trait! {
    list Simple implies Pure;
}

fn main() {}
