use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op StopOp "stop" { parse parse_stop }
}

fn main() {}
