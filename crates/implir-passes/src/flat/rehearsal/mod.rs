//! Running a function on its constants alone, to learn how its loops go before anything is built.
//!
//! The outermost loops that constants decide get a plan. The loops inside them are run only to count
//! what they will cost; their copies get plans in a later rehearsal. Every step is paid for from the
//! budget, so a loop that never ends stops there too.

mod blocks;
mod layout;

use std::rc::Rc;

use implir_ir::prelude::*;
use implir_ir::{HashMap, HashSet, grow_stack};

use super::peel::Cycle;
use super::{Constants, fold_with, is_choice, is_loop};
use crate::unroll::{Sizes, count_at, counted_with};
use layout::Layout;

/// How to unroll the outermost loops of a function.
#[derive(Default)]
pub(super) struct Plans {
    /// Each with the ops that unrolling it creates.
    pub counted: HashMap<OpId, u64>,
    pub paths: Vec<Path>,
    pub cycles: Vec<Cycle>,
}

impl Plans {
    pub fn is_empty(&self) -> bool {
        self.counted.is_empty() && self.paths.is_empty() && self.cycles.is_empty()
    }
}

/// The regions that a loop runs, in order.
pub(super) struct Path {
    pub op: OpId,
    pub regions: Vec<u32>,
    pub cost: u64,
}

/// Names a loop.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Site {
    Op(OpId),
    Header(BlockId),
}

/// A loop that would pass the budget.
#[derive(Clone, Copy)]
pub(super) struct TooLarge {
    pub site: Site,
    pub loc: Loc,
    pub trips: Option<u64>,
}

/// The budget has run out.
struct Exhausted;

type Step<T = ()> = Result<T, Exhausted>;

/// What became of a loop.
enum Outcome<T> {
    Ended(T),
    /// Constants do not decide it. Other loops in it may yet get plans.
    Undecided,
    /// Nothing in it needs a look.
    Skipped,
}

pub(super) struct Rehearsal<'r> {
    known: HashMap<ValueId, Attr>,
    left: u64,
    /// How many loops are being run.
    depth: usize,
    /// How many more iterations may pass without a test for their loop's end being decided.
    patience: u32,
    sizes: Sizes,
    holds_loops: HashMap<OpId, bool>,
    layouts: HashMap<RegionId, Rc<Layout>>,
    plans: Plans,
    refused_before: &'r HashSet<Site>,
    refused: Vec<TooLarge>,
}

/// A test such as `i < 8 && !found` is decided only in the last iteration.
const PATIENCE: u32 = 1024;

impl<'r> Rehearsal<'r> {
    /// The loops in `refused_before` are left alone.
    pub fn new(budget: u64, refused_before: &'r HashSet<Site>) -> Self {
        Rehearsal {
            known: HashMap::new(),
            left: budget,
            depth: 0,
            patience: PATIENCE,
            sizes: Sizes::default(),
            holds_loops: HashMap::new(),
            layouts: HashMap::new(),
            plans: Plans::default(),
            refused_before,
            refused: Vec::new(),
        }
    }

    /// Plans for the loops that the budget covers, together with those of earlier functions.
    pub fn plan(&mut self, function: Op<'_>) -> Plans {
        if self.holds_loops(function) {
            let outside_loops = self.run_blindly(function);
            debug_assert!(outside_loops.is_ok(), "only loops spend the budget");
        }
        std::mem::take(&mut self.plans)
    }

    pub fn into_refusals(self) -> Vec<TooLarge> {
        self.refused
    }

    fn holds_loops(&mut self, op: Op<'_>) -> bool {
        *self.holds_loops.entry(op.id()).or_insert_with(|| {
            let branches = |op: Op<'_>| op.regions().iter().any(|region| region.len() > 1);
            let mut holders = op.walk().filter(|op| op.has_regions());
            holders.any(|inner| branches(inner) || (inner != op && is_loop(inner)))
        })
    }

    fn get(&self, value: Value<'_>) -> Option<Attr> {
        value
            .constant()
            .or_else(|| self.known.get(&value.id()).copied())
    }

    fn get_all(&self, values: Values<'_>) -> Constants {
        values.iter().map(|value| self.get(value)).collect()
    }

    /// Values for which `constants` is too short become unknown.
    fn set_all(&mut self, values: Values<'_>, constants: &[Option<Attr>]) {
        for (index, value) in values.ids().enumerate() {
            match constants.get(index).copied().flatten() {
                Some(constant) => self.known.insert(value, constant),
                None => self.known.remove(&value),
            };
        }
    }

    fn pay(&mut self, ops: u64) -> Step {
        self.left = self.left.checked_sub(ops).ok_or(Exhausted)?;
        Ok(())
    }

