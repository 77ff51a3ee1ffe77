//! Sets of patterns, indexed by the kind of op that each is rooted on.

use std::sync::Arc;

use implir_ir::prelude::*;

use super::branches;
use crate::unroll::{forward_outer_values, inline_short_loop};

type Rewrite = dyn Fn(&mut Builder<'_>, OpId) -> bool + Send + Sync;

#[derive(Clone)]
pub(super) struct Pattern {
    pub benefit: u16,
    pub rewrite: Arc<Rewrite>,
}

/// Rewrites for a [`Greedy`](super::Greedy) driver.
///
/// A pattern gets an op and a builder that stands before it. It either changes nothing and returns
/// `false`, or edits the IR through the builder and returns `true`. Higher benefits are tried
/// first. A pattern of benefit 0 is a last resort: it waits until no other applies anywhere.
///
/// ```
/// use implir_ir::builtin::ModuleOp;
/// use implir_ir::{Context, Ir};
/// use implir_passes::{Greedy, Patterns};
///
/// let context = Context::builder().build();
/// let mut patterns = Patterns::new(&context);
/// patterns.on_op::<ModuleOp>(1, |b, op| {
///     let is_empty = b.op(op).walk().count() == 1;
///     if is_empty {
///         b.erase_op(op);
///     }
///     is_empty
/// });
/// let mut ir = Ir::parse(&context, "in.mlir", "module { module { module {} } }")?;
/// let module = ir.module().id();
/// assert!(Greedy::default().run(&mut ir, module, &patterns));
/// assert_eq!(ir.module().walk().count(), 1);
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
#[derive(Clone)]
pub struct Patterns {
    context: Context,
    /// By kind; the last list is for unregistered ops.
    lists: Vec<Vec<Pattern>>,
}

impl Patterns {
    /// No patterns, for IR of this context. The driver still folds, and erases dead ops.
    pub fn new(context: &Context) -> Self {
        Patterns {
            context: context.clone(),
            lists: vec![Vec::new(); context.kinds().len() + 1],
        }
    }

    /// The patterns that the context's ops and dialects declare, and those that follow from traits.
    pub fn canonical(context: &Context) -> Self {
        let mut patterns = Patterns::new(context);
        for kind in context.kinds() {
            for own in kind.def().map_or(&[][..], |def| def.hooks.canonicalize) {
                patterns.insert(
                    kind.id().index(),
                    Pattern {
                        benefit: own.benefit,
                        rewrite: Arc::new(own.rewrite),
                    },
                );
            }
        }
        for shared in context.dialects().flat_map(|dialect| dialect.canonicalize) {
            patterns.on_any(shared.benefit, shared.rewrite);
        }
        patterns
            .on_trait::<DynamicCall>(1, call_known_function)
            .on_trait::<LoopLikeOpInterface>(1, inline_short_loop)
            .on_trait::<LoopLikeOpInterface>(1, forward_outer_values)
            .on_trait::<Jump>(1, branches::merge_successor)
            .on_trait::<BranchOpInterface>(1, branches::take_decided_branch)
            .on_trait::<BranchOpInterface>(1, branches::skip_empty_blocks);
        patterns
    }

    /// Adds a pattern for one op. Nothing happens if the context lacks the op.
    pub fn on_op<O: TypedOp<'static>>(
        &mut self,
        benefit: u16,
        rewrite: impl Fn(&mut Builder<'_>, OpId) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        if let Some(kind) = self.context.kind_named(O::NAME) {
            self.insert(
                kind.id().index(),
                Pattern {
                    benefit,
                    rewrite: Arc::new(rewrite),
                },
            );
        }
        self
    }

    /// Adds a pattern for the ops that have a trait or an interface.
    pub fn on_trait<T: Trait>(
        &mut self,
        benefit: u16,
        rewrite: impl Fn(&mut Builder<'_>, OpId) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        let pattern = Pattern {
            benefit,
            rewrite: Arc::new(rewrite),
        };
        let context = self.context.clone();
        for kind in context.kinds().filter(|kind| kind.has_trait::<T>()) {
            self.insert(kind.id().index(), pattern.clone());
        }
        self
    }

    /// Adds a pattern for every op, unregistered ones included.
    pub fn on_any(
        &mut self,
        benefit: u16,
        rewrite: impl Fn(&mut Builder<'_>, OpId) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        let pattern = Pattern {
            benefit,
            rewrite: Arc::new(rewrite),
        };
        for list in 0..self.lists.len() {
            self.insert(list, pattern.clone());
        }
        self
    }

    fn insert(&mut self, list: usize, pattern: Pattern) {
        let list = &mut self.lists[list];
        list.insert(
            list.partition_point(|other| other.benefit >= pattern.benefit),
            pattern,
        );
    }

    /// The patterns for `op`, best first.
    #[inline]
    pub(super) fn rooted_on(&self, op: Op<'_>) -> &[Pattern] {
        &self.lists[op.kind().id().index().min(self.lists.len() - 1)]
    }
}

/// A dynamic call of a constant function becomes a static call.
fn call_known_function(b: &mut Builder<'_>, op: OpId) -> bool {
    let Some(call) = b.op(op).interface::<CallOpInterface>() else {
        return false;
    };
    let Callee::Value(callee) = call.target() else {
        return false;
    };
    let Some(function) = callee.constant().filter(|name| name.as_symbol().is_some()) else {
        return false;
    };
    let Some(direct) = (call.methods().build_static)(b, op, function) else {
        return false;
    };
    let results = b.op(direct).results().id_list();
    b.replace_op(op, &results);
    true
}
