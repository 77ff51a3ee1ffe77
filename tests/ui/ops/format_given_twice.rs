use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op StopOp "stop" { format "attr-dict" format "`now` attr-dict" }
}

fn main() {}
