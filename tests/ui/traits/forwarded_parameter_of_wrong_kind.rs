use implir_ir::prelude::*;

op_trait! {
    trait Loop<Ends: Ops> implies SingleBlockImplicitTerminator<Ends>;
}

fn main() {}
