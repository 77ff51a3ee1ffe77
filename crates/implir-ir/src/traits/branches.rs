//! How control and values flow between blocks, and into and out of regions.

use smallvec::SmallVec;

use crate::traits::{AffineScope, Terminator};
use crate::{
    Attr, Block, BlockId, Diagnostic, Ir, Op, OpId, Position, Region, Result, ValueId, ValueList,
    Values, op_trait,
};

/// A place where control may go within an op that has regions.
#[derive(Clone, Copy, Debug)]
pub struct RegionTarget<'a> {
    /// The region that is entered, or `None` for leaving the op.
    pub region: Option<Region<'a>>,
    /// The arguments or results that receive the forwarded values.
    pub inputs: Values<'a>,
}

impl<'a> RegionTarget<'a> {
    /// Entering `region`, with a value for each of its arguments.
    pub fn enter(region: Region<'a>) -> Self {
        RegionTarget {
            region: Some(region),
            inputs: region.arguments(),
        }
    }

    /// Leaving `op`, with a value for each of its results.
    pub fn leave(op: impl Into<Op<'a>>) -> Self {
        RegionTarget {
            region: None,
            inputs: op.into().results(),
        }
    }
}

/// The places where control may go next.
pub type RegionTargets<'a> = SmallVec<[RegionTarget<'a>; 2]>;

op_trait! {
    /// The op leaves its region, and hands all its operands to the op around it.
    pub trait ReturnLike core(64) requires Terminator shape { results 0 };

    /// Control never goes on from the op, so it ends a block in any function alike.
    pub trait NeverReturns core(69) requires Terminator excludes ReturnLike;

    /// The op goes on at one of its successors, and passes operands to that block's arguments.
    pub interface BranchOpInterface core(65) requires Terminator verify passes_arguments {
        /// The operands that the successor at `index` receives.
        fn successor_operands(self, index: usize) -> Values<'a>;

        /// Replaces those operands.
        fn set_successor_operands(ir: &mut Ir, op: OpId, index: usize, values: &[ValueId]);

        /// The operands of every edge. An op with many edges may know a faster way than one by one.
        fn all_successor_operands(self) -> SmallVec<[Values<'a>; 2]> {
            (0..self.successors().len()).map(|index| self.successor_operands(index)).collect()
        }

        /// Replaces the operands of every edge.
        fn set_all_successor_operands(ir: &mut Ir, op: OpId, values: &[ValueList]) {
            for (index, values) in values.iter().enumerate() {
                Self::set_successor_operands(ir, op, index, values);
            }
        }

        /// The successor that is taken, if the constant operands decide it.
        fn decided_successor(self, constants: &[Option<Attr>]) -> Option<usize> {
            let _ = constants;
            (self.successors().len() == 1).then_some(0)
        }
    }

    /// The op runs its regions in an order that it can describe.
    pub interface RegionBranchOpInterface core(66) verify_regions edges_agree {
        /// Where control may go when the op starts (`None`) or when the region `from` ends.
        fn targets(self, from: Option<Region<'a>>) -> RegionTargets<'a>;

        /// The one of those places that is taken, if constants decide it. They stand for the op's
        /// operands when it starts, and otherwise for those of the terminator that ends `from`.
        fn decided_target(self, from: Option<Region<'a>>, constants: &[Option<Attr>]) -> Option<RegionTarget<'a>> {
            let _ = (from, constants);
            None
        }

        /// The operands that are forwarded when the op starts. By default none.
        fn entry_operands(self) -> Values<'a> {
            self.operands().slice(..0)
        }
    }

    /// The op leaves its region like a [`ReturnLike`], but hands on only some of its operands.
    pub interface RegionBranchTerminatorOpInterface core(67) requires Terminator {
        /// Those operands.
        fn forwarded(self) -> Values<'a>;
    }
}

impl<'a> Op<'a> {
    /// The operands that it hands to the op around it, if it is known to leave its region.
    pub fn yielded(self) -> Option<Values<'a>> {
        match self.interface::<RegionBranchTerminatorOpInterface>() {
            Some(terminator) => Some(terminator.forwarded()),
            None => self.has_trait::<ReturnLike>().then(|| self.operands()),
        }
    }
}

impl<'a> Block<'a> {
    /// What it hands to the op around it, if it is known to end by leaving its region. A
    /// terminator with no operands, successors, regions or effects can do nothing else.
    pub fn yielded(self) -> Option<Values<'a>> {
        let nothing = self.arguments().slice(..0);
        let Some(last) = self.terminator() else {
            return Some(nothing);
        };
        let is_bare =
            last.operands().is_empty() && last.successors().is_empty() && !last.has_regions();
        let only_leaves =
            is_bare && last.is_memory_effect_free() && !last.has_trait::<NeverReturns>();
        last.yielded().or(only_leaves.then_some(nothing))
    }

    /// Whether its ops, the terminator aside, would be valid in the place of the op around it.
    pub fn may_move_out(self) -> bool {
        let holder = self.parent_op();
        holder.parent_op().is_some_and(|outer| {
            !holder.owns_body()
                && !holder.has_trait::<AffineScope>()
                && !self.region().is_graph()
                && self
                    .ops()
                    .all(|op| op.has_trait::<Terminator>() || op.admits_parent(outer.name()))
        })
    }

    /// Whether [`Ir::replace_parent`] leaves valid IR.
    pub fn may_replace_parent(self) -> bool {
        let holder = self.parent_op();
        let fits = |(old, new): (crate::Value<'a>, crate::Value<'a>)| {
            old.ty() == new.ty() && new.defining_op() != Some(holder) && old.may_be_replaced_by(new)
        };
        self.yielded().is_some_and(|yielded| {
            yielded.len() == holder.results().len()
                && holder.results().iter().zip(yielded.iter()).all(fits)
        }) && self.may_move_out()
    }
}

