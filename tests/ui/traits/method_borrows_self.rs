use implir_ir::prelude::*;

op_trait! {
    interface Timed {
        fn cycles(&self) -> u32;
    }
}

fn main() {}
