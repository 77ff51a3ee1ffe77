use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op ReturnOp "return" {
        operands { values: Variadic }
        format "attr-dict ($values `:` type($values))?"
    }
}

fn main() {}
