//! `implir-opt`: reads MLIR text, runs passes and writes MLIR text.

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod huge_pages;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    huge_pages::HugePages::prepare();
    implir_opt::Driver::new("implir-opt").main()
}
