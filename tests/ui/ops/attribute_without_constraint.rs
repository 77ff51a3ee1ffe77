use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op TileOp "tile" { attributes { size } }
}

fn main() {}
