//! `implir-opt`: reads MLIR text, runs passes and writes MLIR text.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod allocator;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    allocator::prepare();
    implir_opt::Driver::new("implir-opt").main()
}
