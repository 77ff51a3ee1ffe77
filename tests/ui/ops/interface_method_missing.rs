use implir_ir::prelude::*;

op_trait! {
    interface Timed { fn cycles(self) -> u32; }
}

dialect! {
    dialect demo;

    op AddOp "add" [Timed];
}

impl<'a> TimedImpl<'a> for AddOp<'a> {}

fn main() {}
