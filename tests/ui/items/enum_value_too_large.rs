use implir_ir::prelude::*;

dialect! {
    dialect demo;
    bits Flags: I8 { LOW = 128, HIGH }
}

fn main() {}
