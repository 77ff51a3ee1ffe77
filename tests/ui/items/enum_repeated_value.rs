use implir_ir::prelude::*;

dialect! {
    dialect demo;
    enum Order: I32 { Rows, Columns, Tiles = 1 }
}

fn main() {}
