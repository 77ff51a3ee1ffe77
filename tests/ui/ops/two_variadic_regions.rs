use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op CaseOp "case" { regions { tests: Variadic, bodies: Variadic } }
}

fn main() {}
