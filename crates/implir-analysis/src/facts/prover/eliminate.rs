//! Fourier-Motzkin elimination, with each inequality tightened to the integers.

use std::cmp::Reverse;

use super::formula::{Sum, Variable};
use implir_ir::linear::{Interval, gcd};

/// The case splits that something follows from, a bit for each.
pub(super) type Cases = u64;

/// `sum >= 0`.
#[derive(Clone)]
pub(super) struct Row {
    pub sum: Sum,
    pub cases: Cases,
}

/// Why a search for a solution ended.
pub(super) enum Halt {
    /// There is none in these cases.
    Refuted(Cases),
    /// There is one, or the effort is spent.
    Open,
}

/// The steps that a search may still take.
pub(super) struct Fuel(pub usize);

impl Fuel {
    pub fn burn(&mut self, steps: usize) -> Result<(), Halt> {
        self.0 = self.0.saturating_sub(steps);
        if self.0 == 0 { Err(Halt::Open) } else { Ok(()) }
    }
}

#[derive(Clone, Copy)]
struct Column {
    variable: Variable,
    range: Interval,
    low_cases: Cases,
    high_cases: Cases,
    /// Of the rows that bound it from below and from above: how many, and whether any scales it.
    counts: [usize; 2],
    scaled: [bool; 2],
}

/// A system of inequalities. It is kept between uses for its memory.
#[derive(Default)]
pub(super) struct System {
    columns: Vec<Column>,
    /// The rows with several variables. Those with one are the columns' ranges.
    rows: Vec<Row>,
    /// The rows that were taken out, each with the variable that it was taken out for.
    removed: Vec<(Variable, Row)>,
}

impl System {
    /// Refutes `rows`, or moves `values` as little as it can toward a solution. They may miss one,
    /// since elimination is exact only for rational numbers.
    pub fn solve(
        &mut self,
        rows: impl Iterator<Item = Row>,
        range: impl Fn(Variable) -> Interval,
        values: &mut [i128],
        fuel: &mut Fuel,
    ) -> Result<(), Halt> {
        self.columns.clear();
        self.rows.clear();
        self.removed.clear();
        for row in rows {
            for &(variable, _) in row.sum.terms() {
                if let Err(at) = self.position(variable) {
                    let (range, counts, scaled) = (range(variable), [0; 2], [false; 2]);
                    self.columns.insert(
                        at,
                        Column {
                            variable,
                            range,
                            low_cases: 0,
                            high_cases: 0,
                            counts,
                            scaled,
                        },
                    );
                }
            }
            self.add(row, fuel)?;
        }
        while let Some(column) = self.cheapest() {
            fuel.burn(self.rows.len())?;
            self.eliminate(column, fuel)?;
        }
        self.substitute_back(values);
        Ok(())
    }

    fn position(&self, variable: Variable) -> Result<usize, usize> {
        self.columns
            .binary_search_by_key(&variable, |column| column.variable)
    }

    fn index(&self, variable: Variable) -> usize {
        self.position(variable)
            .expect("each variable of a row has a column")
    }

    fn add(&mut self, Row { sum, cases }: Row, fuel: &mut Fuel) -> Result<(), Halt> {
        fuel.burn(1 + self.rows.len() / 16)?;
        let sum = sum.tightened();
        // Dropping a row that overflows can only lose a proof.
        let Some(range) = sum.interval(|variable| self.columns[self.index(variable)].range) else {
            return Ok(());
        };
        if range.low >= 0 {
            return Ok(());
        } else if range.high < 0 {
            return Err(Halt::Refuted(cases | self.cases_of_maximum(sum.terms())));
        }
        self.narrow(&sum, range.high, cases);
        if sum.terms().len() > 1 {
            match self
                .rows
                .iter_mut()
                .find(|row| row.sum.terms() == sum.terms())
            {
                Some(row) if sum.constant < row.sum.constant => *row = Row { sum, cases },
                Some(_) => {}
                None => self.rows.push(Row { sum, cases }),
            }
        }
        Ok(())
    }

