//! Seeded random programs that mix loops, branches, early returns, recursion, stack buffers, affine
//! ops, guards and function values. Each ends, is defined, and gives a number that depends on all
//! it does.

mod guards;

use std::fmt::Write;

use fastrand::Rng;

/// Every function takes a number, the fuel that bounds recursion, and an index below [`SIZE`].
const SIGNATURE: &str = "(i64, i64, index) -> i64";
const SIZE: u32 = 4;
const MAX_DEPTH: usize = 3;

/// A module whose `@main()` prints one line for each seed, through MLIR's runner library.
pub fn module(seeds: std::ops::Range<u64>) -> String {
    let mut text: String = seeds.clone().map(program).collect();
    text += "func.func private @printI64(i64)\nfunc.func private @printNewline()\nfunc.func @main() {\n";
    for seed in seeds {
        _ = writeln!(
            text,
            "%r{seed} = func.call @p{seed}() {{no_inline}} : () -> i64"
        );
        _ = writeln!(
            text,
            "func.call @printI64(%r{seed}) : (i64) -> ()\nfunc.call @printNewline() : () -> ()"
        );
    }
    text + "return\n}\n"
}

/// The functions of one program. It starts at `@p{seed}() -> i64`.
pub fn program(seed: u64) -> String {
    let mut rng = Rng::with_seed(seed);
    let count = rng.usize(2..=6);
    let mut text = format!(
        "func.func private @p{seed}_apply(%f: {SIGNATURE}, %a: i64, %fuel: i64, %n: index) -> i64 {{
           %r = func.call_indirect %f(%a, %fuel, %n) : {SIGNATURE}
           return %r : i64
         }}
         func.func private @p{seed}_index(%a: i64) -> index {{
           %odd = arith.trunci %a : i64 to i1
           %one = arith.constant 1 : index
           cf.cond_br %odd, ^one, ^three
         ^one:
           return %one : index
         ^three:
           %three = arith.constant 3 : index
           return %three : index
         }}
         func.func @p{seed}() -> i64 {{
           %a = arith.constant {} : i64
           %fuel = arith.constant 3 : i64
           %n = arith.constant 2 : index
           %r = func.call @p{seed}_{}(%a, %fuel, %n) : {SIGNATURE}
           return %r : i64
         }}\n",
        rng.i64(..),
        count - 1
    );
    let recurses = rng.u8(..4) == 0;
    for number in 0..count {
        let indices = vec![Index {
            name: "%n".into(),
            is_dimension: true,
            is_symbol: true,
        }];
        let writer = Writer {
            rng: rng.fork(),
            seed,
            number,
            count,
            recurses,
            text: String::new(),
            names: 0,
            depth: 0,
            indices,
            acc: "%a".into(),
        };
        text += &writer.function();
    }
    text
}

/// An index below [`SIZE`] that is in scope, and what affine ops may use it as.
#[derive(Clone)]
struct Index {
    name: String,
    is_dimension: bool,
    is_symbol: bool,
}

struct Writer {
    rng: Rng,
    seed: u64,
    number: usize,
    count: usize,
    recurses: bool,
    text: String,
    names: usize,
    depth: usize,
    indices: Vec<Index>,
    /// The value that everything is mixed into.
    acc: String,
}

impl Writer {
    fn function(mut self) -> String {
        let visibility = if self.rng.u8(..5) == 0 { "" } else { "private" };
        let (seed, number) = (self.seed, self.number);
        self.line(format!(
            "func.func {visibility} @p{seed}_{number}(%a: i64, %fuel: i64, %n: index) -> i64 {{"
        ));
        self.statements(4, Some("return"));
        self.line(format!("return {} : i64\n}}", self.acc));
        self.text
    }

    fn line(&mut self, line: impl AsRef<str>) {
        self.text += line.as_ref();
        self.text.push('\n');
    }

    fn fresh(&mut self, sigil: char) -> String {
        self.names += 1;
        format!("{sigil}v{}", self.names)
    }

    fn value(&mut self, op: impl AsRef<str>) -> String {
        let name = self.fresh('%');
        self.line(format!("{name} = {}", op.as_ref()));
        name
    }

    fn constant(&mut self, number: i64, ty: &str) -> String {
        self.value(format!("arith.constant {number} : {ty}"))
    }

