use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op CallOp "call" [StaticCall, DynamicCall];
}

impl<'a> CallOpInterfaceImpl<'a> for CallOp<'a> {}

fn main() {}