    fn run_ops(&mut self, block: Block<'_>) -> Step {
        for op in block.ops() {
            let results = if op.has_regions() {
                grow_stack(|| self.run_regions(op))?
            } else if op.results().is_empty() || op.has_trait::<ConstantLike>() {
                continue;
            } else {
                self.fold(op)
            };
            self.set_all(op.results(), &results);
        }
        Ok(())
    }

    fn fold(&self, op: Op<'_>) -> Constants {
        let folded = fold_with(op, |operand| self.get(operand));
        let read = |result: &FoldResult| match *result {
            FoldResult::Constant(constant) => Some(constant),
            // What it has now is from the iteration before.
            FoldResult::Value(same) if op.ir().value(same).defining_op() == Some(op) => None,
            FoldResult::Value(same) => self.get(op.ir().value(same)),
        };
        folded
            .as_deref()
            .unwrap_or_default()
            .iter()
            .map(read)
            .collect()
    }

    /// Runs a region whose arguments are set, and returns what it yields.
    fn run_region(&mut self, region: Region<'_>) -> Step<Constants> {
        // A graph may use a value ahead of its definition, and would get that of an earlier iteration.
        let is_safe = |_: &Block<'_>| self.depth == 0 || !region.is_graph();
        match region.entry().filter(is_safe) {
            None => Ok(Constants::new()),
            Some(_) if region.len() > 1 => self.run_blocks(region),
            Some(block) => {
                self.run_ops(block)?;
                Ok(block
                    .yielded()
                    .map(|all| self.get_all(all))
                    .unwrap_or_default())
            }
        }
    }

    /// Runs each region once, knowing nothing of its arguments.
    fn run_blindly(&mut self, op: Op<'_>) -> Step {
        for region in op.regions().iter() {
            self.set_all(region.arguments(), &[]);
            self.run_region(region)?;
        }
        Ok(())
    }

    fn run_regions(&mut self, op: Op<'_>) -> Step<Constants> {
        let flow = op.interface::<RegionBranchOpInterface>();
        let outcome = if op.owns_body() || op.has_trait::<CallableOpInterface>() {
            Outcome::Skipped
        } else if let Some(counted) = counted_with(op, &self.get_all(op.operands())) {
            let trips = self.trip_count(counted);
            self.attempt(TooLarge::at(op, trips), |rehearsal| match trips {
                Some(trips) => rehearsal.run_counted(op, &counted, trips).map(Some),
                None => Ok(None),
            })?
        } else if let Some(flow) = flow.filter(|flow| is_choice(*flow)) {
            Outcome::Ended(self.run_choice(flow)?)
        } else if let Some(flow) = flow.filter(|_| is_loop(op)) {
            self.attempt(TooLarge::at(op, None), |rehearsal| rehearsal.run_path(flow))?
        } else {
            Outcome::Undecided
        };
        match outcome {
            Outcome::Ended(results) => return Ok(results),
            Outcome::Undecided => self.run_blindly(op)?,
            Outcome::Skipped => {}
        }
        Ok(Constants::new())
    }

    /// Runs a loop. The outermost takes the blame if the budget runs out, and costs nothing unless it ends.
    fn attempt<T>(
        &mut self,
        blame: TooLarge,
        run: impl FnOnce(&mut Self) -> Step<Option<T>>,
    ) -> Step<Outcome<T>> {
        let (is_outermost, left) = (self.depth == 0, self.left);
        if is_outermost && self.refused_before.contains(&blame.site) {
            return Ok(Outcome::Skipped);
        } else if is_outermost {
            self.patience = PATIENCE;
        }
        self.depth += 1;
        let ended = run(self);
        self.depth -= 1;
        let outcome = match ended {
            Ok(Some(results)) => return Ok(Outcome::Ended(results)),
            _ if !is_outermost => return ended.map(|_| Outcome::Skipped),
            Ok(None) => Outcome::Undecided,
            Err(Exhausted) => {
                self.refused.push(blame);
                Outcome::Skipped
            }
        };
        self.left = left;
        Ok(outcome)
    }

    fn trip_count(&self, mut counted: CountedLoop<'_>) -> Option<u64> {
        // Without a count of its own, a loop has its width from the types of its bounds.
        counted.induction = counted.induction.or(match counted.upper {
            LoopBound::Value(value) => Some(value),
            LoopBound::Constant(_) => None,
        });
        for bound in [&mut counted.lower, &mut counted.upper, &mut counted.step] {
            *bound = self.number(*bound).map_or(*bound, LoopBound::Constant);
        }
        counted.trip_count()
    }

    fn number(&self, bound: LoopBound<'_>) -> Option<i64> {
        match bound {
            LoopBound::Constant(number) => Some(number),
            LoopBound::Value(value) => self.get(value)?.as_i64(),
        }
    }

