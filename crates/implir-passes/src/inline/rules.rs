//! The rules that one call is judged by.

use implir_analysis::calls::{CallGraph, NodeId};
use implir_ir::limits::MAX_REGION_DEPTH;
use implir_ir::traits::{
    AffineScope, CallOpInterfaceRef, ConditionallyInlinable, HasOnlyGraphRegion, HasParent,
    Terminator,
};
use implir_ir::{Op, Type};

use super::affine::{RoleCheckers, check_results};
use super::reason::{NAMED_MEMBERS, Reason, Refusal, StackHazard};
use super::scopes::{Lent, Wrap};
use super::site::Site;
use super::summary::Summary;

/// A call with a known target, and all that is known of both ends.
pub(super) struct Case<'a, 'd> {
    pub graph: &'d CallGraph,
    pub call: CallOpInterfaceRef<'a>,
    pub site: Site,
    pub target: NodeId,
    pub callee: &'d Summary,
    pub lent: Lent,
    pub may_wrap: bool,
    /// How many regions are around the body of the caller.
    pub caller_depth: usize,
    pub caller_may_recurse: bool,
    /// Whether the callee would add too much to a frame that outlives the call.
    pub overfills_frame: bool,
    /// The blocks that earlier calls add to the region of this one.
    pub blocks_added: u64,
}

