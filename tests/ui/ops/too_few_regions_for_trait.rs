use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op ScopeOp "scope" [AutomaticAllocationScope];
}

fn main() {}
