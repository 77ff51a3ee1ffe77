use implir_ir::prelude::*;

dialect! {
    dialect demo;
    type RangeType "range" { parse parse_range }
}

fn main() {}
