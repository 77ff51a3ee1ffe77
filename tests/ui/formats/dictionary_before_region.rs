use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op ScopeOp "scope" {
        regions { body }
        format "attr-dict $body"
    }
}

fn main() {}
