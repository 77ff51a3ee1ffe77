//! What a conversion pattern works with.

use std::borrow::Cow;
use std::fmt;
use std::ops::{Deref, DerefMut, Range};

use implir_ir::prelude::*;

use super::TypeConverter;
use super::casts::bridge;

/// What a pattern returns. If it declines, it must have changed nothing.
pub type Applied = Result<(), Decline>;

/// Why a pattern does not apply. Make one from text with `into`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decline {
    reason: Cow<'static, str>,
    details: Vec<String>,
}

impl Decline {
    /// Adds a line of explanation.
    #[must_use]
    pub fn note(mut self, detail: impl fmt::Display) -> Self {
        self.details.push(detail.to_string());
        self
    }

    pub(super) fn explain(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.details
            .iter()
            .fold(diagnostic.note(self), Diagnostic::note)
    }
}

impl<T: Into<Cow<'static, str>>> From<T> for Decline {
    fn from(reason: T) -> Self {
        Decline {
            reason: reason.into(),
            details: Vec::new(),
        }
    }
}

impl fmt::Display for Decline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)
    }
}

impl std::error::Error for Decline {}

/// The converted operands of an op.
#[derive(Default)]
pub(super) struct Operands {
    values: Vec<ValueId>,
    /// Where the values for each old operand start, and at the last where they all end.
    starts: Vec<usize>,
}

impl Operands {
    /// Converts the operands of `op`, with casts ahead of it where they are needed.
    pub fn load(&mut self, ir: &mut Ir, op: OpId, types: &TypeConverter) -> Applied {
        self.values.clear();
        self.starts.clear();
        let operands = ir.op(op).operands();
        if types.changes_nothing() {
            self.values.extend(operands.ids());
            self.starts.extend(0..=operands.len());
            return Ok(());
        }
        self.starts.push(0);
        for operand in operands.id_list() {
            let wanted = types.convert_one(ir.ty(operand))?;
            self.values
                .extend(bridge(&mut Builder::before(ir, op), &[operand], &wanted));
            self.starts.push(self.values.len());
        }
        Ok(())
    }
}

/// A [`Builder`] that stands before the op to convert, with that op's converted operands.
pub struct Rewriter<'a> {
    pub(super) builder: Builder<'a>,
    pub(super) op: OpId,
    pub(super) operands: &'a Operands,
    pub(super) types: &'a TypeConverter,
}

impl<'a> Rewriter<'a> {
    /// The op to convert. Its operands still have their old types.
    pub fn source(&self) -> Op<'_> {
        self.op(self.op)
    }

    /// The op to convert, typed.
    ///
    /// # Panics
    /// If it is another op.
    #[track_caller]
    pub fn source_as<'r, O: TypedOp<'r>>(&'r self) -> O {
        self.source()
            .cast()
            .expect("the pattern was added for this op")
    }

    /// The type converter.
    pub fn types(&self) -> &'a TypeConverter {
        self.types
    }

    /// All converted operands, in a row.
    pub fn operands(&self) -> &'a [ValueId] {
        &self.operands.values
    }

    /// The values that a range of the old operands became.
    pub fn operands_for(&self, old: Range<usize>) -> &'a [ValueId] {
        &self.operands.values[self.operands.starts[old.start]..self.operands.starts[old.end]]
    }

    /// The converted types of the op's results, in a row.
    pub fn result_types(&self) -> Result<TypeList, Decline> {
        self.types.convert(self.source().results().types())
    }

    /// Replaces the op with `values`, and erases it. Each result takes as many values as its type
    /// converts to. This is a pattern's last step, so it returns `Ok`.
    ///
    /// # Panics
    /// If the number of values is wrong.
    #[track_caller]
    pub fn replace(&mut self, mut values: &[ValueId]) -> Applied {
        self.builder.set_position(Position::Before(self.op));
        for result in self.source().results().id_list() {
            let count = self.width(self.ty(result));
            let parts = values
                .split_off(..count)
                .expect("each converted result has a value");
            redirect(&mut self.builder, result, parts);
        }
        assert!(
            values.is_empty(),
            "each value stands for a converted result"
        );
        self.builder.erase_op(self.op);
        Ok(())
    }

    /// Replaces the op with one value of the old type for each result, and erases it. This suits
    /// a pattern that makes ops for other patterns to convert.
    pub fn replace_keeping_types(&mut self, values: &[ValueId]) -> Applied {
        self.builder.replace_op(self.op, values);
        Ok(())
    }

    /// Replaces the op with the results of another, as [`Rewriter::replace`] does.
    #[track_caller]
    pub fn replace_with(&mut self, op: OpId) -> Applied {
        let results = self.op(op).results().id_list();
        self.replace(&results)
    }

    /// Converts the arguments of all blocks in the op's regions. The branches to them are left to
    /// [`Conversion::signatures`](super::Conversion::signatures). If this declines, it has changed
    /// nothing, so it can be a pattern's first edit.
    pub fn convert_blocks(&mut self) -> Applied {
        let mut stale = Vec::new();
        let is_stale =
            |block: Block<'_>| !block.arguments().types().all(|ty| self.types.is_legal(ty));
        for block in self.source().regions().iter().flat_map(Region::blocks) {
            let opaque = block
                .last()
                .filter(|op| !op.has_trait::<BranchOpInterface>());
            if let Some(op) = opaque.filter(|op| op.successors().iter().any(is_stale)) {
                return Err(format!(
                    "it is not known what '{}' passes to its successors",
                    op.name()
                )
                .into());
            } else if is_stale(block) {
                let types = block
                    .arguments()
                    .types()
                    .map(|ty| self.types.convert_one(ty));
                stale.push((block.id(), types.collect::<Result<Vec<_>, _>>()?));
            }
        }
        for (block, types) in stale {
            let b = &mut self.builder.at(Position::Start(block));
            for (old, types) in b.block(block).arguments().id_list().into_iter().zip(&types) {
                let loc = b.value(old).loc();
                let parts: ValueList = types
                    .iter()
                    .map(|ty| b.add_argument(block, *ty, loc))
                    .collect();
                redirect(b.use_loc(loc), old, &parts);
            }
            b.erase_arguments(block, |index| index < types.len());
        }
        Ok(())
    }

    /// Creates an op that takes over the regions of the op to convert, in order.
    pub fn create_with_regions(&mut self, mut state: OpState) -> OpId {
        let old: smallvec::SmallVec<[RegionId; 2]> = self.source().regions().ids().collect();
        for _ in &old {
            self.add_region(&mut state);
        }
        let new = self.create(state);
        for (index, from) in old.into_iter().enumerate() {
            let to = self.op(new).region(index).id();
            self.move_blocks(from, to, None);
        }
        new
    }

    /// How many types this one becomes.
    pub(super) fn width(&self, ty: Type) -> usize {
        self.types.convert_one(ty).map_or(1, |types| types.len())
    }
}

/// Gives the uses of `old` to `parts`, cast back to its type if need be.
fn redirect(b: &mut Builder<'_>, old: ValueId, parts: &[ValueId]) {
    if !b.value(old).is_unused() {
        let ty = b.ty(old);
        let new = bridge(b, parts, &[ty])[0];
        b.replace_uses(old, new);
    }
}

impl<'a> Deref for Rewriter<'a> {
    type Target = Builder<'a>;

    #[inline]
    fn deref(&self) -> &Builder<'a> {
        &self.builder
    }
}

impl DerefMut for Rewriter<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.builder
    }
}
