//! Writes a module of random programs, with marks for `--outline`: `programs FIRST_SEED COUNT`.

use implir_tests::programs;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<u64> = std::env::args()
        .skip(1)
        .map(|word| word.parse())
        .collect::<Result<_, _>>()?;
    let [first, count] = numbers[..] else {
        return Err("usage: programs FIRST_SEED COUNT".into());
    };
    let module = programs::module(first..first + count);
    print!("{}", programs::marked_for_outlining(&module, first));
    Ok(())
}
