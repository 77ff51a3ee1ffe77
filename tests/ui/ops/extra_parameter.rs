use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op ScopeOp "scope" { regions { body: SizedRegion<1, 2> } }
}

fn main() {}
