use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op ConstantOp "constant" {
        attributes { value: AnyAttr }
        results { result }
        format "$value attr-dict `:` type($result)"
    }
}

fn main() {}
