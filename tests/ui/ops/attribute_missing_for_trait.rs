use implir_ir::prelude::*;

op_trait! {
    trait Named implies Symbol;
}

dialect! {
    dialect demo;

    op GlobalOp "global" [Named];
}

fn main() {}