impl Ir {
    /// Replaces the op around `block` with the ops of that block, and its results with what the
    /// block [yields](Block::yielded). `arguments` stand for the block's.
    ///
    /// # Panics
    /// If it is not known what the block yields.
    pub fn replace_parent(&mut self, block: BlockId, arguments: &[ValueId]) {
        let holder = self.block(block).parent_op().id();
        for (parameter, argument) in self
            .block(block)
            .arguments()
            .id_list()
            .into_iter()
            .zip(arguments)
        {
            self.replace_uses(parameter, *argument);
        }
        while let Some(op) = self
            .block(block)
            .first()
            .filter(|op| !op.has_trait::<Terminator>())
        {
            self.move_op(op.id(), Position::Before(holder));
        }
        let yielded = self
            .block(block)
            .yielded()
            .expect("the block yields")
            .id_list();
        self.replace_op(holder, &yielded);
    }
}

impl<'a> Region<'a> {
    /// The ops by which control leaves it: those that end a block, have no successor and are not
    /// [`NeverReturns`].
    pub fn exits(self) -> impl Iterator<Item = Op<'a>> + Clone {
        let ends = self.blocks().filter_map(Block::last);
        ends.filter(|op| op.successors().is_empty() && !op.has_trait::<NeverReturns>())
    }

    /// Whether it is known to run at most once each time that its op does.
    pub fn runs_at_most_once(self) -> bool {
        let op = self.parent_op();
        let Some(flow) = op.interface::<RegionBranchOpInterface>() else {
            return false;
        };
        let (mut pending, mut seen) = (vec![op.region(self.number())], crate::HashSet::new());
        while let Some(region) = pending.pop() {
            let next = flow
                .targets(Some(region))
                .into_iter()
                .filter_map(|target| target.region);
            pending.extend(next.filter(|next| seen.insert(next.id())));
        }
        !seen.contains(&self.id()) && !op.has_trait::<super::LoopLikeOpInterface>()
    }
}

fn passes_arguments(op: Op<'_>) -> Result {
    let Some(branch) = op.interface::<BranchOpInterface>() else {
        return Ok(());
    };
    for (index, (block, passed)) in op
        .successors()
        .iter()
        .zip(branch.all_successor_operands())
        .enumerate()
    {
        let wanted = block.arguments();
        if passed.len() != wanted.len() {
            return Err(Diagnostic::error(
                op.loc(),
                format_args!(
                    "branch has {} operands for successor #{index}, but target block has {}",
                    passed.len(),
                    wanted.len()
                ),
            ));
        } else if let Some(at) = passed.types().zip(wanted.types()).position(|(a, b)| a != b) {
            let message = format!("type mismatch for bb argument #{at} of successor #{index}");
            return Err(Diagnostic::error(op.loc(), message));
        }
    }
    Ok(())
}

fn edges_agree(op: Op<'_>) -> Result {
    let Some(flow) = op.interface::<RegionBranchOpInterface>() else {
        return Ok(());
    };
    let check = |from: Option<Region<'_>>, passed: Values<'_>, to: &RegionTarget<'_>| {
        if passed.types().eq(to.inputs.types()) {
            return Ok(());
        }
        let name = |region: Option<Region<'_>>| {
            region.map_or("parent".to_owned(), |region| {
                format!("Region #{}", region.number())
            })
        };
        let edge = format!(
            "along control flow edge from {} to {}",
            name(from),
            name(to.region)
        );
        let mut types = passed.types().zip(to.inputs.types()).enumerate();
        Err(op.error(match types.find(|(_, (a, b))| a != b).filter(|_| passed.len() == to.inputs.len()) {
            Some((at, (a, b))) => format!(
                "{edge}: successor operand type #{at} '{a}' should match successor input type #{at} '{b}'"
            ),
            None => format!(
                "{edge}: region branch point has {} operands, but region successor needs {} inputs",
                passed.len(),
                to.inputs.len()
            ),
        }))
    };
    flow.targets(None)
        .iter()
        .try_for_each(|to| check(None, flow.entry_operands(), to))?;
    for region in op.regions().iter() {
        let targets = flow.targets(Some(region));
        for passed in region.blocks().filter_map(|block| block.last()?.yielded()) {
            targets
                .iter()
                .try_for_each(|to| check(Some(region), passed, to))?;
        }
    }
    Ok(())
}
