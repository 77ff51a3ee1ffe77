use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op StopOp "stop" { format "attr-dict" parse parse_stop }
}

fn main() {}
