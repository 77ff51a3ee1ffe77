use implir_ir::prelude::*;

op_trait! {
    interface Timed {
        fn cycles(self) -> u32;
        fn cycles(self) -> u64;
    }
}

fn main() {}
