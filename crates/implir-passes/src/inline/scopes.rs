//! The ops that dialects lend the inliner.

use implir_ir::traits::{
    AutomaticAllocationScope, InlineScope, InlineScopeMethods, Jump, JumpMethods,
};
use implir_ir::{Context, OpKind};

/// An op to put a callee's body in.
#[derive(Clone, Copy)]
pub(super) struct Scope {
    pub name: &'static str,
    pub methods: &'static InlineScopeMethods,
}

/// The first op of the context that serves each purpose.
#[derive(Clone, Copy)]
pub(super) struct Lent {
    pub jump: Option<&'static JumpMethods>,
    pub block_scope: Option<Scope>,
    pub stack_scope: Option<Scope>,
}

/// The scopes that go around the body of a callee.
#[derive(Clone, Copy, Default, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Wrap {
    /// One that frees its stack allocations.
    pub stack: bool,
    /// One that may hold several blocks. It goes inside the other.
    pub blocks: bool,
}

impl Wrap {
    pub(super) fn count(self) -> usize {
        usize::from(self.stack) + usize::from(self.blocks)
    }
}

impl Lent {
    pub fn new(context: &Context) -> Self {
        let scope = |suits: fn(&OpKind) -> bool| {
            let mut scopes = context.implementors::<InlineScope>();
            scopes
                .find(|(kind, _)| suits(kind))
                .map(|(kind, methods)| Scope {
                    name: kind.name(),
                    methods,
                })
        };
        Lent {
            jump: context
                .implementors::<Jump>()
                .next()
                .map(|(_, methods)| methods),
            block_scope: scope(|kind| kind.block_limits(0).max.is_none()),
            stack_scope: scope(OpKind::has_trait::<AutomaticAllocationScope>),
        }
    }

    /// The scopes of `wrap`, outermost first.
    pub fn scopes(self, wrap: Wrap) -> impl DoubleEndedIterator<Item = Scope> {
        [
            self.stack_scope.filter(|_| wrap.stack),
            self.block_scope.filter(|_| wrap.blocks),
        ]
        .into_iter()
        .flatten()
    }
}
