//! A whole `opt` tool for an out-of-tree dialect.

fn main() -> std::process::ExitCode {
    implir::opt::Driver::new("demo-opt")
        .dialect(&implir_examples::demo::DIALECT)
        .main()
}
