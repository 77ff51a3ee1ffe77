//! The worklist that drives folding and patterns.

use implir_ir::IdMap;
use implir_ir::prelude::*;
use smallvec::SmallVec;

use super::constants::ConstantPool;
use super::dead_arguments::simplify_arguments;
use super::dead_blocks::{erase_orphans, erase_unreachable};
use super::fold::fold;
use super::merge_blocks::merge_identical_blocks;
use super::order::list_ops;
use super::patterns::{Pattern, Patterns};
use crate::OptionValue;
use crate::behaviour::{Behaviours, local_ops, local_regions};

/// Patterns that undo each other are stopped after this many rewrites, and as many more per op.
const BASE_REWRITES: usize = 4096;
const REWRITES_PER_OP: usize = 64;

/// How much the driver does to the blocks of a region.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub enum RegionSimplify {
    /// Nothing.
    Disabled,
    /// It erases unreachable blocks and needless block arguments.
    Normal,
    /// It also merges identical blocks.
    Aggressive,
}

impl OptionValue for RegionSimplify {
    fn expected() -> String {
        "disabled, normal or aggressive".into()
    }

    fn parse(text: &str) -> Option<Self> {
        match text {
            "disabled" => Some(RegionSimplify::Disabled),
            "normal" => Some(RegionSimplify::Normal),
            "aggressive" => Some(RegionSimplify::Aggressive),
            _ => None,
        }
    }
}

/// The settings of a [`Greedy`] driver.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct GreedyConfig {
    /// The most rounds over all ops. By default 10.
    pub max_iterations: usize,
    /// The most rewrites in a round. Whatever this is, the total is linear in the number of ops.
    pub max_rewrites: usize,
    /// Whether ops are first visited in the order of the text, as by default, or in reverse.
    pub top_down: bool,
    /// What is done to blocks. By default [`RegionSimplify::Normal`].
    pub regions: RegionSimplify,
}

impl Default for GreedyConfig {
    fn default() -> Self {
        GreedyConfig {
            max_iterations: 10,
            max_rewrites: usize::MAX,
            top_down: true,
            regions: RegionSimplify::Normal,
        }
    }
}

/// Erases dead ops, folds, pools constants and applies [`Patterns`] until nothing changes. It always
/// ends. One driver can serve many functions, which spares allocations.
#[derive(Default)]
pub struct Greedy {
    /// Its settings.
    pub config: GreedyConfig,
    /// The next op is the last.
    worklist: Vec<OpId>,
    queued: IdMap<OpId, bool>,
    /// The ops that wait for their patterns of benefit 0.
    deferred: Vec<OpId>,
    constants: ConstantPool,
    behaviours: Behaviours,
    rewrites_left: usize,
    converged: bool,
}

/// A rewrite of ops with regions that keeps a budget of its own, and so need not spend the driver's.
pub(crate) type Expand<'a> = &'a mut dyn FnMut(&mut Ir, OpId) -> bool;

impl Greedy {
    /// Rewrites the ops in `op`, but for those inside other ops that
    /// [own their body](Op::owns_body). Says whether anything changed.
    pub fn run(&mut self, ir: &mut Ir, op: OpId, patterns: &Patterns) -> bool {
        self.run_expanding(ir, op, patterns, &mut |_, _| false)
    }

    /// As [`run`](Self::run), but also in all functions in `op`, side by side.
    pub fn run_everywhere(&mut self, ir: &mut Ir, op: OpId, patterns: &Patterns) -> bool {
        let functions: Vec<OpId> = local_ops(ir.op(op))
            .filter(|op| op.owns_body())
            .map(Op::id)
            .collect();
        let start = || Greedy {
            config: self.config,
            ..Greedy::default()
        };
        let work = |greedy: &mut Greedy, ir: &mut Ir, function| {
            (greedy.run(ir, function, patterns), greedy.converged)
        };
        let outcomes = ir.for_each_isolated(&functions, start, work);
        let changed = self.run(ir, op, patterns);
        self.converged &= outcomes.iter().all(|(_, converged)| *converged);
        changed || outcomes.iter().any(|(changed, _)| *changed)
    }

    /// Whether the last run ended because nothing more applied, and not at a limit.
    pub fn converged(&self) -> bool {
        self.converged
    }

    pub(crate) fn run_expanding(
        &mut self,
        ir: &mut Ir,
        root: OpId,
        patterns: &Patterns,
        expand: Expand<'_>,
    ) -> bool {
        let mut changed = false;
        self.converged = false;
        for round in 0..self.config.max_iterations {
            let simplified = self.list_simplified(ir, root);
            changed |= self.begin_round(ir, root);
            if round == 0 {
                self.rewrites_left = BASE_REWRITES + REWRITES_PER_OP * self.worklist.len();
            }
            ir.track_changes(true);
            let rewrote = self.drain(ir, patterns, expand);
            ir.track_changes(false);
            changed |= simplified || rewrote;
            self.converged = !simplified && !rewrote && self.worklist.is_empty();
            if self.converged || self.rewrites_left == 0 {
                break;
            }
        }
        if !self.converged {
            changed |= self.simplify_regions(ir, root);
        }
        changed
    }

