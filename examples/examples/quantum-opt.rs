//! An `opt` tool for the quantum dialect: `quantum-opt --bind=n=4 --flatten examples/inputs/qft.mlir`.

fn main() -> std::process::ExitCode {
    implir::opt::Driver::new("quantum-opt")
        .dialect(&implir_examples::quantum::DIALECT)
        .main()
}
