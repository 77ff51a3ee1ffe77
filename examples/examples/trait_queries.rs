//! Times run-time trait and interface queries over every op of a module.
//!
//! ```text
//! cargo run --release --example trait_queries -- FILE
//! ```
//!
//! Prints a line per query: its name, the best nanoseconds per query, and how many ops matched.

use std::error::Error;
use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use implir::prelude::*;

const ROUNDS: usize = 500;

fn report(name: &str, ops: &[Op<'_>], query: impl Fn(Op<'_>) -> bool) {
    let (mut best, mut matched) = (f64::INFINITY, 0);
    for _ in 0..ROUNDS {
        let start = Instant::now();
        matched = black_box(black_box(ops).iter().filter(|&&op| query(op)).count());
        best = best.min(start.elapsed().as_secs_f64() * 1e9 / ops.len() as f64);
    }
    println!("{name} {best:.2} {matched}");
}

fn run() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("usage: trait_queries FILE")?;
    let text = std::fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
    let ir = Ir::parse(&implir::dialects::context(), &path, text)?;
    let ops: Vec<_> = ir.module().walk().collect();

    report("single_block", &ops, |op| op.has_trait::<SingleBlock>());
    report("terminator", &ops, |op| op.has_trait::<Terminator>());
    report("commutative", &ops, |op| op.has_trait::<Commutative>());
    report("call_interface", &ops, |op| {
        op.interface::<CallOpInterface>().is_some()
    });
    report("effect_free", &ops, |op| op.is_memory_effect_free());
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("{error}");
            ExitCode::FAILURE
        }
    }
}
