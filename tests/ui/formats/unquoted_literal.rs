use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op CastOp "cast" {
        operands { input }
        results { result }
        format "$input attr-dict `:` type($input) to type($result)"
    }
}

fn main() {}
