//! Creating ops at a position.

use std::ops::{Deref, DerefMut};

use implir_ods::Arity;

use super::{BlockId, Ir, OpId, OpState, RegionId, ValueId};
use crate::traits::{SingleBlockImplicitTerminator, Terminator};
use crate::{Attr, KindId, Loc, OpDef, Type};

/// A place in a block.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Position {
    /// Just ahead of an op.
    Before(OpId),
    /// Just after an op.
    After(OpId),
    /// Ahead of all ops of a block.
    Start(BlockId),
    /// After all ops of a block.
    End(BlockId),
}

impl Position {
    #[inline]
    pub(crate) fn body(self) -> u32 {
        match self {
            Position::Before(op) | Position::After(op) => op.body,
            Position::Start(block) | Position::End(block) => block.body,
        }
    }

    /// The block that it is in.
    pub fn block(self, ir: &Ir) -> BlockId {
        match self {
            Position::Before(op) | Position::After(op) => {
                ir.op(op).parent_block().expect("the op is in a block").id()
            }
            Position::Start(block) | Position::End(block) => block,
        }
    }
}

/// Creates ops one after another at a position. It dereferences to the [`Ir`], so it edits too.
///
/// ```
/// use implir_ir::builtin::UnrealizedConversionCastOp;
/// use implir_ir::{Builder, Context, Ir, Type};
///
/// let mut ir = Ir::new(&Context::builder().build());
/// let block = ir.module_block();
/// UnrealizedConversionCastOp::build(&mut Builder::at_end(&mut ir, block), &[Type::I32], &[]);
/// assert!(ir.to_string().contains("%0 = unrealized_conversion_cast to i32"));
/// ```
pub struct Builder<'a> {
    ir: &'a mut Ir,
    position: Position,
    loc: Loc,
}

impl<'a> Builder<'a> {
    /// Builds at `position`, giving ops the location `loc`.
    #[inline]
    pub fn new(ir: &'a mut Ir, position: Position, loc: Loc) -> Self {
        Builder { ir, position, loc }
    }

    /// Builds ahead of `op`, with its location.
    #[inline]
    pub fn before(ir: &'a mut Ir, op: OpId) -> Self {
        let loc = ir.op(op).loc();
        Builder::new(ir, Position::Before(op), loc)
    }

    /// Builds at the end of `block`, with the location of the op that holds it.
    pub fn at_end(ir: &'a mut Ir, block: BlockId) -> Self {
        let loc = ir
            .block(block)
            .region()
            .owner()
            .map_or(Loc::UNKNOWN, |op| op.loc());
        Builder::new(ir, Position::End(block), loc)
    }

    /// A builder with the same location for another position. This one stays where it is.
    #[inline]
    pub fn at(&mut self, position: Position) -> Builder<'_> {
        Builder::new(self.ir, position, self.loc)
    }

    /// A builder for the end of `block`, ahead of its terminator if it has one.
    pub fn inside(&mut self, block: BlockId) -> Builder<'_> {
        let terminator = self
            .block(block)
            .last()
            .filter(|op| op.has_trait::<Terminator>());
        self.at(terminator.map_or(Position::End(block), |op| Position::Before(op.id())))
    }

    /// Where the next op goes.
    pub fn position(&self) -> Position {
        self.position
    }

    /// Moves the builder.
    pub fn set_position(&mut self, position: Position) {
        self.position = position;
    }

    /// The location that new ops get.
    #[inline]
    pub fn loc(&self) -> Loc {
        self.loc
    }

    /// Gives later ops another location.
    pub fn use_loc(&mut self, loc: Loc) -> &mut Self {
        self.loc = loc;
        self
    }

    /// The start of an op of this description, at the builder's location.
    ///
    /// # Panics
    /// If the op's dialect is not in the context.
    #[inline]
    pub fn state(&self, def: &'static OpDef) -> OpState {
        OpState::new(self.context().kind_of(def), self.loc)
    }

    /// Appends an empty region to an op that this builder is going to create.
    pub fn add_region(&mut self, state: &mut OpState) -> RegionId {
        let body = match state.regions.first() {
            Some(first) => first.body,
            None => self.ir.body_for_regions(state.kind, self.position.body()),
        };
        let region = self.ir.new_region_in(body);
        state.regions.push(region);
        region
    }

    /// Creates an op. Declared regions that `state` lacks are added, empty.
    ///
    /// # Panics
    /// If an operand or successor is in another function, or another op holds one of the regions.
    #[inline]
    pub fn create(&mut self, mut state: OpState) -> OpId {
        let fields = self
            .context()
            .kind(state.kind)
            .def()
            .map_or(&[][..], |def| def.regions);
        for _ in state.regions.len()..fields.iter().filter(|f| f.arity == Arity::One).count() {
            self.add_region(&mut state);
        }
        let op = self.ir.insert(self.position, &mut state);
        self.advance(op)
    }

    /// Copies an op and everything in it to the builder's position.
    pub fn copy(&mut self, op: OpId, mapping: &mut super::Mapping) -> OpId {
        let copy = self.ir.clone_op(op, self.position, mapping);
        self.advance(copy)
    }

    #[inline]
    fn advance(&mut self, op: OpId) -> OpId {
        if matches!(self.position, Position::After(_) | Position::Start(_)) {
            self.position = Position::After(op);
        }
        op
    }

    /// Makes a constant, asking the dialect of `like` first and then the others in order.
    pub fn constant(&mut self, like: Option<KindId>, value: Attr, ty: Type) -> Option<ValueId> {
        let preferred = like.and_then(|kind| self.context().kind(kind).dialect()?.constant);
        preferred
            .and_then(|make| make(self, value, ty))
            .or_else(|| {
                let context = self.context().clone();
                let mut makers = context.dialects().filter_map(|dialect| dialect.constant);
                makers.find_map(|make| make(self, value, ty))
            })
    }
}

impl Ir {
    /// Gives a region a block if it has none, and ends that block in its op's implicit terminator
    /// if it has no terminator. Returns the block.
    pub fn ensure_terminator(&mut self, region: RegionId) -> BlockId {
        let op = self.region(region).parent_op();
        self.terminate(region, op.kind().id(), op.loc())
    }

    /// As [`Ir::ensure_terminator`], for a region that an op of `kind` may not have taken yet.
    pub(crate) fn terminate(&mut self, region: RegionId, kind: KindId, loc: Loc) -> BlockId {
        let last = self.region(region).last().map(|block| block.id());
        let block = last.unwrap_or_else(|| self.add_block(region, &[]));
        if self
            .block(block)
            .last()
            .is_some_and(|op| op.has_trait::<Terminator>())
        {
            return block;
        }
        let params = self
            .context
            .kind(kind)
            .trait_params::<SingleBlockImplicitTerminator>();
        let name = params.and_then(|params| params.first()?.as_op());
        if let Some(terminator) = name.and_then(|name| self.context.kind_named(name)) {
            let state = OpState::new(terminator, loc);
            let op = Builder::new(self, Position::End(block), loc).create(state);
            // A terminator such as `scf.forall.in_parallel` holds a block of its own.
            for region in self.op(op).regions().ids().collect::<Vec<RegionId>>() {
                self.add_block(region, &[]);
            }
        }
        block
    }
}

impl Deref for Builder<'_> {
    type Target = Ir;

    #[inline]
    fn deref(&self) -> &Ir {
        self.ir
    }
}

impl DerefMut for Builder<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Ir {
        self.ir
    }
}
