//! Checks the prover against running random programs: on every input at small widths, and on
//! boundary inputs at both widths of `index`.

use std::fmt::Write;

use fastrand::Rng;
use implir::analysis::facts::{Next, Prover, walk_with_facts};
use implir::analysis::indexing::IndexWidth;

use super::{is_probe, parse};

const ARGUMENTS: usize = 3;
const COMPARISONS: [&str; 10] = [
    "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge",
];
const LINEAR: [&str; 8] = [
    "addi", "addi", "subi", "subi", "minsi", "maxsi", "minui", "maxui",
];
const OTHERS: [&str; 14] = [
    "muli",
    "divsi",
    "divui",
    "remsi",
    "remui",
    "ceildivsi",
    "ceildivui",
    "floordivsi",
    "andi",
    "ori",
    "xori",
    "shli",
    "shrsi",
    "shrui",
];
const BOUNDARIES: [i64; 16] = [
    0,
    1,
    2,
    3,
    7,
    -1,
    -2,
    (1 << 31) - 2,
    (1 << 31) - 1,
    1 << 31,
    (1 << 32) - 1,
    1 << 32,
    (1 << 32) + 2,
    i64::MAX - 1,
    i64::MAX,
    i64::MIN,
];

/// A width in bits, or `None` for `index`.
type Width = Option<u32>;

enum Statement {
    Define(usize, Definition),
    Assert(usize),
    Probe {
        number: usize,
        condition: usize,
    },
    If(usize, [Vec<Statement>; 2]),
    For {
        counter: usize,
        bounds: [usize; 3],
        unsigned: bool,
        body: Vec<Statement>,
    },
}

enum Definition {
    Constant(i64),
    Binary(&'static str, usize, usize, &'static str),
    Cast { from: usize, signed: bool },
    Select([usize; 3]),
}

struct Generator {
    rng: Rng,
    main: Width,
    widths: Vec<Width>,
    in_scope: Vec<usize>,
    probes: usize,
    text: String,
}

fn type_name(width: Width) -> String {
    width.map_or("index".into(), |bits| format!("i{bits}"))
}

impl Generator {
    fn fresh(&mut self, width: Width) -> usize {
        self.widths.push(width);
        self.in_scope.push(self.widths.len() - 1);
        self.widths.len() - 1
    }

    fn define(
        &mut self,
        block: &mut Vec<Statement>,
        width: Width,
        definition: Definition,
    ) -> usize {
        let (value, ty) = (self.fresh(width), type_name(width));
        let op = match definition {
            Definition::Constant(number) => format!("constant {number} : {ty}"),
            Definition::Binary(op, a, b, _) if COMPARISONS.contains(&op) => {
                format!("cmpi {op}, %{a}, %{b} : {}", type_name(self.widths[a]))
            }
            Definition::Binary(op, a, b, "") => format!("{op} %{a}, %{b} : {ty}"),
            Definition::Binary(op, a, b, flag) => {
                format!("{op} %{a}, %{b} overflow<{flag}> : {ty}")
            }
            Definition::Select([c, a, b]) => format!("select %{c}, %{a}, %{b} : {ty}"),
            Definition::Cast { from, signed } => {
                let op = match (self.widths[from], width) {
                    (Some(from), Some(to)) if from > to => "trunci",
                    (Some(_), Some(_)) => ["extui", "extsi"][usize::from(signed)],
                    _ => ["index_castui", "index_cast"][usize::from(signed)],
                };
                format!("{op} %{from} : {} to {ty}", type_name(self.widths[from]))
            }
        };
        _ = writeln!(self.text, "%{value} = arith.{op}");
        block.push(Statement::Define(value, definition));
        value
    }

    fn constant(&mut self, block: &mut Vec<Statement>, width: Width) -> usize {
        let number = if self.rng.bool() {
            self.rng.i64(0..5)
        } else {
            self.rng.choice(BOUNDARIES).unwrap()
        };
        let number = if width.is_some_and(|bits| bits < 8) && self.rng.bool() {
            self.rng.i64(..)
        } else {
            number
        };
        self.define(
            block,
            width,
            Definition::Constant(wrap(number.into(), width.unwrap_or(64)) as i64),
        )
    }

