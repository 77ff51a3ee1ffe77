use implir_ir::prelude::*;

fn implicit<O: Has<SingleBlockImplicitTerminator>>(_: O) {}

fn one_block<O: Has<SingleBlock>>(op: O) {
    implicit(op)
}

fn main() {}
