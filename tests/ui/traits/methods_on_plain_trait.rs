use implir_ir::prelude::*;

op_trait! {
    trait Timed { fn cycles(self) -> u32; }
}

fn main() {}
