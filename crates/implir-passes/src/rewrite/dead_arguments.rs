//! Erasing block arguments that carry nothing new, or nothing that is needed.

use implir_ir::prelude::*;
use implir_ir::{HashMap, HashSet, IdMap};

use super::order::flow_order;
use crate::behaviour::{local_ops, local_regions};

/// The values that branches pass to each block argument.
#[derive(Default)]
struct Flow {
    sources: HashMap<ValueId, ValueList>,
    /// The blocks that an op branches to without saying what it passes.
    opaque: HashSet<BlockId>,
    branches: Vec<OpId>,
    /// The blocks that have arguments and are not entries.
    blocks: Vec<BlockId>,
}

impl Flow {
    fn new(root: Op<'_>) -> Self {
        let mut flow = Flow::default();
        for block in local_regions(root)
            .filter(|region| region.len() > 1)
            .flat_map(flow_order)
        {
            let block = root.ir().block(block);
            if !block.is_entry() && !block.arguments().is_empty() {
                flow.blocks.push(block.id());
            }
            let Some(branch) = block
                .last()
                .and_then(|op| op.interface::<BranchOpInterface>())
            else {
                flow.opaque.extend(block.successors().map(Block::id));
                continue;
            };
            flow.branches.push(branch.id());
            for (to, passed) in block.successors().zip(branch.all_successor_operands()) {
                for (argument, source) in to.arguments().ids().zip(passed.ids()) {
                    flow.sources.entry(argument).or_default().push(source);
                }
            }
        }
        flow
    }
}

/// Replaces each argument that is always passed one value, then erases the arguments and ops that
/// only feed each other.
pub(super) fn simplify_arguments(ir: &mut Ir, root: OpId) -> bool {
    let flow = Flow::new(ir.op(root));
    if flow.blocks.is_empty() {
        return false;
    }
    let flow = if replace_redundant(ir, &flow) {
        Flow::new(ir.op(root))
    } else {
        flow
    };
    let live = find_live(ir.op(root), &flow);
    let is_dead = |op: &Op<'_>| is_removable(*op) && !op.results().ids().any(|result| live[result]);
    let dead_ops: Vec<OpId> = local_ops(ir.op(root)).filter(is_dead).map(Op::id).collect();
    let has_dead = |block: &BlockId| {
        ir.block(*block)
            .arguments()
            .ids()
            .any(|argument| !live[argument])
    };
    let dead_blocks: Vec<BlockId> = flow.blocks.iter().copied().filter(has_dead).collect();
    for &branch in &flow.branches {
        drop_dead_operands(ir, branch, &live);
    }
    for &op in &dead_ops {
        ir.set_operands(op, &[]);
    }
    for &op in &dead_ops {
        ir.erase_op(op);
    }
    for &block in &dead_blocks {
        let arguments = ir.block(block).arguments().id_list();
        ir.erase_arguments(block, |index| !live[arguments[index]]);
    }
    !dead_ops.is_empty() || !dead_blocks.is_empty()
}

fn replace_redundant(ir: &mut Ir, flow: &Flow) -> bool {
    let mut replaced: HashMap<ValueId, ValueId> = HashMap::new();
    for &block in flow
        .blocks
        .iter()
        .filter(|block| !flow.opaque.contains(*block))
    {
        for argument in ir.block(block).arguments().id_list() {
            let current = |source: &ValueId| {
                std::iter::successors(Some(*source), |old| replaced.get(old).copied()).last()
            };
            let sources = flow.sources.get(&argument).into_iter().flatten();
            let mut sources = sources
                .filter_map(current)
                .filter(|source| *source != argument);
            if let Some(first) = sources
                .next()
                .filter(|first| sources.all(|other| other == *first))
            {
                ir.replace_uses(argument, first);
                replaced.insert(argument, first);
            }
        }
    }
    !replaced.is_empty()
}

fn is_removable(op: Op<'_>) -> bool {
    !op.results().is_empty()
        && !op.has_regions()
        && !op.has_trait::<Terminator>()
        && !op.has_trait::<Symbol>()
        && op.is_memory_effect_free()
}

fn find_live(root: Op<'_>, flow: &Flow) -> IdMap<ValueId, bool> {
    let ir = root.ir();
    let mut pending: Vec<ValueId> = flow
        .opaque
        .iter()
        .flat_map(|block| ir.block(*block).arguments().ids())
        .collect();
    // How many of an op's uses of each value do more than pass it on.
    let mut own_uses: IdMap<ValueId, u32> = IdMap::default();
    for op in local_ops(root).filter(|op| !is_removable(*op)) {
        let Some(branch) = op.interface::<BranchOpInterface>() else {
            pending.extend(op.operands().ids());
            continue;
        };
        op.operands().ids().for_each(|value| own_uses[value] += 1);
        let passed = branch
            .all_successor_operands()
            .into_iter()
            .flat_map(Values::ids);
        passed.for_each(|value| own_uses[value] = own_uses[value].saturating_sub(1));
        pending.extend(
            op.operands()
                .ids()
                .filter(|value| std::mem::take(&mut own_uses[*value]) > 0),
        );
    }
    let mut live = IdMap::default();
    while let Some(value) = pending.pop() {
        if !std::mem::replace(&mut live[value], true) {
            match ir.value(value).defining_op() {
                Some(op) if is_removable(op) => pending.extend(op.operands().ids()),
                Some(_) => {}
                None => pending.extend(flow.sources.get(&value).into_iter().flatten()),
            }
        }
    }
    live
}

fn drop_dead_operands(ir: &mut Ir, op: OpId, live: &IdMap<ValueId, bool>) {
    let branch = ir
        .op(op)
        .interface::<BranchOpInterface>()
        .expect("only branches were listed");
    if branch
        .successors()
        .iter()
        .all(|to| to.arguments().ids().all(|argument| live[argument]))
    {
        return;
    }
    let kept = branch
        .successors()
        .iter()
        .zip(branch.all_successor_operands())
        .map(|(to, passed)| {
            let pairs = passed.ids().zip(to.arguments().ids());
            pairs
                .filter(|(_, argument)| live[*argument])
                .map(|(value, _)| value)
                .collect()
        });
    let kept: Vec<ValueList> = kept.collect();
    (branch.methods().set_all_successor_operands)(ir, op, &kept);
}