    fn run_counted(
        &mut self,
        op: Op<'_>,
        counted: &CountedLoop<'_>,
        trips: u64,
    ) -> Step<Constants> {
        let before = self.left;
        if !self.sizes.spend(op, trips, &mut self.left) {
            return Err(Exhausted);
        }
        let (cost, mut carried) = (before - self.left, self.get_all(counted.initial));
        // Other loops may end by its results.
        if self.holds_loops(op) || !op.is_unused() {
            let range = self.number(counted.lower).zip(self.number(counted.step));
            for trip in 0..trips {
                self.set_all(counted.carried, &carried);
                if let Some((induction, (lower, step))) = counted.induction.zip(range) {
                    let count = count_at(induction.ty(), lower, step, trip);
                    self.known.insert(induction.id(), count);
                }
                carried = self.run_region(counted.body.region())?;
            }
        } else {
            carried.clear();
        }
        if self.depth == 1 {
            self.plans.counted.insert(op.id(), cost);
        }
        Ok(carried)
    }

    fn run_choice(&mut self, op: RegionBranchOpInterfaceRef<'_>) -> Step<Constants> {
        let decided = op.decided_target(None, &self.get_all(op.operands()));
        let (entering, mut results) = (self.get_all(op.entry_operands()), None);
        for target in decided.map_or_else(|| op.targets(None), |only| [only].into_iter().collect())
        {
            let yielded = match target.region {
                Some(region) => {
                    self.set_all(region.arguments(), &[]);
                    self.set_all(target.inputs, &entering);
                    self.run_region(region)?
                }
                None => entering.clone(),
            };
            merge(&mut results, yielded);
        }
        Ok(results.unwrap_or_default())
    }

    /// Follows a loop from region to region for as long as constants decide which is next.
    fn run_path(&mut self, op: RegionBranchOpInterfaceRef<'_>) -> Step<Option<Constants>> {
        let (mut regions, mut cost, mut history) = (Vec::new(), 0, History::default());
        let (mut from, mut operands, mut passed) = (None, op.operands(), op.entry_operands());
        loop {
            let only = || match op.targets(from)[..] {
                [only] => Some(only),
                _ => None,
            };
            let target = op
                .decided_target(from, &self.get_all(operands))
                .or_else(only);
            let Some(target) = target.filter(|target| target.inputs.len() == passed.len()) else {
                return Ok(None);
            };
            let constants = self.get_all(passed);
            let Some(region) = target.region else {
                let ends_whole = passed.len() == op.results().len();
                if ends_whole && self.depth == 1 {
                    let op = op.id();
                    self.plans.paths.push(Path { op, regions, cost });
                }
                return Ok(ends_whole.then_some(constants));
            };
            let takes_all = |block: &Block<'_>| block.arguments().len() == passed.len();
            let block = region
                .entry()
                .filter(|_| region.len() == 1 && !region.is_graph())
                .filter(takes_all);
            let Some((block, yielded)) = block.and_then(|block| Some((block, block.yielded()?)))
            else {
                return Ok(None);
            };
            if history.repeats(region.number(), &constants) {
                return Ok(None);
            }
            let size = self.size_of(block).max(1);
            self.pay(size)?;
            cost += size;
            regions.push(region.number() as u32);
            self.set_all(block.arguments(), &constants);
            self.run_ops(block)?;
            operands = block.terminator().map_or(yielded, Op::operands);
            (from, passed) = (Some(region), yielded);
        }
    }

    fn size_of(&mut self, block: Block<'_>) -> u64 {
        block.ops().map(|op| 1 + self.sizes.now(op)).sum()
    }
}

impl TooLarge {
    fn at(op: Op<'_>, trips: Option<u64>) -> Self {
        TooLarge {
            site: Site::Op(op.id()),
            loc: op.loc(),
            trips,
        }
    }
}

/// Keeps what is the same on two ways to one place.
fn merge(known: &mut Option<Constants>, other: Constants) {
    let Some(known) = known else {
        return *known = Some(other);
    };
    for (index, constant) in known.iter_mut().enumerate() {
        *constant = constant.filter(|_| other.get(index) == Some(constant));
    }
}

/// Notices that a loop has come back to an earlier state, by Brent's method.
#[derive(Default)]
struct History {
    saved: Option<(usize, Constants)>,
    steps: u64,
}

impl History {
    fn repeats(&mut self, place: usize, state: &Constants) -> bool {
        let repeats = self
            .saved
            .as_ref()
            .is_some_and(|(at, saved)| (*at, saved) == (place, state));
        self.steps += 1;
        if self.steps.is_power_of_two() {
            self.saved = Some((place, state.clone()));
        }
        repeats
    }
}
