use implir_ir::prelude::*;

op_trait! {
    trait Lanewise implies Scalarizable, Vectorizable;
}

dialect! {
    dialect demo;

    op MapOp "map" [Lanewise];
}

fn main() {}
