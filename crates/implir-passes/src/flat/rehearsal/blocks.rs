//! Rehearsing a region of several blocks. A branch that constants do not decide takes all its edges.

use std::ops::Range;
use std::rc::Rc;

use implir_ir::prelude::*;

use super::layout::{Extent, Layout};
use super::{Constants, History, Outcome, Rehearsal, Site, Step, TooLarge, merge};
use crate::flat::peel::{Cycle, values_of};

/// One run through a region.
struct Tour<'a> {
    ir: &'a Ir,
    layout: Rc<Layout>,
    /// By position, the arguments of each block that control has come to.
    waiting: Vec<Option<Constants>>,
    /// The iterations in progress, outermost first.
    iterations: Vec<Iteration>,
    yielded: Option<Constants>,
}

struct Iteration {
    blocks: Range<usize>,
    /// Whether an edge out of the loop may have been taken.
    may_have_left: bool,
    /// Whether constants ruled out such an edge.
    was_tested: bool,
}

impl<'a> Tour<'a> {
    fn block(&self, position: usize) -> Block<'a> {
        self.ir.block(self.layout.blocks[position])
    }

    /// Takes an edge with these arguments, or notes that it is not taken.
    fn edge(&mut self, to: Block<'_>, arguments: Option<Constants>) {
        let position = self.layout.positions[&to.id()];
        let left = self.iterations.iter_mut().rev();
        for iteration in left.take_while(|iteration| !iteration.blocks.contains(&position)) {
            iteration.may_have_left |= arguments.is_some();
            iteration.was_tested |= arguments.is_none();
        }
        if let Some(arguments) = arguments {
            merge(&mut self.waiting[position], arguments);
        }
    }
}

impl Rehearsal<'_> {
    pub(super) fn run_blocks(&mut self, region: Region<'_>) -> Step<Constants> {
        let layout = self
            .layouts
            .entry(region.id())
            .or_insert_with(|| Rc::new(Layout::new(region)))
            .clone();
        let all = 0..layout.blocks.len();
        let mut tour = Tour {
            ir: region.parent_op().ir(),
            waiting: vec![None; all.end],
            layout,
            iterations: Vec::new(),
            yielded: None,
        };
        tour.waiting[0] = Some(self.get_all(region.arguments()));
        self.run_span(&mut tour, all)?;
        Ok(tour.yielded.unwrap_or_default())
    }

    fn run_span(&mut self, tour: &mut Tour<'_>, Range { mut start, end }: Range<usize>) -> Step {
        while start < end {
            start = match tour.layout.loops[start] {
                Some(extent) => self.run_cycle(tour, start, extent).map(|()| extent.end)?,
                None => self.run_block(tour, start).map(|()| start + 1)?,
            };
        }
        Ok(())
    }

    fn run_block(&mut self, tour: &mut Tour<'_>, position: usize) -> Step {
        let Some(arguments) = tour.waiting[position].take() else {
            return Ok(());
        };
        let block = tour.block(position);
        self.set_all(block.arguments(), &arguments);
        self.run_ops(block)?;
        let branch = block
            .last()
            .and_then(|op| op.interface::<BranchOpInterface>());
        let decided = branch.and_then(|op| op.decided_successor(&self.get_all(op.operands())));
        for (edge, to) in block.successors().enumerate() {
            let passed = || {
                branch
                    .map(|op| self.get_all(op.successor_operands(edge)))
                    .unwrap_or_default()
            };
            tour.edge(to, decided.is_none_or(|taken| taken == edge).then(passed));
        }
        let goes_on = |op: Op<'_>| !op.successors().is_empty() || op.has_trait::<NeverReturns>();
        if !block.last().is_some_and(goes_on) {
            let yielded = block.yielded().map(|all| self.get_all(all));
            merge(&mut tour.yielded, yielded.unwrap_or_default());
        }
        Ok(())
    }

    fn run_cycle(&mut self, tour: &mut Tour<'_>, start: usize, extent: Extent) -> Step {
        let blocks = start..extent.end;
        if tour.waiting[blocks.clone()].iter().all(Option::is_none) {
            return Ok(());
        }
        let (header, around) = (tour.block(start), tour.iterations.len());
        let blame = TooLarge {
            site: Site::Header(header.id()),
            loc: header.last().map_or(Loc::UNKNOWN, Op::loc),
            trips: None,
        };
        let outcome = self.attempt(blame, |rehearsal| match extent.is_tangled {
            true => Ok(None),
            false => rehearsal.iterate(tour, blocks.clone()),
        })?;
        tour.iterations.truncate(around);
        if let Outcome::Ended(()) = outcome {
            return Ok(());
        }
        self.forget(tour, blocks.clone());
        for position in blocks.clone() {
            let block = tour.block(position);
            if let Outcome::Undecided = outcome {
                self.run_ops(block)?;
            }
            block
                .successors()
                .for_each(|to| tour.edge(to, Some(Constants::new())));
        }
        tour.waiting[blocks].fill(None);
        Ok(())
    }

    fn iterate(&mut self, tour: &mut Tour<'_>, blocks: Range<usize>) -> Step<Option<()>> {
        let size: u64 = blocks.clone().map(|at| self.size_of(tour.block(at))).sum();
        let (mut history, mut iterations) = (History::default(), Vec::new());
        let (mut untested, mut left_early) = (0, false);
        loop {
            self.pay(size)?;
            if self.depth == 1 {
                iterations.push(tour.waiting[blocks.start].clone().unwrap_or_default());
            }
            tour.iterations.push(Iteration {
                blocks: blocks.clone(),
                may_have_left: false,
                was_tested: false,
            });
            self.run_block(tour, blocks.start)?;
            self.run_span(tour, blocks.start + 1..blocks.end)?;
            let iteration = tour.iterations.pop().expect("it was pushed above");
            let Some(next) = &tour.waiting[blocks.start] else {
                break;
            };
            if history.repeats(0, next) || (!iteration.was_tested && self.patience == 0) {
                return Ok(None);
            } else if !iteration.was_tested {
                (self.patience, untested) = (self.patience - 1, untested + 1);
            }
            left_early |= iteration.may_have_left;
        }
        self.patience += untested;
        // The blocks after the loop may then see the values of any iteration.
        if left_early {
            self.forget(tour, blocks.clone());
        }
        if self.depth == 1 {
            let values = blocks.clone().flat_map(|at| values_of(tour.block(at)));
            let known = values.filter_map(|value| Some((value.id(), self.get(value)?)));
            self.plans.cycles.push(Cycle {
                last_values: known.collect(),
                blocks: tour.layout.blocks[blocks].to_vec(),
                cost: size * iterations.len() as u64,
                iterations,
            });
        }
        Ok(Some(()))
    }

    fn forget(&mut self, tour: &Tour<'_>, blocks: Range<usize>) {
        for value in blocks.flat_map(|position| values_of(tour.block(position))) {
            self.known.remove(&value.id());
        }
    }
}
