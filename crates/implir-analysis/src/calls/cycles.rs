//! Strongly connected components, by Tarjan's algorithm with an explicit stack.

use std::ops::Range;

use super::NodeId;

const UNSEEN: u32 = u32::MAX;

/// The groups of functions that reach each other, over any choice of edges.
#[derive(Debug)]
pub struct Components {
    order: Vec<NodeId>,
    /// Per node, the part of `order` that is its cycle. Empty if it is on none.
    cycles: Vec<Range<u32>>,
}

impl Components {
    /// Groups `count` nodes. `edges` lists where the node at an index leads.
    pub fn new<I: Iterator<Item = NodeId>>(count: usize, edges: impl Fn(usize) -> I) -> Self {
        let mut order = Vec::with_capacity(count);
        let mut cycles = vec![0..0; count];
        // The lowest position on `open` that a node is known to reach; `count` once it is done.
        let mut low = vec![UNSEEN; count];
        let (mut open, mut path) = (Vec::<NodeId>::new(), Vec::new());
        for root in (0..count as u32).map(NodeId) {
            let mut entering = (low[root.index()] == UNSEEN).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    low[node.index()] = open.len() as u32;
                    path.push((node, open.len(), edges(node.index())));
                    open.push(node);
                }
                let Some((node, position, next)) = path.last_mut() else {
                    break;
                };
                let (node, position) = (node.index(), *position);
                if let Some(next) = next.next() {
                    entering = (low[next.index()] == UNSEEN).then_some(next);
                    low[node] = low[node].min(low[next.index()]);
                    continue;
                }
                path.pop();
                if let Some((parent, ..)) = path.last() {
                    low[parent.index()] = low[parent.index()].min(low[node]);
                }
                if low[node] as usize == position {
                    let size = open.len() - position;
                    let recurses = size > 1 || edges(node).any(|next| next.index() == node);
                    let start = order.len() as u32;
                    open[position..].sort_unstable();
                    for member in open.drain(position..) {
                        low[member.index()] = count as u32;
                        cycles[member.index()] =
                            start..start + if recurses { size as u32 } else { 0 };
                        order.push(member);
                    }
                }
            }
        }
        Components { order, cycles }
    }

    /// All nodes, each after those that it leads to unless they are in one cycle.
    pub fn order(&self) -> &[NodeId] {
        &self.order
    }

    /// The nodes on a cycle with `node`, itself included, in order of id. Empty if it is on none.
    pub fn cycle_of(&self, node: NodeId) -> &[NodeId] {
        let range = &self.cycles[node.index()];
        &self.order[range.start as usize..range.end as usize]
    }
}