    fn mix(&mut self, value: &str) {
        let odd = self.rng.i64(1..1 << 40) | 1;
        let odd = self.constant(odd, "i64");
        let scaled = self.value(format!("arith.muli {}, {odd} : i64", self.acc));
        self.acc = self.value(format!("arith.addi {scaled}, {value} : i64"));
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }

    fn condition(&mut self) -> String {
        let predicate = self.pick(&["slt", "sge", "ult", "ugt", "ne"]);
        let other = if self.rng.bool() {
            "%a".to_owned()
        } else {
            self.constant(0, "i64")
        };
        self.value(format!(
            "arith.cmpi {predicate}, {}, {other} : i64",
            self.acc
        ))
    }

    fn index(&mut self, suits: fn(&Index) -> bool) -> String {
        let suitable: Vec<&Index> = self.indices.iter().filter(|index| suits(index)).collect();
        suitable[self
            .rng
            .usize(suitable.len().saturating_sub(2)..suitable.len())]
        .name
        .clone()
    }

    /// `exit` is the op that leaves the region, if the region may hold several blocks.
    fn statements(&mut self, most: usize, exit: Option<&str>) {
        for _ in 0..self.rng.usize(1..=most) {
            let nests = self.depth < MAX_DEPTH;
            match (self.rng.u8(..25), exit) {
                (0..=5, _) if self.number > 0 => self.call(),
                (6, _) if self.recurses => self.recursive_call(),
                (7 | 8, _) => self.new_index(),
                (9, _) => self.stack_buffer(),
                (10, _) if nests => self.branch(),
                (11, _) if nests => self.counted_loop(),
                (12 | 13, _) if nests => self.affine_loop(),
                (14, _) if nests => self.while_loop(),
                (15, _) if nests => self.scope(),
                (16, Some(exit)) => self.early_exit(exit),
                (17, Some(_)) if nests => self.branch_loop(),
                (18, Some(_)) => self.dead_block(),
                (19, _) => self.affine_apply(),
                (20, _) => self.guards(),
                (21, _) => self.guarded_loop(),
                (22, Some(_)) => self.guarded_block(),
                _ => self.arithmetic(),
            }
        }
    }

    fn arithmetic(&mut self) {
        let op = self.pick(&[
            "addi", "subi", "muli", "xori", "ori", "andi", "maxsi", "minui",
        ]);
        let left = if self.rng.bool() {
            self.acc.clone()
        } else {
            "%fuel".to_owned()
        };
        let value = self.value(format!("arith.{op} {left}, %a : i64"));
        self.mix(&value);
    }

    fn call(&mut self) {
        let callee = self.rng.usize(..self.number);
        self.call_of(callee);
    }

    fn call_of(&mut self, callee: usize) {
        let (seed, one, index) = (self.seed, self.constant(1, "i64"), self.index(|_| true));
        let fuel = self.value(format!("arith.subi %fuel, {one} : i64"));
        let arguments = format!("{}, {fuel}, {index}", self.acc);
        let mark = if self.rng.u8(..16) == 0 {
            "{no_inline}"
        } else {
            ""
        };
        let style = self.rng.u8(..10);
        let result = if style > 2 {
            self.value(format!(
                "func.call @p{seed}_{callee}({arguments}) {mark} : {SIGNATURE}"
            ))
        } else {
            let mut function = self.value(format!("func.constant @p{seed}_{callee} : {SIGNATURE}"));
            if style == 0 {
                let (other, condition) = (
                    self.value(format!("func.constant @p{seed}_0 : {SIGNATURE}")),
                    self.condition(),
                );
                function = self.value(format!(
                    "arith.select {condition}, {function}, {other} : {SIGNATURE}"
                ));
            }
            self.value(match style {
                1 => format!("func.call @p{seed}_apply({function}, {arguments}) : ({SIGNATURE}, i64, i64, index) -> i64"),
                _ => format!("func.call_indirect {function}({arguments}) {mark} : {SIGNATURE}"),
            })
        };
        self.mix(&result);
    }

    fn recursive_call(&mut self) {
        let (zero, callee) = (
            self.constant(0, "i64"),
            self.rng.usize(self.number..self.count),
        );
        let has_fuel = self.value(format!("arith.cmpi sgt, %fuel, {zero} : i64"));
        self.if_else(&has_fuel, |writer| writer.call_of(callee));
    }

