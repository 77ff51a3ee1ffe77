use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op JumpOp "jump" [Terminator] { successors { target: Index } }
}

fn main() {}
