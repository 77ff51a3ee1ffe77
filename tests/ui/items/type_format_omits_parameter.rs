use implir_ir::prelude::*;

dialect! {
    dialect demo;
    type ArrayType "array" {
        params { length: I64Attr, element: TypeAttr }
        format "`<` $element `>`"
    }
}

fn main() {}
