use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op PackOp "pack" { attributes { operandSegmentSizes: DenseI32ArrayAttr } }
}

fn main() {}
