use implir_ir::prelude::*;

op_trait! {
    trait Loop<T> implies SingleBlockImplicitTerminator<T>;
}

fn main() {}
