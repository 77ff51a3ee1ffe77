//! What legality needs to know of a function, as it will be after its own calls are inlined.

use implir_ir::traits::{
    AffineOperands, CallOpInterface, CallableOpInterface, ConditionallyInlinable, HasParent,
    Inlinable, IsolatedFromAbove, NeverReturns, ReturnLike, Terminator,
};
use implir_ir::{Loc, Op, OpId, Region, TypeList, grow_stack};
use smallvec::SmallVec;

use super::affine::AffineNeeds;
use super::reason::{Reason, Refusal};
use crate::stack::{allocates_on_stack, fixed_bytes, frees_stack};

#[derive(Default)]
pub(super) struct Summary {
    /// The ops that inlining it creates, with any branches that replace its returns.
    pub ops: u64,
    /// The calls that are expanded on the way.
    pub calls: u64,
    /// The blocks that it has.
    pub blocks: u64,
    /// The blocks that inlining it adds to the region of the call.
    pub added_blocks: u64,
    /// How deeply regions nest in it.
    pub depth: usize,

    /// Whether its own calls are inlined in place before it is copied.
    pub collapses: bool,
    /// What rules out every call of it.
    pub obstacle: Option<Box<Refusal>>,
    /// The types of its arguments, or `None` for a declaration.
    pub parameters: Option<TypeList>,
    /// Each list of types that it returns, and where.
    pub returns: SmallVec<[(Loc, TypeList); 1]>,
    /// Of each kind of top-level op that constrains its parent, one.
    pub anchored: Vec<OpId>,
    /// The ops that must be asked at each call.
    pub conditional: Vec<OpId>,
    /// A stack allocation that only its return frees.
    pub frame_allocation: Option<Loc>,
    /// Any stack allocation.
    pub allocation: Option<Loc>,
    /// The bytes of fixed-size stack allocations that may end up in its frame.
    pub frame_bytes: u64,
    pub has_effects: bool,
    pub has_calls: bool,
    /// Whether it can reach a call whose target is not known.
    pub reaches_unknown: bool,
    pub affine: Option<Box<AffineNeeds>>,
}

/// What an op inherits from the ops around it in the function.
#[derive(Clone, Copy)]
struct Nesting {
    depth: usize,
    in_stack_scope: bool,
}

impl Summary {
    /// Looks at a function's own ops. Its calls are added as they are decided.
    pub fn of(function: Op<'_>) -> Summary {
        let mut summary = Summary::default();
        let Some(body) = body_of(function) else {
            return summary;
        };
        summary.region(
            body,
            body,
            Nesting {
                depth: 0,
                in_stack_scope: false,
            },
        );
        summary.parameters = Some(body.arguments().type_list());
        summary.blocks = body.len() as u64;
        if !is_straight(body) {
            summary.added_blocks = summary.blocks;
        } else {
            summary.ops -= 1;
        }
        if !function.has_trait::<IsolatedFromAbove>() {
            let captures = |op: &Op<'_>| {
                op.operands()
                    .iter()
                    .any(|value| !body.contains(value.parent_region()))
            };
            if let Some(op) = body.walk().find(captures) {
                summary.obstruct(Reason::CapturesValue, op);
            }
        }
        summary
    }

    fn region(&mut self, body: Region<'_>, region: Region<'_>, nesting: Nesting) {
        self.depth = self.depth.max(nesting.depth);
        for op in region.ops() {
            self.ops += 1;
            if nesting.depth == 0 && op.has_trait::<ReturnLike>() {
                let types = op.operands().type_list();
                if !self.returns.iter().any(|known| known.1 == types) {
                    self.returns.push((op.loc(), types));
                }
                continue;
            }
            if !op.has_trait::<CallOpInterface>() {
                self.keep(op, nesting.depth == 0);
            }
            if allocates_on_stack(op) {
                self.allocation.get_or_insert(op.loc());
                self.frame_bytes = self.frame_bytes.saturating_add(fixed_bytes(op));
                if !nesting.in_stack_scope {
                    self.frame_allocation.get_or_insert(op.loc());
                }
            }
            if let Some(affine) = op.interface::<AffineOperands>() {
                AffineNeeds::add_op(&mut self.affine, body, affine);
            }
            if op.has_regions() {
                let in_stack_scope = nesting.in_stack_scope || frees_stack(op);
                let inner = Nesting {
                    depth: nesting.depth + 1,
                    in_stack_scope,
                };
                grow_stack(|| {
                    op.regions()
                        .iter()
                        .for_each(|region| self.region(body, region, inner))
                });
            }
        }
        if nesting.depth == 0
            && let Some(open) = region.blocks().find(|block| block.terminator().is_none())
        {
            self.obstruct(Reason::CannotBranch, open.parent_op());
        }
    }

    /// Accounts for an op that is copied as it is.
    pub fn keep(&mut self, op: Op<'_>, is_top_level: bool) {
        let has_effects = !op.own_effects().is_some_and(|effects| effects.is_empty());
        let leaves = is_top_level && op.has_trait::<Terminator>() && op.successors().is_empty();
        self.has_effects |= has_effects;
        if !op.is_registered() {
            self.obstruct(Reason::Unregistered { op: op.name() }, op);
        } else if leaves && !op.has_trait::<NeverReturns>() {
            self.obstruct(Reason::UnknownExit { op: op.name() }, op);
        } else if op.has_trait::<CallableOpInterface>() {
            self.obstruct(Reason::NotInlinable { op: op.name() }, op);
        } else if op.has_trait::<ConditionallyInlinable>() {
            self.conditional.push(op.id());
        } else if (has_effects || op.has_regions()) && !op.has_trait::<Inlinable>() {
            self.obstruct(Reason::NotInlinable { op: op.name() }, op);
        }
        if is_top_level && op.has_trait::<HasParent>() {
            self.anchor(op);
        }
    }

    pub fn anchor(&mut self, op: Op<'_>) {
        if !self
            .anchored
            .iter()
            .any(|known| op.ir().op(*known).kind().id() == op.kind().id())
        {
            self.anchored.push(op.id());
        }
    }

    fn obstruct(&mut self, reason: Reason, op: Op<'_>) {
        self.obstacle
            .get_or_insert_with(|| Box::new(reason.at(op.loc())));
    }

    /// Whether it has a body, and leaves nothing behind that takes stack memory.
    pub fn is_leaf(&self) -> bool {
        self.parameters.is_some() && !self.has_calls && self.allocation.is_none()
    }
}

pub(super) fn body_of(function: Op<'_>) -> Option<Region<'_>> {
    function.interface::<CallableOpInterface>()?.callable_body()
}

/// Whether a body is one block that returns, so that it needs no branch.
pub(super) fn is_straight(body: Region<'_>) -> bool {
    let last = body.entry().and_then(|entry| entry.last());
    body.len() == 1 && last.is_some_and(|last| last.has_trait::<ReturnLike>())
}
