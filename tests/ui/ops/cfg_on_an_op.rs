use implir_ir::prelude::*;

dialect! {
    dialect demo;

    #[cfg(test)]
    op ProbeOp "probe";
}

fn main() {}
