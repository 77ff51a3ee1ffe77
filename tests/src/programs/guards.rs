//! Statements whose comparisons follow, or nearly follow, from the ones around them.

use super::Writer;

const PREDICATES: [&str; 10] = [
    "eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge",
];

/// Two related integers, and a number that comparisons of them stay close to.
struct Subject {
    values: [String; 2],
    ty: &'static str,
    near: i64,
}

impl Writer {
    /// Nested guards on a narrow integer, which often wraps.
    pub(super) fn guards(&mut self) {
        let ty = self.pick(&["i4", "i8"]);
        let amount = self.constant(40, "i64");
        let high = self.value(format!("arith.shrui {}, {amount} : i64", self.acc));
        let first = self.value(format!("arith.trunci {high} : i64 to {ty}"));
        let subject = self.subject(first, ty);
        let guard = self.comparison(&subject);
        self.if_else(&guard, |writer| {
            writer.line(format!("cf.assert {guard}, \"guarded\""));
            writer.mix_comparisons(&subject);
            let inner = writer.comparison(&subject);
            writer.if_else(&inner, |writer| writer.mix_comparisons(&subject));
        });
        self.mix_comparisons(&subject);
    }

    /// Guards on the counter of a loop, whose steps may wrap. An odd step reaches every number, so
    /// the loop ends.
    pub(super) fn guarded_loop(&mut self) {
        let numbers = [
            self.rng.i64(-8..8),
            self.rng.i64(-8..8),
            self.rng.i64(0..4) * 2 + 1,
        ];
        let [lower, upper, step] = numbers.map(|number| self.constant(number, "i4"));
        let (sign, counter, carried) = (
            self.pick(&["", "unsigned"]),
            self.fresh('%'),
            self.fresh('%'),
        );
        let result = self.value(format!(
            "scf.for {sign} {counter} = {lower} to {upper} step {step} iter_args({carried} = {}) -> (i64) : i4 {{",
            self.acc
        ));
        self.region(&carried, "scf.yield", |writer| {
            let mut subject = writer.subject(counter, "i4");
            for near in &numbers[..2] {
                subject.near = *near;
                writer.mix_comparisons(&subject);
            }
        });
        self.mix(&result);
    }

    /// A branch on a guard, with comparisons on one edge and after the edges join.
    pub(super) fn guarded_block(&mut self) {
        let first = self.value(format!("arith.trunci {} : i64 to i4", self.acc));
        let subject = self.subject(first, "i4");
        let (guard, start) = (self.comparison(&subject), self.acc.clone());
        let (inside, join, joined) = (self.fresh('^'), self.fresh('^'), self.fresh('%'));
        self.line(format!(
            "cf.cond_br {guard}, {join}({start} : i64), {inside}\n{inside}:"
        ));
        let last = self.nested(&start, |writer| writer.mix_comparisons(&subject));
        self.line(format!(
            "cf.br {join}({last} : i64)\n{join}({joined}: i64):"
        ));
        self.acc = joined;
        self.mix_comparisons(&subject);
    }

    fn subject(&mut self, first: String, ty: &'static str) -> Subject {
        let op = self.pick(&[
            "addi", "subi", "muli", "minsi", "maxui", "divsi", "remui", "andi",
        ]);
        let (operand, near) = (self.rng.i64(1..8), self.rng.i64(-7..7));
        let operand = self.constant(operand, ty);
        let second = self.value(format!("arith.{op} {first}, {operand} : {ty}"));
        Subject {
            values: [first, second],
            ty,
            near,
        }
    }

    fn comparison(&mut self, subject: &Subject) -> String {
        let (predicate, side) = (self.pick(&PREDICATES), self.rng.usize(..2));
        let other = match self.rng.i64(-2..2) {
            -2 => subject.values[1 - side].clone(),
            distance => self.constant((subject.near + distance).clamp(-8, 7), subject.ty),
        };
        self.value(format!(
            "arith.cmpi {predicate}, {}, {other} : {}",
            subject.values[side], subject.ty
        ))
    }

    fn mix_comparisons(&mut self, subject: &Subject) {
        for _ in 0..2 {
            let truth = self.comparison(subject);
            let number = self.value(format!("arith.extui {truth} : i1 to i64"));
            self.mix(&number);
        }
    }
}
