use implir_ir::prelude::*;

dialect! {
    dialect demo;
    enum Order { Rows, Columns }
}

fn main() {}