    fn new_index(&mut self) {
        let name = match self.rng.u8(..3) {
            0 => self.value(format!(
                "func.call @p{}_index({}) : (i64) -> index",
                self.seed, self.acc
            )),
            _ => {
                let mask = self.constant(i64::from(SIZE) - 1, "i64");
                let low = self.value(format!("arith.andi {}, {mask} : i64", self.acc));
                self.value(format!("arith.index_cast {low} : i64 to index"))
            }
        };
        self.indices.push(Index {
            name,
            is_dimension: self.depth == 0,
            is_symbol: self.depth == 0,
        });
    }

    fn mix_index(&mut self, index: &str) {
        let number = self.value(format!("arith.index_cast {index} : index to i64"));
        self.mix(&number);
    }

    fn affine_apply(&mut self) {
        let (dimension, symbol) = (
            self.index(|index| index.is_dimension),
            self.index(|index| index.is_symbol),
        );
        let name = self.value(format!(
            "affine.apply affine_map<(d0)[s0] -> ((d0 * 3 + s0) mod {SIZE})>({dimension})[{symbol}]"
        ));
        self.mix_index(&name);
        self.indices.push(Index {
            name,
            is_dimension: true,
            is_symbol: false,
        });
    }

    fn stack_buffer(&mut self) {
        let (dialect, index) = match self.rng.bool() {
            true => ("affine", self.index(|index| index.is_dimension)),
            false => ("memref", self.index(|_| true)),
        };
        let ty = format!("memref<{SIZE}xi64>");
        let buffer = self.value(format!("memref.alloca() : {ty}"));
        self.line(format!(
            "{dialect}.store {}, {buffer}[{index}] : {ty}",
            self.acc
        ));
        self.statements(1, None);
        let loaded = self.value(format!("{dialect}.load {buffer}[{index}] : {ty}"));
        self.mix(&loaded);
    }

    /// Writes what `body` does, starting from `start`. Returns the value that it ends with.
    fn nested(&mut self, start: &str, body: impl FnOnce(&mut Self)) -> String {
        let (outer, indices) = (
            std::mem::replace(&mut self.acc, start.to_owned()),
            self.indices.len(),
        );
        self.depth += 1;
        body(self);
        self.depth -= 1;
        self.indices.truncate(indices);
        std::mem::replace(&mut self.acc, outer)
    }

    fn region(&mut self, start: &str, exit: &str, body: impl FnOnce(&mut Self)) {
        let last = self.nested(start, body);
        self.line(format!("{exit} {last} : i64\n}}"));
    }

    fn if_else(&mut self, condition: &str, then: impl FnOnce(&mut Self)) {
        let (result, start) = (
            self.value(format!("scf.if {condition} -> i64 {{")),
            self.acc.clone(),
        );
        self.region(&start, "scf.yield", then);
        self.line("else {");
        self.region(&start, "scf.yield", Self::arithmetic);
        self.mix(&result);
    }

    fn branch(&mut self) {
        let condition = self.condition();
        self.if_else(&condition, |writer| writer.statements(2, None));
    }

    fn loop_over(&mut self, dialect: &str, bounds: &str) {
        let (name, carried) = (self.fresh('%'), self.fresh('%'));
        let result = self.value(format!(
            "{dialect}.for {name} = {bounds} iter_args({carried} = {}) -> (i64) {{",
            self.acc
        ));
        self.region(&carried, &format!("{dialect}.yield"), |writer| {
            writer.mix_index(&name);
            writer.indices.push(Index {
                name,
                is_dimension: dialect == "affine",
                is_symbol: false,
            });
            writer.statements(2, None);
        });
        self.mix(&result);
    }

    fn counted_loop(&mut self) {
        let (step, count) = (self.rng.i64(1..3), self.rng.i64(0..=SIZE.into()));
        let (lower, step) = (self.constant(0, "index"), self.constant(step, "index"));
        let upper = if self.rng.bool() {
            self.index(|_| true)
        } else {
            self.constant(count, "index")
        };
        self.loop_over("scf", &format!("{lower} to {upper} step {step}"));
    }

