use implir_ir::prelude::*;

op_trait! {
    interface Timed { fn cycles(self) -> u32; }
    trait Hardware implies Timed;
}

dialect! {
    dialect demo;

    op AddOp "add" [Hardware];
}

fn main() {}
