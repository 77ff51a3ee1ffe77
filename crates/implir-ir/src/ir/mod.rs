//! Storage for ops, blocks, regions and values.
//!
//! An [`Ir`] has two levels. The root body holds modules and function headers. An op in the root
//! that is isolated from above, and is not a symbol table, keeps its regions in a body of its own,
//! so that threads can edit functions side by side ([`Ir::for_each_isolated`]).
//!
//! Ids name their body, and no slot is ever reused, so a stale or misplaced id panics rather than
//! naming something else. Reading goes through `Copy` views; editing takes ids.

/// Makes a view compare, hash and debug-print as its id, and convert to it.
macro_rules! view_identity {
    ($view:ident, $id:ident) => {
        impl PartialEq for $view<'_> {
            fn eq(&self, other: &Self) -> bool {
                self.id == other.id
            }
        }

        impl Eq for $view<'_> {}

        impl std::hash::Hash for $view<'_> {
            fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
                self.id.hash(state);
            }
        }

        impl std::fmt::Debug for $view<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.id.fmt(f)
            }
        }

        impl From<$view<'_>> for $id {
            fn from(view: $view<'_>) -> $id {
                view.id
            }
        }
    };
}

mod block;
mod body;
mod builder;
mod clone;
mod edit;
mod edit_blocks;
mod ids;
mod lists;
mod op;
mod op_data;
mod parallel;
mod shell;
mod state;
mod value;
mod walk;
mod warm;

pub use block::{Block, Region};
pub use builder::{Builder, Position};
pub use clone::Mapping;
pub use ids::{BlockId, Id, IdMap, OpId, RegionId, ValueId};
pub use lists::{ListIter, Regions, Successors, Values};
pub use op::Op;
pub use shell::{Shell, Shells};
pub use state::OpState;
pub use value::{Use, Value};
pub use walk::{PostOrder, Walk};

pub(crate) use body::NONE;

use std::sync::Arc;

use crate::builtin::ModuleOp;
use crate::{Context, Loc, ResourceGroup};
use body::Body;

/// The body that holds modules and function headers.
pub(crate) const ROOT: u32 = 0;

/// What a worker sees of another's body.
static LENT: Body = Body::EMPTY;

/// A module and everything in it.
///
/// ```
/// use implir_ir::{Context, Ir};
///
/// let context = Context::builder().build();
/// let ir = Ir::parse(&context, "input.mlir", "module @outer { module @inner {} }")?;
/// assert_eq!(ir.module().walk().count(), 2);
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
pub struct Ir {
    context: Context,
    /// The bodies that may be edited: all of them, or a worker's one. `None` is lent to a worker.
    owned: Vec<Option<Box<Body>>>,
    first_owned: u32,
    /// What a worker may read besides its own body.
    shared: Option<Arc<Vec<Option<Box<Body>>>>>,
    module: OpId,
    changes: Option<Vec<OpId>>,
    external_resources: Vec<ResourceGroup>,
}

/// A copy that shares nothing but the context. Each id names the same thing in both.
impl Clone for Ir {
    fn clone(&self) -> Self {
        Ir {
            context: self.context.clone(),
            owned: self.owned.clone(),
            // The bodies that workers share go back to their owner, so a copy may not hold on to them.
            shared: self.shared.as_deref().cloned().map(Arc::new),
            changes: None,
            external_resources: self.external_resources.clone(),
            ..*self
        }
    }
}

impl Ir {
    /// An empty `builtin.module`.
    pub fn new(context: &Context) -> Self {
        let mut ir = Ir {
            context: context.clone(),
            owned: vec![Some(Box::default())],
            first_owned: ROOT,
            shared: None,
            module: OpId::new(ROOT, 0),
            changes: None,
            external_resources: Vec::new(),
        };
        let mut state = OpState::new(context.kind_of(ModuleOp::DEF), Loc::UNKNOWN);
        let region = ir.new_region_in(ROOT);
        state.regions.push(region);
        ir.add_block(region, &[]);
        ir.module = ir.create_detached(ROOT, &mut state);
        ir
    }

    /// The context that knows this IR's dialects and sources.
    #[inline]
    pub fn context(&self) -> &Context {
        &self.context
    }

    /// What other tools left in the file's `external_resources`. It is printed with the module.
    pub fn external_resources(&self) -> &[ResourceGroup] {
        &self.external_resources
    }

    /// Replaces the [`external_resources`](Self::external_resources).
    pub fn set_external_resources(&mut self, groups: Vec<ResourceGroup>) {
        self.external_resources = groups;
    }

    /// The outermost op.
    pub fn module(&self) -> Op<'_> {
        self.op(self.module)
    }

    /// The block of the outermost module.
    pub fn module_block(&self) -> BlockId {
        self.module()
            .region(0)
            .entry()
            .expect("a module has a block")
            .id()
    }

    /// Whether the op has not been erased.
    #[inline]
    pub fn contains(&self, op: OpId) -> bool {
        self.body(op.body)
            .ops
            .get(op.index as usize)
            .is_some_and(|data| data.is_live())
    }

    /// Whether the block has not been erased.
    pub fn contains_block(&self, block: BlockId) -> bool {
        self.body(block.body)
            .blocks
            .get(block.index as usize)
            .is_some_and(|data| data.live)
    }

    /// A number that changes whenever anything inside `op` may have, for caches to key on.
    pub fn revision(&self, op: OpId) -> u64 {
        match self
            .op(op)
            .regions()
            .iter()
            .next()
            .map_or(op.body, |region| region.id().body)
        {
            ROOT => self.owned.iter().flatten().map(|body| body.revision).sum(),
            body => self.body(body).revision,
        }
    }

    /// Starts or stops recording the ops that edits touch: new ops, ops changed in place or given
    /// other operands, and ops whose results lost a use. A rewrite driver revisits these.
    pub fn track_changes(&mut self, track: bool) {
        self.changes = track.then(Vec::new);
    }

    /// Takes the ops touched since the last call. They may repeat, or have been erased since.
    pub fn drain_changes(&mut self) -> impl Iterator<Item = OpId> + '_ {
        self.changes
            .iter_mut()
            .flat_map(|changes| changes.drain(..))
    }

    /// Makes `op`, the only op in the outermost module, the outermost op itself.
    pub(crate) fn promote_to_module(&mut self, op: OpId) {
        self.body_mut(ROOT).unlink_op(op.index);
        let wrapper = std::mem::replace(&mut self.module, op);
        self.destroy(wrapper);
    }

    #[inline]
    fn touch(&mut self, op: OpId) {
        if let Some(changes) = &mut self.changes {
            changes.push(op);
        }
    }

    #[inline]
    fn body(&self, id: u32) -> &Body {
        match self.owned.get(id.wrapping_sub(self.first_owned) as usize) {
            Some(Some(body)) => body,
            _ => match self.shared.as_ref().and_then(|all| all.get(id as usize)) {
                Some(Some(body)) => body,
                Some(None) => &LENT,
                None => stale("id"),
            },
        }
    }

    #[inline]
    fn body_mut(&mut self, id: u32) -> &mut Body {
        let body = self
            .owned
            .get_mut(id.wrapping_sub(self.first_owned) as usize)
            .and_then(Option::as_mut)
            .expect("work on an isolated op may edit only what is inside that op");
        body.revision += 1;
        body
    }
}

#[cold]
#[track_caller]
fn stale(what: &str) -> ! {
    panic!(
        "this {what} was erased, belongs to another module, or is being edited by another worker"
    )
}