    /// What the greatest values of these terms follow from.
    fn cases_of_maximum<'t>(&self, terms: impl IntoIterator<Item = &'t (Variable, i128)>) -> Cases {
        terms.into_iter().fold(0, |all, &(variable, coefficient)| {
            let column = &self.columns[self.index(variable)];
            all | if coefficient > 0 {
                column.high_cases
            } else {
                column.low_cases
            }
        })
    }

    /// Narrows ranges by a row whose greatest value is `slack`: no term can fall further than that
    /// below its own greatest value. This is what pins most carries.
    fn narrow(&mut self, sum: &Sum, slack: i128, cases: Cases) {
        for &(variable, coefficient) in sum.terms() {
            let (at, room) = (self.index(variable), (slack / coefficient).abs());
            let range = self.columns[at].range;
            if room >= range.high.saturating_sub(range.low) {
                continue;
            }
            let cases =
                cases | self.cases_of_maximum(sum.terms().iter().filter(|term| term.0 != variable));
            let column = &mut self.columns[at];
            if coefficient > 0 {
                (column.range.low, column.low_cases) = (range.high - room, cases);
            } else {
                (column.range.high, column.high_cases) = (range.low + room, cases);
            }
        }
    }

    /// The variable to eliminate next: one that loses no integer reasoning, then one that makes few
    /// rows, then the newest. Carries are scaled, so they come last, when tightening bites.
    fn cheapest(&mut self) -> Option<Column> {
        self.columns
            .iter_mut()
            .for_each(|column| (column.counts, column.scaled) = Default::default());
        for &(variable, coefficient) in self.rows.iter().flat_map(|row| row.sum.terms()) {
            let (at, side) = (self.index(variable), usize::from(coefficient < 0));
            self.columns[at].counts[side] += 1;
            self.columns[at].scaled[side] |= coefficient.unsigned_abs() > 1;
        }
        let live = self.columns.iter().filter(|column| column.counts != [0, 0]);
        live.copied().min_by_key(|column| {
            let size = column.range.high.abs_diff(column.range.low);
            let loss = (column.scaled == [true, true]).then_some(Reverse(size));
            let is_narrow = column.scaled != [false, false];
            (
                size > 0,
                loss,
                is_narrow,
                column.counts[0] * column.counts[1],
                Reverse(column.variable),
            )
        })
    }

    fn eliminate(&mut self, column: Column, fuel: &mut Fuel) -> Result<(), Halt> {
        let Column {
            variable, range, ..
        } = column;
        let start = self.removed.len();
        let mentioning = self
            .rows
            .extract_if(.., |row| row.sum.coefficient(variable) != 0);
        self.removed.extend(mentioning.map(|row| (variable, row)));
        let own = self.removed.len();
        let bounds = [
            (1, -range.low, column.low_cases),
            (-1, range.high, column.high_cases),
        ];
        self.removed
            .extend(bounds.into_iter().filter_map(|(sign, constant, cases)| {
                Some((
                    variable,
                    Row {
                        sum: Sum::sum([(variable, sign)], constant)?,
                        cases,
                    },
                ))
            }));
        for first in start..own {
            // A variable that has one value is just replaced by it.
            let partners = if range.low == range.high {
                own
            } else {
                first + 1
            };
            for second in partners..self.removed.len() {
                if let Some(row) = cancel(variable, &self.removed[first].1, &self.removed[second].1)
                {
                    self.add(row, fuel)?;
                }
            }
        }
        Ok(())
    }

    fn substitute_back(&self, values: &mut [i128]) {
        for column in &self.columns {
            values[column.variable.0] = column.range.nearest(values[column.variable.0]);
        }
        for group in self.removed.chunk_by(|a, b| a.0 == b.0).rev() {
            let variable = group[0].0;
            let wanted = std::mem::take(&mut values[variable.0]);
            let mut allowed = Interval::ALL;
            for (_, row) in group {
                let Some(rest) = row.sum.evaluate(|other| values[other.0]) else {
                    continue;
                };
                match row.sum.coefficient(variable) {
                    scale @ 1.. => {
                        allowed.low = allowed.low.max(rest.div_euclid(scale).saturating_neg())
                    }
                    scale => allowed.high = allowed.high.min(rest.div_euclid(-scale)),
                }
            }
            values[variable.0] = self.columns[self.index(variable)]
                .range
                .nearest(allowed.nearest(wanted));
        }
    }
}

/// What two rows imply without `variable`, if they bound it from opposite sides.
fn cancel(variable: Variable, a: &Row, b: &Row) -> Option<Row> {
    let (in_a, in_b) = (a.sum.coefficient(variable), b.sum.coefficient(variable));
    if (in_a > 0) == (in_b > 0) {
        return None;
    }
    let common = gcd(in_a, in_b);
    let sum = a.sum.combine(
        (in_b / common).checked_abs()?,
        &b.sum,
        (in_a / common).checked_abs()?,
    )?;
    Some(Row {
        sum,
        cases: a.cases | b.cases,
    })
}
