//! Loop-invariant code motion. Each op moves once, straight to the outermost place that it can.

use implir_ir::prelude::*;
use implir_ir::{Cfg, IdMap, grow_stack};
use smallvec::SmallVec;

use crate::behaviour::{Behaviours, May, needs_of_code_motion};
use crate::{Need, Pass, PassContext, Scope};

/// Moves pure ops that are not convergent out of the loops whose values they do not use.
#[derive(Clone, Copy, Default, Debug)]
pub struct LoopInvariantCodeMotion;

impl Pass for LoopInvariantCodeMotion {
    fn name(&self) -> &'static str {
        "loop-invariant-code-motion"
    }

    fn summary(&self) -> &'static str {
        "Move pure ops out of the loops that do not affect them"
    }

    fn scope(&self) -> Scope {
        Scope::Local
    }

    fn needs(&self, context: &Context) -> Vec<Need> {
        needs_of_code_motion(context)
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        let behaviours = Behaviours::for_code_motion(cx);
        let hoister = cx.scratch::<Hoister>();
        hoister.behaviours = behaviours;
        hoister.depths.clear();
        hoister.regions(ir, op);
        Ok(())
    }
}

/// A set of nesting depths.
#[derive(Default)]
struct Depths(SmallVec<[u64; 1]>);

impl Depths {
    #[inline]
    fn insert(&mut self, depth: usize) {
        if self.0.len() <= depth / 64 {
            self.0.resize(depth / 64 + 1, 0);
        }
        self.0[depth / 64] |= 1 << (depth % 64);
    }

    fn extend(&mut self, other: &Depths) {
        self.0.resize(self.0.len().max(other.0.len()), 0);
        self.0
            .iter_mut()
            .zip(&other.0)
            .for_each(|(ours, theirs)| *ours |= theirs);
    }

    fn remove(&mut self, depth: usize) {
        if let Some(word) = self.0.get_mut(depth / 64) {
            *word &= !(1 << (depth % 64));
        }
    }

    fn deepest(&self) -> usize {
        let word = self.0.iter().rposition(|word| *word != 0);
        word.map_or(0, |word| word * 64 + self.0[word].ilog2() as usize)
    }
}

/// A region that the walk is inside of.
struct Level {
    owner: OpId,
    /// The least depth that can be reached from here by leaving only loops.
    floor: usize,
    /// The depths of the values that its ops use.
    used: Depths,
}

#[derive(Default)]
struct Hoister {
    levels: Vec<Level>,
    depths: IdMap<RegionId, usize>,
    behaviours: Behaviours,
}

impl Hoister {
    /// Works through the regions of `op`, and returns the depths of the outer values that they use.
    fn regions(&mut self, ir: &mut Ir, op: OpId) -> Depths {
        let (view, depth) = (ir.op(op), self.levels.len());
        let can_leave = view.has_trait::<LoopLikeOpInterface>()
            && !view.has_trait::<IsolatedFromAbove>()
            && !view.has_trait::<AffineScope>();
        let floor = self
            .levels
            .last()
            .filter(|_| can_leave)
            .map_or(depth, |outer| outer.floor);
        self.levels.push(Level {
            owner: op,
            floor,
            used: Depths::default(),
        });
        for index in 0..view.regions().len() {
            let region = ir.op(op).region(index);
            self.depths[region.id()] = depth;
            // What unreachable code uses need not dominate it, so it has to stay unreachable.
            let cfg = (floor < depth && region.len() > 1).then(|| Cfg::new(region));
            let mut next = region.entry().map(Block::id);
            while let Some(block) = next {
                next = ir.block(block).next().map(Block::id);
                let is_reachable = cfg.as_ref().is_none_or(|cfg| cfg.is_reachable(block));
                self.levels[depth].floor = if is_reachable { floor } else { depth };
                self.block(ir, block);
            }
        }
        let mut used = self.levels.pop().expect("the level was pushed above").used;
        used.remove(depth);
        used
    }

    fn block(&mut self, ir: &mut Ir, block: BlockId) {
        let depth = self.levels.len() - 1;
        let floor = self.levels[depth].floor;
        let mut next = ir.block(block).first().map(Op::id);
        while let Some(op) = next {
            let view = ir.op(op);
            next = view.next().map(Op::id);
            let mut used = Depths::default();
            if view.has_regions() && !view.owns_body() {
                used = grow_stack(|| self.regions(ir, op));
            }
            if depth == 0 {
                continue;
            }
            let view = ir.op(op);
            for operand in view.operands().iter() {
                used.insert(self.depths[operand.parent_region().id()].min(depth));
            }
            let mut target = used.deepest().max(floor);
            if target < depth && self.may_hoist(view) {
                ir.move_op(op, Position::Before(self.levels[target + 1].owner));
            } else {
                target = depth;
            }
            self.levels[target].used.extend(&used);
        }
    }

    fn may_hoist(&mut self, op: Op<'_>) -> bool {
        !op.has_trait::<Terminator>()
            && !op.has_trait::<HasParent>()
            && !op.has_trait::<Symbol>()
            && !self.behaviours.of(op).any(May::ANYTHING)
    }
}
