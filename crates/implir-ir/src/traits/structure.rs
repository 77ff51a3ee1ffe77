//! Traits about blocks, regions, parents and terminators.

use crate::{
    Block, BlockLimits, Builder, Has, Ir, Op, OpId, Param, Position, Region, Result, TypedOp,
    op_trait,
};

op_trait! {
    /// The op ends a block.
    pub trait Terminator core(0) structural verify is_last;

    /// A region of the op that has one block need not end in a terminator.
    pub trait NoTerminator core(1);

    /// Each region of the op has at most one block. [`SingleBlockOp`] has the methods that follow.
    pub trait SingleBlock core(2) structural verify has_no_empty_block;

    /// Each region of the op is one block that ends in `T`, which the text may leave out.
    pub trait SingleBlockImplicitTerminator<T: Op + Terminator> core(3)
        implies SingleBlock
        excludes NoTerminator
        verify_regions ends_in_terminator;

    /// The region has exactly `N` blocks. Written on a region, or on an op for all its regions.
    pub trait SizedRegion<N: Int> implies MinSizedRegion<N>, MaxSizedRegion<N>;

    /// The region has at least `N` blocks.
    pub trait MinSizedRegion<N: Int>;

    /// The region has at most `N` blocks.
    pub trait MaxSizedRegion<N: Int>;

    /// The entry blocks of the op's regions have no arguments.
    pub trait NoRegionArguments core(4) structural verify has_no_region_arguments;

    /// Nothing in the op uses a value from outside it, so it can be worked on alone.
    pub trait IsolatedFromAbove core(5);

    /// The op stands directly in one of these ops.
    pub trait HasParent<Parents: Ops> core(6) structural verify has_parent;

    /// MLIR's name for [`HasParent`] with several ops.
    pub trait ParentOneOf<Parents: Ops> implies HasParent<Parents>;

    /// Every region of the op is a graph: its ops have no order, and a use may precede its value.
    pub trait HasOnlyGraphRegion core(7);

    /// The op's regions are graphs with no terminator.
    pub list GraphRegionNoTerminator = [NoTerminator, SingleBlock, HasOnlyGraphRegion];

    /// Some of the op's regions are graphs.
    pub interface RegionKindInterface core(8) {
        /// Whether the region at `index` is one.
        fn is_graph(self, index: usize) -> bool;
    }

    /// The attribute `operandSegmentSizes` says how many operands each field has.
    pub trait AttrSizedOperandSegments core(9) excludes SameVariadicOperandSize;

    /// The attribute `resultSegmentSizes` says how many results each field has.
    pub trait AttrSizedResultSegments core(10) excludes SameVariadicResultSize;

    /// All variadic operand fields have the same number of operands.
    pub trait SameVariadicOperandSize core(11);

    /// All variadic result fields have the same number of results.
    pub trait SameVariadicResultSize core(12);

    /// In MLIR the op has a custom form that takes C++ to read. Here it has only the generic form.
    pub trait CppSyntax;

    /// The generic form writes these declared attributes among the undeclared ones, not in `<{...}>`.
    pub trait OutsideProperties<Fields: Names> core(15);
}

/// What every op with [`SingleBlock`] can do, whether it names that trait or one that implies it.
pub trait SingleBlockOp<'a>: TypedOp<'a> + Has<SingleBlock> {
    /// The block of its first region.
    ///
    /// # Panics
    /// If that region is still empty.
    fn body(self) -> Block<'a> {
        self.region(0).entry().expect("the region has a block")
    }

    /// Moves `op` to the end of the body of `this`, but ahead of its terminator.
    /// A body that is still missing is made. Returns the id of the moved op.
    fn push_back(ir: &mut Ir, this: OpId, op: OpId) -> OpId {
        Self::insert(ir, this, usize::MAX, op)
    }

    /// Moves `op` to position `index` in the body of `this`, but never past its terminator.
    fn insert(ir: &mut Ir, this: OpId, index: usize, op: OpId) -> OpId {
        let block = ir.ensure_terminator(ir.op(this).region(0).id());
        let others = ir.block(block).ops().filter(|other| other.id() != op);
        let position = match (index != usize::MAX)
            .then(|| others.map(Op::id).nth(index))
            .flatten()
        {
            Some(next) => Position::Before(next),
            None => Builder::at_end(ir, block).inside(block).position(),
        };
        ir.move_op(op, position)
    }
}