    /// Lists the ops, and first simplifies the regions if need be. Says whether that changed them.
    fn list_simplified(&mut self, ir: &mut Ir, root: OpId) -> bool {
        self.worklist.clear();
        let simplified =
            list_ops(ir.op(root), &mut self.worklist) && self.simplify_regions(ir, root);
        if simplified {
            self.worklist.clear();
            list_ops(ir.op(root), &mut self.worklist);
        }
        simplified
    }

    /// Queues the listed ops, and pools the constants among them. Says whether any moved.
    fn begin_round(&mut self, ir: &mut Ir, root: OpId) -> bool {
        let mut changed = false;
        self.queued.clear();
        self.deferred.clear();
        self.behaviours.forget();
        self.constants.reset(ir.op(root));
        for &op in &self.worklist {
            self.queued[op] = true;
            changed |= ir.op(op).has_trait::<ConstantLike>() && self.constants.add(ir, op);
        }
        if self.config.top_down {
            self.worklist.reverse();
        }
        changed
    }

    fn simplify_regions(&self, ir: &mut Ir, root: OpId) -> bool {
        if self.config.regions == RegionSimplify::Disabled {
            return false;
        }
        let regions = local_regions(ir.op(root)).filter(|region| region.len() > 1);
        let regions: Vec<RegionId> = regions.map(Region::id).collect();
        let mut changed = false;
        // Inner regions go first, since erasing a block takes those in it along.
        for &region in regions.iter().rev() {
            changed |= erase_unreachable(ir, region);
            if self.config.regions == RegionSimplify::Aggressive
                && merge_identical_blocks(ir, region)
            {
                changed |= erase_unreachable(ir, region);
            }
        }
        (!regions.is_empty() && simplify_arguments(ir, root)) || changed
    }

    fn drain(&mut self, ir: &mut Ir, patterns: &Patterns, expand: Expand<'_>) -> bool {
        let mut rewrites = 0;
        while self.rewrites_left > 0 && rewrites < self.config.max_rewrites {
            let changed = if let Some(op) = self.worklist.pop() {
                self.queued[op] = false;
                ir.contains(op) && self.visit(ir, op, patterns, expand)
            } else if let Some(op) = self.deferred.pop() {
                // Its regions may have changed since, so that a better pattern now applies.
                ir.contains(op) && self.apply(ir, op, patterns.rooted_on(ir.op(op)).iter())
            } else {
                break;
            };
            if changed {
                rewrites += 1;
                self.rewrites_left -= 1;
                self.queue_changes(ir);
            }
        }
        rewrites > 0
    }

    #[inline]
    fn visit(&mut self, ir: &mut Ir, op: OpId, patterns: &Patterns, expand: Expand<'_>) -> bool {
        let view = ir.op(op);
        if self.behaviours.is_dead(view) {
            ir.erase_op(op);
            return true;
        }
        let (own, has_regions) = (patterns.rooted_on(view), view.has_regions());
        let simplified = match view.has_trait::<ConstantLike>() {
            true => self.constants.add(ir, op),
            false => fold(ir, op, &mut self.constants),
        };
        if simplified
            || (!own.is_empty()
                && self.apply(ir, op, own.iter().take_while(|pattern| pattern.benefit > 0)))
        {
            return true;
        }
        if has_regions && expand(ir, op) {
            let queued = self.worklist.len();
            self.queue_changes(ir);
            self.rewrites_left += REWRITES_PER_OP * (self.worklist.len() - queued);
            return true;
        }
        if own.last().is_some_and(|pattern| pattern.benefit == 0) {
            self.deferred.push(op);
        }
        false
    }

    fn apply<'p>(
        &self,
        ir: &mut Ir,
        op: OpId,
        mut patterns: impl Iterator<Item = &'p Pattern>,
    ) -> bool {
        let is_circular = |operand: Value<'_>| operand.defining_op().is_some_and(uses_itself);
        if ir.op(op).operands().iter().any(is_circular) {
            return false;
        }
        let mut successors = SmallVec::<[BlockId; 2]>::new();
        ir.op(op)
            .successors()
            .ids()
            .for_each(|block| successors.push(block));
        let (at, loc) = (Position::Before(op), ir.op(op).loc());
        let applied = patterns.any(|pattern| (pattern.rewrite)(&mut Builder::new(ir, at, loc), op));
        if applied && !successors.is_empty() && self.config.regions != RegionSimplify::Disabled {
            erase_orphans(ir, &successors);
        }
        applied
    }

    /// Queues the touched ops to come next, in the order that they were touched.
    fn queue_changes(&mut self, ir: &mut Ir) {
        let start = self.worklist.len();
        let changes = ir
            .drain_changes()
            .filter(|op| !std::mem::replace(&mut self.queued[*op], true));
        self.worklist.extend(changes);
        self.worklist[start..].reverse();
        for &op in &self.worklist[start..] {
            if ir.contains(op) {
                self.constants.keep_in_front(ir, op);
            }
        }
    }
}

/// Only an op in a graph or in unreachable code can. A pattern that looks through it would never end.
#[inline]
fn uses_itself(op: Op<'_>) -> bool {
    let is_own = |operand| op.results().ids().any(|result| result == operand);
    op.operands().ids().any(is_own)
}
