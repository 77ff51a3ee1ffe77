use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add" [SameOperandsAndResultType];
}

assert_trait!(AddOp: !SameTypeOperands);

fn main() {}
