use implir_ir::prelude::*;

op_trait! {
    interface Visits {
        fn visit<F: Fn(Op<'a>)>(self, each: F);
    }
}

fn main() {}
