use implir_ir::prelude::*;

dialect! {
    dialect demo;

    op TileOp "tile" { attributes { sizes: Variadic<I64Attr> } }
}

fn main() {}