    fn operand(&mut self, block: &mut Vec<Statement>, width: Width, constants: u8) -> usize {
        let known: Vec<usize> = self
            .in_scope
            .iter()
            .copied()
            .filter(|value| self.widths[*value] == width)
            .collect();
        match self.rng.choice(known) {
            Some(value) if self.rng.u8(..10) >= constants => value,
            _ => self.constant(block, width),
        }
    }

    fn any_width(&mut self) -> Width {
        let value = self.rng.choice(&self.in_scope).unwrap();
        if self.rng.u8(..3) == 0 {
            self.widths[*value]
        } else {
            self.main
        }
    }

    fn binary(
        &mut self,
        block: &mut Vec<Statement>,
        op: &'static str,
        width: Width,
        constants: u8,
    ) -> usize {
        let (a, b) = (
            self.operand(block, width, 0),
            self.operand(block, width, constants),
        );
        let may_promise = ["addi", "subi", "muli"].contains(&op) && self.rng.u8(..5) == 0;
        let flag = if may_promise {
            self.rng.choice(["nsw", "nuw"]).unwrap()
        } else {
            ""
        };
        let result = if COMPARISONS.contains(&op) {
            Some(1)
        } else {
            width
        };
        self.define(block, result, Definition::Binary(op, a, b, flag))
    }

    fn condition(&mut self, block: &mut Vec<Statement>) -> usize {
        let (op, width) = match self.rng.u8(..8) {
            0 => (self.rng.choice(["andi", "ori", "xori"]).unwrap(), Some(1)),
            _ => (self.rng.choice(COMPARISONS).unwrap(), self.any_width()),
        };
        self.binary(block, op, width, 4)
    }

    fn block(&mut self, depth: usize, counter: Option<usize>) -> Vec<Statement> {
        let (mut block, outer) = (Vec::new(), self.in_scope.len());
        self.in_scope.extend(counter.into_iter().chain(counter));
        for _ in 0..self.rng.usize(3..10 - 2 * depth) {
            self.statement(&mut block, depth);
        }
        self.in_scope.truncate(outer);
        block
    }

    fn statement(&mut self, block: &mut Vec<Statement>, depth: usize) {
        let width = self.any_width();
        match self.rng.u8(..20) {
            0..=3 => {
                let op = self.rng.choice(LINEAR).unwrap();
                self.binary(block, op, width, 3);
            }
            4..=6 => {
                let op = self.rng.choice(OTHERS).unwrap();
                self.binary(block, op, width, 7);
            }
            7 => {
                let wide = if self.main.is_some() {
                    [2, 6]
                } else {
                    [32, 64]
                };
                let to = self
                    .rng
                    .choice([self.main, Some(1), Some(wide[0]), Some(wide[1])])
                    .unwrap();
                let (from, signed) = (self.operand(block, width, 0), self.rng.bool());
                if to != width {
                    self.define(block, to, Definition::Cast { from, signed });
                }
            }
            8 => {
                let inputs = [
                    self.condition(block),
                    self.operand(block, width, 2),
                    self.operand(block, width, 2),
                ];
                self.define(block, width, Definition::Select(inputs));
            }
            9 | 10 => {
                let condition = self.condition(block);
                _ = writeln!(self.text, "cf.assert %{condition}, \"\"");
                block.push(Statement::Assert(condition));
            }
            11 | 12 if depth < 3 => {
                let condition = self.condition(block);
                _ = writeln!(self.text, "scf.if %{condition} {{");
                let yes = self.block(depth + 1, None);
                self.text += "} else {\n";
                block.push(Statement::If(condition, [yes, self.block(depth + 1, None)]));
                self.text += "}\n";
            }
            13 if depth < 2 => {
                let bounds = [5, 4, 8].map(|constants| self.operand(block, self.main, constants));
                let (counter, unsigned) = (self.fresh(self.main), self.rng.u8(..3) == 0);
                self.in_scope.pop();
                let ([lower, upper, step], ty) = (bounds, type_name(self.main));
                let keyword = if unsigned { "unsigned" } else { "" };
                _ = writeln!(
                    self.text,
                    "scf.for {keyword} %{counter} = %{lower} to %{upper} step %{step} : {ty} {{"
                );
                let body = self.block(depth + 1, Some(counter));
                block.push(Statement::For {
                    counter,
                    bounds,
                    unsigned,
                    body,
                });
                self.text += "}\n";
            }
            _ => {
                let condition = self.condition(block);
                _ = writeln!(self.text, "\"is.probe\"(%{condition}) : (i1) -> ()");
                block.push(Statement::Probe {
                    number: self.probes,
                    condition,
                });
                self.probes += 1;
            }
        }
    }
}

