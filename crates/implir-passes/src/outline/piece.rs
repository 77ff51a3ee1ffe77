//! What is to be outlined, what flows in and out of it, and whether it may move.

use implir_ir::HashSet;
use implir_ir::prelude::*;

use crate::stack::frees_stack;

/// A run of ops, or all the blocks of a region.
pub(super) struct Piece {
    /// The outermost ops. The terminators of a region's blocks are among them.
    pub ops: Vec<OpId>,
    /// The region, if it is all its blocks that move.
    pub region: Option<RegionId>,
    /// What it uses from outside, in order, constants aside.
    pub inputs: Vec<ValueId>,
    pub constants: Vec<OpId>,
    /// For a run, its results that are used outside. For a region, what one of its exits yields.
    pub outputs: Vec<ValueId>,
}

pub(super) fn refusal(op: Op<'_>, reason: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::error(
        op.loc(),
        format_args!("'{}' is not outlined: {reason}", op.name()),
    )
}

/// Whether a terminator leaves its region.
pub(super) fn is_exit(op: Op<'_>) -> bool {
    op.has_trait::<ReturnLike>()
}

impl Piece {
    pub fn new(ops: &[Op<'_>], region: Option<Region<'_>>) -> Result<Self> {
        let mut piece = Piece {
            ops: ops.iter().map(|op| op.id()).collect(),
            region: region.map(Region::id),
            inputs: region
                .map(|region| region.arguments().ids().collect())
                .unwrap_or_default(),
            constants: Vec::new(),
            outputs: Vec::new(),
        };
        let inside: HashSet<OpId> = ops.iter().flat_map(|op| op.walk()).map(Op::id).collect();
        let is_outside = |value: Value<'_>| match value.defining_op() {
            Some(op) => !inside.contains(&op.id()),
            None => {
                Some(value.parent_region()) != region
                    && !inside.contains(&value.parent_block().parent_op().id())
            }
        };
        let mut seen = HashSet::new();
        for value in ops
            .iter()
            .flat_map(|op| op.walk())
            .flat_map(|op| op.operands().iter())
        {
            if is_outside(value) && seen.insert(value.id()) {
                match value
                    .defining_op()
                    .filter(|op| op.has_trait::<ConstantLike>() && !op.has_trait::<HasParent>())
                {
                    Some(constant) => piece.constants.push(constant.id()),
                    None => piece.inputs.push(value.id()),
                }
            }
        }
        let escapes = |value: &Value<'_>| value.users().any(|user| !inside.contains(&user.id()));
        match region {
            Some(_) => piece.outputs.extend(
                ops.iter()
                    .filter(|op| is_exit(**op))
                    .take(1)
                    .flat_map(|op| op.operands().ids()),
            ),
            None => {
                piece.outputs.extend(
                    ops.iter()
                        .flat_map(|op| op.results().iter())
                        .filter(escapes)
                        .map(Value::id),
                );
                check_order(ops)?;
            }
        }
        check_surroundings(ops[0])?;
        for op in ops {
            if region.is_none() || !is_exit(*op) {
                check_movable(*op, region.is_some())?;
            }
            check_stack(*op, &inside)?;
            if op.results().iter().filter(escapes).any(Value::is_pinned) {
                return Err(refusal(
                    *op,
                    "an affine op needs its result as a dimension or symbol, which a call's is not",
                ));
            }
        }
        Ok(piece)
    }
}

/// A call has unknown effects, which the ops around it must be able to bear.
fn check_surroundings(first: Op<'_>) -> Result {
    let around = first
        .ancestors()
        .take_while(|op| !op.has_trait::<FunctionOpInterface>() && !op.has_trait::<SymbolTable>());
    for outer in around {
        if !outer.has_trait::<RecursiveMemoryEffects>() && outer.own_effects().is_some() {
            return Err(refusal(
                first,
                format_args!(
                    "'{}' around it states its effects, and a call has unknown ones",
                    outer.name()
                ),
            ));
        } else if outer.results().iter().any(Value::is_pinned) {
            return Err(refusal(
                first,
                format_args!(
                    "an affine op needs '{}' around it to stay pure",
                    outer.name()
                ),
            ));
        }
    }
    Ok(())
}

fn check_movable(op: Op<'_>, branches_move: bool) -> Result {
    let stays_inside =
        branches_move && (!op.successors().is_empty() || op.has_trait::<NeverReturns>());
    if op.next().is_none()
        && op.might_have_trait::<Terminator>()
        && !stays_inside
        && needs_terminator(op)
    {
        Err(refusal(op, "it ends its block"))
    } else if op.has_trait::<HasParent>() {
        Err(refusal(op, "it must stand directly in the op around it"))
    } else if op.symbol_name().is_some() {
        Err(refusal(op, "it defines a symbol"))
    } else {
        Ok(())
    }
}

fn needs_terminator(op: Op<'_>) -> bool {
    op.has_trait::<Terminator>()
        || !op
            .parent_op()
            .is_some_and(|parent| parent.has_trait::<NoTerminator>())
}

/// In a graph or in unreachable code a use may come first, but not in a function's entry block.
fn check_order(ops: &[Op<'_>]) -> Result {
    let mut later: HashSet<ValueId> = ops.iter().flat_map(|op| op.results().ids()).collect();
    for op in ops {
        if op
            .walk()
            .flat_map(|op| op.operands().ids())
            .any(|value| later.contains(&value))
        {
            return Err(refusal(*op, "it uses a value before that is defined"));
        }
        for result in op.results().ids() {
            later.remove(&result);
        }
    }
    Ok(())
}

/// The new function frees its stack memory when it returns, so none may be reachable after that.
fn check_stack(outermost: Op<'_>, inside: &HashSet<OpId>) -> Result {
    let mut walk = outermost.walk();
    while let Some(op) = walk.next() {
        if frees_stack(op) {
            walk.skip_regions();
        }
        let on_stack: Vec<Option<Value<'_>>> = match op.own_effects() {
            Some(effects) => effects
                .iter()
                .filter(|effect| effect.kind == EffectKind::AllocateOnStack)
                .map(|effect| effect.on)
                .collect(),
            None if op.has_trait::<CallOpInterface>() => Vec::new(),
            None => op
                .results()
                .iter()
                .filter(|result| result.ty().is_memref())
                .map(Some)
                .collect(),
        };
        if !on_stack
            .into_iter()
            .all(|memory| memory.is_some_and(|memory| stays_inside(memory, inside)))
        {
            return Err(refusal(
                op,
                "stack memory that it may allocate could be used after the new function returns",
            ));
        }
    }
    Ok(())
}

/// Whether the address is only read and written through, by ops that move along, or viewed for that.
fn stays_inside(memory: Value<'_>, inside: &HashSet<OpId>) -> bool {
    let (mut pending, mut seen) = (vec![memory], HashSet::new());
    while let Some(address) = pending.pop() {
        for user in address
            .users()
            .filter(|user| seen.insert((user.id(), address.id())))
        {
            let Some(effects) = user.own_effects().filter(|_| inside.contains(&user.id())) else {
                return false;
            };
            let stores_it = effects
                .iter()
                .any(|effect| effect.kind == EffectKind::Write)
                && !effects.iter().any(|effect| effect.on == Some(address));
            if stores_it
                || user.has_regions()
                || user.has_trait::<Terminator>()
                || user.has_trait::<CallOpInterface>()
            {
                return false;
            }
            pending.extend(
                user.results()
                    .iter()
                    .filter(|result| effects.is_empty() || result.ty().is_memref()),
            );
        }
    }
    true
}
