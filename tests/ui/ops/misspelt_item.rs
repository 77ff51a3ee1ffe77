use implir_ir::prelude::*;

dialect! {
    dialect demo;

    templat Binary [Pure];
}

fn main() {}
