use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op ScopeOp "scope" { regions { body: SizedRegion<one> } }
}

fn main() {}
