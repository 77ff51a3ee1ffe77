//! The compiler of MLIR's Toy tutorial, from Toy's IR down to the bundled dialects.
//!
//! ```sh
//! cargo run --example toy-opt -- examples/inputs/toy.mlir \
//!     --inline --canonicalize --infer-shapes --canonicalize --cse --lower-toy
//! ```

mod dialect;
mod lower;
mod shapes;
mod simplify;

use implir::opt::Driver;

/// `implir-opt` with Toy and its two passes.
pub fn driver() -> Driver {
    Driver::new("toy-opt")
        .dialect(&dialect::DIALECT)
        .pass::<shapes::InferShapes>()
        .pass::<lower::LowerToy>()
}

fn main() -> std::process::ExitCode {
    driver().main()
}
