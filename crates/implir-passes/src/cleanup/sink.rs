//! Sinking ops into the conditional regions that use them. Each op moves once.

use implir_ir::prelude::*;
use implir_ir::{Dominance, HashSet, IdMap, grow_stack};

use crate::behaviour::{Behaviours, May, local_ops, local_regions, needs_of_code_motion};
use crate::{Need, Pass, PassContext, Scope};

/// Moves each effect-free op that is not convergent into the innermost region that holds all its
/// users, as far as the regions on the way run at most once.
#[derive(Clone, Copy, Default, Debug)]
pub struct ControlFlowSink;

impl Pass for ControlFlowSink {
    fn name(&self) -> &'static str {
        "control-flow-sink"
    }

    fn summary(&self) -> &'static str {
        "Move effect-free ops into the conditional regions that use them"
    }

    fn scope(&self) -> Scope {
        Scope::Local
    }

    fn needs(&self, context: &Context) -> Vec<Need> {
        needs_of_code_motion(context)
    }

    fn run(&self, ir: &mut Ir, root: OpId, cx: &mut PassContext) -> Result {
        let tree = RegionTree::new(ir.op(root));
        if tree.nodes.iter().all(|node| node.fence == node.depth) {
            return Ok(());
        }
        let (mut behaviours, mut dominance) =
            (Behaviours::for_code_motion(cx), Dominance::default());
        let needed = values_with_roles(ir.op(root));
        let ops: Vec<OpId> = local_ops(ir.op(root))
            .filter(|op| is_movable(*op, &needed))
            .map(Op::id)
            .collect();
        // Users move first, so that what they use can follow.
        for op in ops.into_iter().rev() {
            let view = ir.op(op);
            if let Some(target) = tree.target(view)
                && !behaviours.of(view).any(May::TOUCH_MEMORY.or(May::CONVERGE))
                && follows_its_operands(view, &mut dominance)
                && let Some(entry) = ir.region(target).entry()
            {
                ir.move_op(op, Position::Start(entry.id()));
            }
        }
        Ok(())
    }
}

fn is_movable(op: Op<'_>, needed: &HashSet<ValueId>) -> bool {
    !op.has_trait::<Terminator>()
        && !op.has_trait::<HasParent>()
        && !op.has_trait::<Symbol>()
        && !op.owns_body()
        && (op.has_trait::<ConstantLike>()
            || !op.results().ids().any(|result| needed.contains(&result)))
}

/// Not so in a graph or in unreachable code.
fn follows_its_operands(op: Op<'_>, dominance: &mut Dominance) -> bool {
    op.parent_block()
        .is_some_and(|block| match block.is_entry() {
            true => !block.region().is_graph(),
            false => dominance.cfg(block.region()).is_reachable(block.id()),
        })
}

/// The values that affine dimensions and symbols rest on, which may be valid only where they are.
fn values_with_roles(root: Op<'_>) -> HashSet<ValueId> {
    let mut seen = HashSet::new();
    for user in local_ops(root).filter_map(|op| op.interface::<AffineOperands>()) {
        user.collect_sources(&mut seen);
    }
    seen.into_iter().map(|(value, _)| value).collect()
}

struct Node {
    region: Option<RegionId>,
    parent: usize,
    /// A farther ancestor, chosen so that a climb takes a logarithmic number of steps.
    jump: usize,
    depth: usize,
    /// The depth of the innermost region around or at this one that nothing may sink into.
    fence: usize,
    /// The last node inside it. Nodes are numbered in preorder.
    last: usize,
}

/// The regions as they were nested before anything moved. An op with regions only ever moves
/// deeper, so a region that held another still does.
struct RegionTree {
    nodes: Vec<Node>,
    numbers: IdMap<RegionId, usize>,
}

impl RegionTree {
    fn new(root: Op<'_>) -> Self {
        let top = Node {
            region: None,
            parent: 0,
            jump: 0,
            depth: 0,
            fence: 0,
            last: usize::MAX,
        };
        let mut tree = RegionTree {
            nodes: vec![top],
            numbers: IdMap::default(),
        };
        if local_regions(root).nth(root.regions().len()).is_some() {
            tree.add_regions(root, 0);
        }
        tree
    }

    fn add_regions(&mut self, op: Op<'_>, parent: usize) {
        for region in op.regions().iter() {
            let (number, above) = (self.nodes.len(), &self.nodes[parent]);
            let far = &self.nodes[above.jump];
            let is_even = above.depth - far.depth == far.depth - self.nodes[far.jump].depth;
            let is_open =
                parent > 0 && !op.has_trait::<AffineScope>() && region.runs_at_most_once();
            self.nodes.push(Node {
                region: Some(region.id()),
                parent,
                jump: if is_even { far.jump } else { parent },
                depth: above.depth + 1,
                fence: if is_open {
                    above.fence
                } else {
                    above.depth + 1
                },
                last: number,
            });
            self.numbers[region.id()] = number;
            for inner in region
                .ops()
                .filter(|op| op.has_regions() && !op.owns_body())
            {
                grow_stack(|| self.add_regions(inner, number));
            }
            self.nodes[number].last = self.nodes.len() - 1;
        }
    }

    fn number(&self, op: Op<'_>) -> usize {
        op.parent_region()
            .map_or(0, |region| self.numbers[region.id()])
    }

    /// The innermost region that `op` can sink into, if there is any.
    fn target(&self, op: Op<'_>) -> Option<RegionId> {
        let home = self.number(op);
        let (mut first, mut last) = (usize::MAX, 0);
        for user in op
            .results()
            .iter()
            .flat_map(Value::users)
            .map(|user| self.number(user))
        {
            if user <= home || user > self.nodes[home].last {
                return None;
            }
            (first, last) = (first.min(user), last.max(user));
        }
        let fits = |node: &Node| node.last >= last && node.fence <= self.nodes[home].depth;
        let mut node = self.nodes.get(first)?;
        while !fits(node) {
            let far = &self.nodes[node.jump];
            node = if fits(far) {
                &self.nodes[node.parent]
            } else {
                far
            };
        }
        node.region.filter(|_| node.depth > self.nodes[home].depth)
    }
}