    fn affine_loop(&mut self) {
        let upper = if self.rng.bool() {
            self.index(|index| index.is_symbol)
        } else {
            "3".to_owned()
        };
        self.loop_over("affine", &format!("0 to {upper}"));
    }

    fn while_loop(&mut self) {
        let (zero, one, two) = (
            self.constant(0, "i64"),
            self.constant(1, "i64"),
            self.constant(2, "i64"),
        );
        let (result, count, carried) = (self.fresh('%'), self.fresh('%'), self.fresh('%'));
        self.line(format!("{result}:2 = scf.while ({count} = {zero}, {carried} = {}) : (i64, i64) -> (i64, i64) {{", self.acc));
        let more = self.value(format!("arith.cmpi slt, {count}, {two} : i64"));
        self.line(format!("scf.condition({more}) {count}, {carried} : i64, i64\n}} do {{\n^body({count}: i64, {carried}: i64):"));
        let last = self.nested(&carried, |writer| writer.statements(2, None));
        let next = self.value(format!("arith.addi {count}, {one} : i64"));
        self.line(format!("scf.yield {next}, {last} : i64, i64\n}}"));
        self.mix(&format!("{result}#1"));
    }

    fn scope(&mut self) {
        let (op, exit, branches) = match self.rng.bool() {
            true => ("scf.execute_region", "scf.yield", Some("scf.yield")),
            false => ("memref.alloca_scope", "memref.alloca_scope.return", None),
        };
        let (result, start) = (self.value(format!("{op} -> (i64) {{")), self.acc.clone());
        self.region(&start, exit, |writer| writer.statements(3, branches));
        self.mix(&result);
    }

    fn early_exit(&mut self, exit: &str) {
        let (condition, out, on) = (self.condition(), self.fresh('^'), self.fresh('^'));
        self.line(format!(
            "cf.cond_br {condition}, {out}, {on}\n{out}:\n{exit} {} : i64\n{on}:",
            self.acc
        ));
    }

    fn branch_loop(&mut self) {
        let (zero, one, two) = (
            self.constant(0, "i64"),
            self.constant(1, "i64"),
            self.constant(2, "i64"),
        );
        let [head, body, done] = [(); 3].map(|()| self.fresh('^'));
        let (count, carried) = (self.fresh('%'), self.fresh('%'));
        self.line(format!(
            "cf.br {head}({zero}, {} : i64, i64)\n{head}({count}: i64, {carried}: i64):",
            self.acc
        ));
        let more = self.value(format!("arith.cmpi slt, {count}, {two} : i64"));
        self.line(format!("cf.cond_br {more}, {body}, {done}\n{body}:"));
        let last = self.nested(&carried, |writer| writer.statements(2, None));
        let next = self.value(format!("arith.addi {count}, {one} : i64"));
        self.line(format!("cf.br {head}({next}, {last} : i64, i64)\n{done}:"));
        self.acc = carried;
    }

    fn dead_block(&mut self) {
        let (dead, join, joined, start) = (
            self.fresh('^'),
            self.fresh('^'),
            self.fresh('%'),
            self.acc.clone(),
        );
        self.line(format!("cf.br {join}({start} : i64)\n{dead}:"));
        let last = self.nested(&start, |writer| {
            if writer.number > 0 {
                writer.call()
            } else {
                writer.arithmetic()
            }
        });
        self.line(format!(
            "cf.br {join}({last} : i64)\n{join}({joined}: i64):"
        ));
        self.acc = joined;
    }
}

/// A module with the attribute `outline` on a random third of the ops in its functions.
pub fn marked_for_outlining(module: &str, seed: u64) -> String {
    use implir::prelude::*;

    let mut ir = Ir::parse(&implir::dialects::context(), "programs.mlir", module)
        .expect("the module is valid");
    let mut rng = Rng::with_seed(seed);
    let ops = ir
        .module()
        .walk()
        .filter(|op| !op.has_trait::<Symbol>() && !op.has_trait::<Terminator>());
    for op in ops
        .filter(|_| rng.u8(..3) == 0)
        .map(Op::id)
        .collect::<Vec<_>>()
    {
        ir.set_attr(op, "outline", Attr::UNIT);
    }
    ir.to_string()
}