impl<'a> Case<'a, '_> {
    /// How to inline the call, or all that forbids it. `stack_hazard` is asked only if needed.
    pub fn judge(
        &self,
        stack_hazard: impl FnOnce() -> Option<StackHazard>,
        roles: &mut RoleCheckers<'a>,
    ) -> Result<Wrap, Vec<Refusal>> {
        let function = self.call.ir().op(self.graph[self.target].op);
        let parameters = self.parameters(function).map_err(|refusal| vec![refusal])?;
        let mut refusals = Vec::new();
        refusals.extend(self.callee.obstacle.as_deref().cloned());
        refusals.extend(self.types(parameters));
        refusals.extend(self.surroundings(function));
        let wrap = self.wrap(stack_hazard, &mut refusals);
        refusals.extend(self.moved_ops(wrap));
        refusals.extend(self.affine(wrap, roles));
        if self.caller_depth + self.site.depth + wrap.count() + self.callee.depth
            >= MAX_REGION_DEPTH
        {
            refusals.push(Reason::TooDeep.at(self.call.loc()));
        }
        if refusals.is_empty() {
            Ok(wrap)
        } else {
            Err(refusals)
        }
    }

    /// The rules after which no other is worth asking.
    fn parameters(&self, function: Op<'_>) -> Result<&[Type], Refusal> {
        let (ir, cycle) = (function.ir(), self.graph.cycle_of(self.target));
        if self.call.has_trait::<Terminator>() || self.call.has_regions() {
            Err(Reason::NotAPlainCall.at(self.call.loc()))
        } else if self.call.attr("no_inline").is_some() {
            Err(Reason::NoInline.at(self.call.loc()))
        } else if function.attr("no_inline").is_some() {
            Err(Reason::NoInline.at(function.loc()))
        } else if !cycle.is_empty() {
            let named = cycle.iter().take(NAMED_MEMBERS);
            let members = named
                .filter_map(|node| ir.op(self.graph[*node].op).symbol_name())
                .collect();
            Err(Reason::Recursion {
                members,
                count: cycle.len(),
            }
            .at(function.loc()))
        } else {
            self.callee
                .parameters
                .as_deref()
                .ok_or_else(|| Reason::Declaration.at(function.loc()))
        }
    }

    fn types(&self, parameters: &[Type]) -> Option<Refusal> {
        let convert = |from: &[Type], to: &[Type]| {
            if from.len() != to.len() {
                return Some(Reason::Arity);
            }
            let conversion = self.call.methods().conversion;
            let mut pairs = from.iter().copied().zip(to.iter().copied());
            let (from, to) =
                pairs.find(|&(from, to)| from != to && conversion(from, to).is_none())?;
            Some(Reason::TypeMismatch { from, to })
        };
        let (arguments, results) = (
            self.call.call_arguments().type_list(),
            self.call.results().type_list(),
        );
        let at_call = convert(&arguments, parameters).map(|reason| reason.at(self.call.loc()));
        at_call.or_else(|| {
            self.callee
                .returns
                .iter()
                .find_map(|(loc, types)| Some(convert(types, &results)?.at(*loc)))
        })
    }

    fn surroundings(&self, function: Op<'_>) -> Option<Refusal> {
        let node = &self.graph[self.target];
        let names_symbols = !node.mentions.is_empty() || !node.calls.is_empty();
        let table = |op: Op<'_>| op.nearest_symbol_table().map(Op::id);
        if let Some(unknown) = self.site.unknown.map(|op| self.call.ir().op(op)) {
            Some(Reason::Unregistered { op: unknown.name() }.at(unknown.loc()))
        } else if !self.site.is_ordered {
            Some(Reason::ArgumentDefinedLater.at(self.call.loc()))
        } else if names_symbols && table(*self.call) != table(function) {
            Some(Reason::OtherSymbolTable.at(function.loc()))
        } else {
            None
        }
    }

    /// The scopes that are needed. Where one may not be used, its refusal is added instead.
    fn wrap(
        &self,
        stack_hazard: impl FnOnce() -> Option<StackHazard>,
        refusals: &mut Vec<Refusal>,
    ) -> Wrap {
        let mut wrap = Wrap::default();
        let branches = self.callee.added_blocks > 0;
        // LLVM hoists a fixed-size allocation into the frame, even out of a scope.
        if let Some(loc) = self.callee.allocation.filter(|_| self.caller_may_recurse) {
            refusals.push(Reason::StackLifetime(StackHazard::Recursion).at(loc));
        } else if let Some(loc) = self.callee.allocation.filter(|_| self.overfills_frame) {
            refusals.push(Reason::StackLifetime(StackHazard::FrameSize).at(loc));
        } else if let Some(loc) = self.callee.frame_allocation
            && let Some(hazard) = stack_hazard()
        {
            wrap.stack = self.may_wrap
                && self.lent.stack_scope.is_some()
                && (!branches || self.lent.block_scope.is_some());
            wrap.blocks = wrap.stack && branches;
            refusals.extend((!wrap.stack).then(|| Reason::StackLifetime(hazard).at(loc)));
        }
        if !wrap.stack
            && let Some(refusal) = self.region()
        {
            wrap.blocks = self.may_wrap && self.lent.block_scope.is_some();
            refusals.extend((!wrap.blocks).then_some(refusal));
        }
        if branches && self.lent.jump.is_none() {
            refusals.push(Reason::CannotBranch.at(self.call.loc()));
        }
        wrap
    }

    /// Whether the region of the call can take the callee's blocks.
    fn region(&self) -> Option<Refusal> {
        let (block, added) = (self.call.parent_block()?, self.callee.added_blocks);
        let (region, parent) = (block.region(), block.parent_op());
        if (added > 0 || self.callee.has_effects) && region.is_declared_graph() {
            let chain = parent.kind().explain::<HasOnlyGraphRegion>();
            return Some(
                Reason::GraphRegion {
                    parent: parent.name(),
                    chain,
                }
                .at(parent.loc()),
            );
        } else if added == 0 {
            return None;
        }
        let total = (region.len() as u64)
            .saturating_add(self.blocks_added)
            .saturating_add(added);
        let total = usize::try_from(total).unwrap_or(usize::MAX);
        if let Some(limit) = region.block_limits().max.filter(|limit| total > *limit) {
            let chain = region
                .field()
                .and_then(|field| parent.kind().explain_block_limit(field, total));
            let reason = Reason::BlockLimit {
                blocks: self.callee.blocks,
                parent: parent.name(),
                limit,
                chain,
            };
            return Some(reason.at(parent.loc()));
        }
        block
            .terminator()
            .is_none()
            .then(|| Reason::CannotBranch.at(parent.loc()))
    }

    fn moved_ops(&self, wrap: Wrap) -> Option<Refusal> {
        let ir = self.call.ir();
        let declined = self.callee.conditional.iter().find_map(|op| {
            let op = ir.op(*op).interface::<ConditionallyInlinable>()?;
            Some(
                Reason::Declined {
                    op: op.name(),
                    why: op.inlining_obstacle(*self.call)?,
                }
                .at(op.loc()),
            )
        });
        declined.or_else(|| {
            let mut anchored = self.callee.anchored.iter().map(|op| ir.op(*op)).peekable();
            anchored.peek()?;
            let innermost = self.lent.scopes(wrap).next_back().map(|scope| scope.name);
            let parent = innermost.or(self.call.parent_op().map(Op::name))?;
            let op = anchored.find(|op| !op.admits_parent(parent))?;
            let chain = op.kind().explain::<HasParent>();
            Some(
                Reason::ParentConstraint {
                    op: op.name(),
                    parent,
                    chain,
                }
                .at(op.loc()),
            )
        })
    }

    fn affine(&self, wrap: Wrap, roles: &mut RoleCheckers<'a>) -> Option<Refusal> {
        let needs = self.callee.affine.as_ref().filter(|_| {
            wrap.count() > 0
                || !self
                    .call
                    .parent_op()
                    .is_some_and(|parent| parent.has_trait::<AffineScope>())
        });
        let inside = needs
            .and_then(|needs| needs.check_nested(*self.call, self.call.call_arguments(), roles));
        inside.or_else(|| check_results(*self.call))
    }
}
