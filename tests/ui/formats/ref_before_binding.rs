use implir_ir::prelude::*;

dialect! {
    dialect demo;
    op UseOp "use" {
        operands { input: Index }
        format "custom<Hint>(ref($input)) $input attr-dict"
    }
}

fn main() {}
