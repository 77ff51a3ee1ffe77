use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op CallOp "call" [CallOpInterface];
}

impl<'a> CallOpInterfaceImpl<'a> for CallOp<'a> {}

fn main() {}
