//! Writes a module of random programs: `programs FIRST_SEED COUNT`.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let numbers: Vec<u64> = std::env::args()
        .skip(1)
        .map(|word| word.parse())
        .collect::<Result<_, _>>()?;
    let [first, count] = numbers[..] else {
        return Err("usage: programs FIRST_SEED COUNT".into());
    };
    print!("{}", implir_tests::programs::module(first..first + count));
    Ok(())
}
