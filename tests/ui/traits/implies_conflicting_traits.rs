use implir_ir::prelude::*;

op_trait! {
    trait Odd<T: Op> implies NoTerminator, SingleBlockImplicitTerminator<T>;
}

fn main() {}