fn wrap(number: i128, bits: u32) -> i128 {
    number << (128 - bits) >> (128 - bits)
}

fn unsigned(number: i128, bits: u32) -> i128 {
    number & ((1 << bits) - 1)
}

/// The result of an op, with `None` for poison. Undefined behaviour counts as poison, which
/// excuses the prover less.
fn apply(op: &str, flag: &str, (a, b): (i128, i128), bits: u32) -> Option<i128> {
    let (ua, ub) = (unsigned(a, bits), unsigned(b, bits));
    let (x, y) = if flag == "nuw" { (ua, ub) } else { (a, b) };
    let floor = |a: i128, b: i128| (a * b.signum()).checked_div_euclid(b.abs());
    let shift = (ub < bits.into()).then_some(ub as u32);
    let exact = match op {
        "eq" => (a == b).into(),
        "ne" => (a != b).into(),
        "slt" => (a < b).into(),
        "sle" => (a <= b).into(),
        "sgt" => (a > b).into(),
        "sge" => (a >= b).into(),
        "ult" => (ua < ub).into(),
        "ule" => (ua <= ub).into(),
        "ugt" => (ua > ub).into(),
        "uge" => (ua >= ub).into(),
        "addi" => x + y,
        "subi" => x - y,
        "muli" => x.checked_mul(y)?,
        "minsi" => a.min(b),
        "maxsi" => a.max(b),
        "minui" => ua.min(ub),
        "maxui" => ua.max(ub),
        "divsi" => a.checked_div(b)?,
        "divui" => ua.checked_div(ub)?,
        "remsi" => a.checked_rem(b)?,
        "remui" => ua.checked_rem(ub)?,
        "floordivsi" => floor(a, b)?,
        "ceildivsi" => -floor(-a, b)?,
        "ceildivui" => -floor(-ua, ub)?,
        "andi" => a & b,
        "ori" => a | b,
        "xori" => a ^ b,
        "shli" => a << shift?,
        "shrsi" => a >> shift?,
        "shrui" => ua >> shift?,
        _ => unreachable!("{op} is not generated"),
    };
    match flag {
        "nsw" => Some(exact).filter(|exact| *exact == wrap(*exact, bits)),
        "nuw" => Some(exact).filter(|exact| *exact == unsigned(*exact, bits)),
        _ => Some(exact),
    }
}

struct Machine {
    bits: Vec<u32>,
    values: Vec<Option<i128>>,
    /// For each probe, whether it was ever false, and ever true.
    seen: Vec<[bool; 2]>,
}

impl Machine {
    fn evaluate(&self, definition: &Definition) -> Option<i128> {
        match *definition {
            Definition::Constant(number) => Some(number.into()),
            Definition::Binary(op, a, b, flag) => {
                apply(op, flag, (self.values[a]?, self.values[b]?), self.bits[a])
            }
            Definition::Cast { from, signed: true } => self.values[from],
            Definition::Cast {
                from,
                signed: false,
            } => Some(unsigned(self.values[from]?, self.bits[from])),
            Definition::Select([c, a, b]) => self.values[if self.values[c]? != 0 { a } else { b }],
        }
    }

    /// `None` once the program stops, branches on poison, or loops for long.
    fn run(&mut self, block: &[Statement]) -> Option<()> {
        for statement in block {
            match statement {
                Statement::Define(value, definition) => {
                    self.values[*value] = self
                        .evaluate(definition)
                        .map(|number| wrap(number, self.bits[*value]));
                }
                Statement::Assert(condition) => (self.values[*condition]? != 0).then_some(())?,
                Statement::Probe { number, condition } => {
                    if let Some(truth) = self.values[*condition] {
                        self.seen[*number][usize::from(truth != 0)] = true;
                    }
                }
                Statement::If(condition, arms) => {
                    self.run(&arms[usize::from(self.values[*condition]? == 0)])?
                }
                Statement::For {
                    counter,
                    bounds,
                    unsigned,
                    body,
                } => {
                    let [lower, upper, step] = bounds.map(|bound| self.values[bound]);
                    let (mut count, upper, step, bits) =
                        (lower?, upper?, step?, self.bits[*counter]);
                    let test = if *unsigned { "ult" } else { "slt" };
                    let mut rounds = 0..16;
                    while apply(test, "", (count, upper), bits)? != 0 {
                        rounds.next()?;
                        self.values[*counter] = Some(count);
                        self.run(body)?;
                        let next = wrap(count + step, bits);
                        // A count of type `index` that wraps is undefined.
                        if bits >= 32 && apply(test, "", (next, count), bits)? != 0 {
                            return None;
                        }
                        count = next;
                    }
                }
            }
        }
        Some(())
    }
}