impl<'a, O: TypedOp<'a> + Has<SingleBlock>> SingleBlockOp<'a> for O {}

impl Region<'_> {
    /// Which of its op's declared region fields it belongs to.
    pub fn field(self) -> Option<usize> {
        let op = self.parent_op();
        (0..op.kind().def()?.regions.len()).find(|field| {
            let last = op.region_field(*field).iter().next_back();
            last.is_some_and(|last| self.number() <= last.number())
        })
    }

    /// How many blocks it may hold, by all the traits of its op and of its field.
    pub fn block_limits(self) -> BlockLimits {
        let op = self.parent_op();
        let limits = self
            .field()
            .map_or_else(BlockLimits::default, |f| op.kind().block_limits(f));
        if self.is_declared_graph() {
            BlockLimits {
                max: Some(1),
                ..limits
            }
        } else {
            limits
        }
    }

    /// Whether its op says that it is a graph.
    pub fn is_declared_graph(self) -> bool {
        let op = self.parent_op();
        op.has_trait::<HasOnlyGraphRegion>()
            || op
                .interface::<RegionKindInterface>()
                .is_some_and(|op| op.is_graph(self.number()))
    }

    /// Whether a use in it may precede its value. The one block of an unregistered op might be so.
    pub fn is_graph(self) -> bool {
        self.len() <= 1 && (!self.parent_op().is_registered() || self.is_declared_graph())
    }
}

fn is_last(op: Op<'_>) -> Result {
    match op.next() {
        Some(_) => Err(op.error("must be the last operation in the parent block")),
        None => Ok(()),
    }
}

fn has_no_empty_block(op: Op<'_>) -> Result {
    let mut entries = op.regions().iter().filter_map(Region::entry);
    if !op.has_trait::<NoTerminator>() && entries.any(Block::is_empty) {
        return Err(op.error("expects a non-empty block"));
    }
    Ok(())
}

fn ends_in_terminator(op: Op<'_>, params: &[Param]) -> Result {
    let Some(wanted) = params.first().and_then(Param::as_op) else {
        return Ok(());
    };
    let mut ends = op
        .regions()
        .iter()
        .filter_map(|region| region.entry()?.last());
    match ends.find(|last| last.name() != wanted) {
        Some(last) => Err(op
            .error(format_args!(
                "expects regions to end with '{wanted}', found '{}'",
                last.name()
            ))
            .note(format_args!(
                "in custom textual format, the absence of terminator implies '{wanted}'"
            ))),
        None => Ok(()),
    }
}

fn has_no_region_arguments(op: Op<'_>) -> Result {
    match op
        .regions()
        .iter()
        .find(|region| !region.arguments().is_empty())
    {
        Some(_) if op.regions().len() == 1 => Err(op.error("region should have no arguments")),
        Some(region) => Err(op.error(format_args!(
            "region #{} should have no arguments",
            region.number()
        ))),
        None => Ok(()),
    }
}

impl Op<'_> {
    /// Whether its [`HasParent`], if it has one, admits an op called `parent`.
    pub fn admits_parent(self, parent: &str) -> bool {
        self.kind().admits_parent(parent)
    }
}

impl crate::OpKind {
    /// Whether its [`HasParent`], if it has one, admits an op called `parent`.
    pub fn admits_parent(&self, parent: &str) -> bool {
        self.trait_params::<HasParent>()
            .is_none_or(|params| parents(params).any(|name| name == parent))
    }
}

fn parents(params: &[Param]) -> impl Iterator<Item = &'static str> + '_ {
    params.iter().filter_map(Param::as_ops).flatten().copied()
}

fn has_parent(op: Op<'_>, params: &[Param]) -> Result {
    if op
        .parent_op()
        .is_some_and(|parent| parents(params).any(|name| name == parent.name()))
    {
        return Ok(());
    }
    let names: Vec<&str> = parents(params).collect();
    let one_of = if names.len() > 1 { "to be one of " } else { "" };
    Err(op.error(format_args!(
        "expects parent op {one_of}'{}'",
        names.join(", ")
    )))
}
