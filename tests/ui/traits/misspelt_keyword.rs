use implir_ir::prelude::*;

op_trait! {
    interfase Timed {}
}

fn main() {}
