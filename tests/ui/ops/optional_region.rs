use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op IfOp "if" { regions { then, otherwise: Optional<AnyRegion> } }
}

fn main() {}
