//! The clock that both sides of the library benchmark use.

use std::time::{Duration, Instant};

/// The number of ops that the command line asks for.
pub fn size() -> usize {
    let size = std::env::args().nth(1).and_then(|word| word.parse().ok());
    size.expect("the argument is a number of ops")
}

/// Prints the name, the best nanoseconds per op of `work` on what `prepare` makes, and its answer.
pub fn report<T>(
    name: &str,
    mut prepare: impl FnMut() -> T,
    mut work: impl FnMut(&mut T) -> usize,
) {
    let (begun, mut best, mut answer) = (Instant::now(), Duration::MAX, 0);
    for _ in (0..).take_while(|round| *round < 3 || begun.elapsed().as_millis() < 300) {
        let mut subject = prepare();
        let start = Instant::now();
        answer = std::hint::black_box(work(&mut subject));
        best = best.min(start.elapsed());
    }
    let cost = best.as_secs_f64() * 1e9 / size() as f64;
    println!("{name} {cost:.2} {answer}");
}
