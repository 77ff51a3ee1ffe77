//! `implir-opt`: reads MLIR text, runs passes and writes MLIR text.

#[cfg(target_os = "linux")]
mod allocator;

fn main() -> std::process::ExitCode {
    implir_opt::Driver::new("implir-opt").main()
}
