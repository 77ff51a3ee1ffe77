use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op AddOp "add" { verify check }
    op SubOp "sub";
}

fn check(_: SubOp<'_>) -> Result {
    Ok(())
}

fn main() {}
