use implir_ir::prelude::*;

op_trait! {
    list All = [Pure, All];
}

fn main() {}
