use implir_ir::prelude::*;

op_trait! {
    trait Flat implies GraphRegionNoTerminator excludes SingleBlock;
}

fn main() {}
