//! `implir-opt`: reads MLIR text, runs passes and writes MLIR text.

/// Faster than the system allocator on the many small arenas of a large module.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    implir_opt::Driver::new("implir-opt").main()
}