/// Of the probes that were reached and always had one value: how many the prover decided.
#[derive(Default)]
struct Score {
    reached: usize,
    constant: usize,
    decided: usize,
}

fn check_program(seed: u64, main: Width, score: &mut Score) {
    let (rng, in_scope) = (Rng::with_seed(seed), (0..ARGUMENTS).collect());
    let mut generator = Generator {
        rng,
        main,
        widths: vec![main; ARGUMENTS],
        in_scope,
        probes: 0,
        text: String::new(),
    };
    let program = generator.block(0, None);
    let ty = type_name(main);
    let text = format!(
        "func.func @f(%0: {ty}, %1: {ty}, %2: {ty}) {{\n{}return\n}}",
        generator.text
    );
    let ir = parse(&text);

    let seen_at = |index_bits: u32| {
        let bits: Vec<u32> = generator
            .widths
            .iter()
            .map(|width| width.unwrap_or(index_bits))
            .collect();
        let inputs: Vec<i64> = main.map_or(BOUNDARIES.to_vec(), |bits| (0..1 << bits).collect());
        let mut machine = Machine {
            values: vec![None; bits.len()],
            bits,
            seen: vec![[false; 2]; generator.probes],
        };
        // Past three bits, only two arguments vary.
        let varying = if inputs.len() > 8 { 2 } else { 3 };
        for combination in 0..inputs.len().pow(varying) {
            for at in 0..ARGUMENTS {
                let input =
                    inputs[combination / inputs.len().pow(at as u32 % varying) % inputs.len()];
                machine.values[at] = Some(wrap(input.into(), machine.bits[at]));
            }
            machine.run(&program);
        }
        machine.seen
    };
    let mut runs = vec![(Some(IndexWidth::Bits64), seen_at(64))];
    if main.is_none() {
        runs.push((Some(IndexWidth::Bits32), seen_at(32)));
        let either = runs[0]
            .1
            .iter()
            .zip(&runs[1].1)
            .map(|(a, b)| [a[0] | b[0], a[1] | b[1]]);
        runs.push((None, either.collect()));
    }
    for (width, seen) in runs {
        let (mut prover, mut seen) = (Prover::new(width), seen.into_iter());
        let walked = walk_with_facts::<()>(ir.module(), |op, facts| {
            if is_probe(op) {
                let (answer, seen) = (
                    prover.decide(facts, &op.operand(0).into()),
                    seen.next().unwrap(),
                );
                if answer.is_some_and(|truth| seen[usize::from(!truth)]) {
                    return Err(
                        op.error(format_args!("was wrongly decided {answer:?} at {width:?}"))
                    );
                }
                score.reached += usize::from(seen[0] | seen[1]);
                score.constant += usize::from(seen[0] != seen[1]);
                score.decided += usize::from(seen[0] != seen[1] && answer.is_some());
            }
            Ok(Next::Descend)
        });
        if let Err(error) = walked {
            panic!("seed {seed}: {}{text}", error.render(ir.context()));
        }
    }
}

fn check_programs(main: Width, count: u64) -> Score {
    let scale = std::env::var("IMPLIR_TEST_SCALE").map_or(1, |scale| scale.parse().unwrap());
    let mut score = Score::default();
    (0..count * scale).for_each(|seed| check_program(seed, main, &mut score));
    let Score {
        reached,
        constant,
        decided,
    } = score;
    println!(
        "{}: {reached} conditions, no wrong answer; decided {decided} of the {constant} that never varied",
        type_name(main)
    );
    score
}

#[test]
fn no_answer_is_wrong_for_any_input_at_three_bits() {
    let score = check_programs(Some(3), 400);
    assert!(score.decided * 10 >= score.constant * 9);
}

#[test]
fn no_answer_is_wrong_at_four_bits() {
    assert!(check_programs(Some(4), 200).decided > 100);
}

#[test]
fn no_answer_is_wrong_at_the_boundaries_of_index() {
    assert!(check_programs(None, 100).decided > 100);
}
