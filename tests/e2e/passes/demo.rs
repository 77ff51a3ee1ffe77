//! An out-of-tree dialect gets every pass from its declarations.

use implir::opt::Driver;
use implir_examples::demo;

#[test]
fn every_pass_works_on_the_example_dialect() {
    super::check_cases(
        || Driver::new("demo-opt").dialect(&demo::DIALECT),
        include_str!("demo.mlir"),
    );
}
