//! The control-flow graph of a region: predecessors, reachability, cycles and dominance.

use crate::{BlockId, HashMap, Region};

const UNSEEN: u32 = u32::MAX;

/// A snapshot of the branches between the blocks of one region, with its dominator tree.
#[derive(Debug)]
pub struct Cfg {
    /// The reachable blocks in depth-first preorder, then the rest.
    blocks: Vec<BlockId>,
    numbers: HashMap<BlockId, u32>,
    reachable: usize,
    postorder: Vec<u32>,
    predecessor_starts: Vec<u32>,
    predecessors: Vec<u32>,
    dominator: Vec<u32>,
    /// Each block's subtree is `position..position + size` in a preorder of the dominator tree.
    position: Vec<u32>,
    size: Vec<u32>,
}

impl Cfg {
    /// Analyses a region, in near-linear time.
    pub fn new(region: Region<'_>) -> Self {
        let mut cfg = Cfg {
            blocks: Vec::with_capacity(region.len()),
            numbers: HashMap::with_capacity(region.len()),
            reachable: 0,
            postorder: Vec::with_capacity(region.len()),
            predecessor_starts: Vec::new(),
            predecessors: Vec::new(),
            dominator: Vec::new(),
            position: Vec::new(),
            size: Vec::new(),
        };
        cfg.search(region);
        cfg.list_predecessors(region);
        cfg.find_dominators();
        cfg.number_tree();
        cfg
    }

    /// Numbers a block that has no number yet.
    fn number(&mut self, block: BlockId) -> Option<u32> {
        let next = self.blocks.len() as u32;
        (*self.numbers.entry(block).or_insert(next) == next).then(|| {
            self.blocks.push(block);
            next
        })
    }

    /// Leaves each block's parent in the search tree as the first guess of its dominator.
    fn search(&mut self, region: Region<'_>) {
        let mut stack = Vec::new();
        if let Some(entry) = region.entry() {
            self.number(entry.id());
            self.dominator.push(0);
            stack.push((0, entry.successors()));
        }
        while let Some((parent, successors)) = stack.last_mut() {
            let parent = *parent;
            let Some(next) = successors.next() else {
                self.postorder.push(parent);
                stack.pop();
                continue;
            };
            if let Some(number) = self.number(next.id()) {
                self.dominator.push(parent);
                stack.push((number, next.successors()));
            }
        }
        self.reachable = self.blocks.len();
        if self.reachable < region.len() {
            for block in region.blocks() {
                self.number(block.id());
            }
        }
    }

    fn list_predecessors(&mut self, region: Region<'_>) {
        let numbers = &self.numbers;
        let mut edges = Vec::new();
        for block in region.blocks() {
            let from = numbers[&block.id()];
            edges.extend(
                block
                    .successors()
                    .filter_map(|to| Some((*numbers.get(&to.id())?, from))),
            );
        }
        edges.sort_by_key(|edge| edge.0);
        self.predecessor_starts = vec![0; self.blocks.len() + 1];
        for (to, _) in &edges {
            self.predecessor_starts[*to as usize + 1] += 1;
        }
        for index in 0..self.blocks.len() {
            self.predecessor_starts[index + 1] += self.predecessor_starts[index];
        }
        self.predecessors = edges.into_iter().map(|edge| edge.1).collect();
    }

    fn predecessors_of(&self, block: usize) -> &[u32] {
        let starts = &self.predecessor_starts;
        &self.predecessors[starts[block] as usize..starts[block + 1] as usize]
    }

    /// Semi-NCA: semidominators by path compression, then the nearest common ancestors.
    fn find_dominators(&mut self) {
        let count = self.reachable as u32;
        let mut semi: Vec<u32> = (0..count).collect();
        let mut best = semi.clone();
        let mut ancestor = self.dominator.clone();
        let mut path = Vec::new();
        for block in (1..self.reachable).rev() {
            for &from in self
                .predecessors_of(block)
                .iter()
                .filter(|from| **from < count)
            {
                let mut top = from as usize;
                while top > block && ancestor[top] as usize > block {
                    path.push(top);
                    top = ancestor[top] as usize;
                }
                while let Some(below) = path.pop() {
                    best[below] = best[below].min(best[top]);
                    ancestor[below] = ancestor[top];
                    top = below;
                }
                semi[block] = semi[block].min(best[from as usize]);
            }
            best[block] = semi[block];
        }
        self.climb_to_dominators(&semi);
    }

    /// Each block also keeps a farther ancestor, chosen so that a climb takes a logarithmic number
    /// of steps. One step at a time is quadratic on a ladder of branches.
    fn climb_to_dominators(&mut self, semi: &[u32]) {
        let (mut far, mut depth) = (vec![0; semi.len()], vec![0u32; semi.len()]);
        for block in 1..semi.len() {
            let (mut above, semi) = (self.dominator[block] as usize, semi[block] as usize);
            while above > semi {
                above = if far[above] > semi {
                    far[above]
                } else {
                    self.dominator[above] as usize
                };
            }
            let is_even =
                depth[above] - depth[far[above]] == depth[far[above]] - depth[far[far[above]]];
            far[block] = if is_even { far[far[above]] } else { above };
            (self.dominator[block], depth[block]) = (above as u32, depth[above] + 1);
        }
    }

    fn number_tree(&mut self) {
        self.size = vec![1; self.reachable];
        for block in (1..self.reachable).rev() {
            self.size[self.dominator[block] as usize] += self.size[block];
        }
        self.position = vec![0; self.reachable];
        let mut free = vec![1; self.reachable];
        for block in 1..self.reachable {
            let parent = self.dominator[block] as usize;
            self.position[block] = free[parent];
            free[parent] += self.size[block];
            free[block] = self.position[block] + 1;
        }
    }

    fn reachable_number(&self, block: BlockId) -> Option<usize> {
        self.numbers
            .get(&block)
            .map(|number| *number as usize)
            .filter(|n| *n < self.reachable)
    }

    /// Whether a path leads from the entry to `block`.
    pub fn is_reachable(&self, block: BlockId) -> bool {
        self.reachable_number(block).is_some()
    }

    /// The source of each edge into `block`, in the order of the text.
    pub fn predecessors(&self, block: BlockId) -> impl Iterator<Item = BlockId> + '_ {
        let sources = self.predecessors_of(self.numbers[&block] as usize);
        sources.iter().map(|source| self.blocks[*source as usize])
    }

    /// The reachable blocks, each before its successors unless they close a cycle.
    pub fn reverse_postorder(&self) -> impl DoubleEndedIterator<Item = BlockId> + '_ {
        self.postorder
            .iter()
            .rev()
            .map(|block| self.blocks[*block as usize])
    }

    /// The reachable blocks with their depth in the dominator tree, each subtree in one run.
    pub fn dominator_preorder(&self) -> Vec<(BlockId, usize)> {
        let mut order: Vec<_> = self.blocks[..self.reachable]
            .iter()
            .map(|id| (*id, 0))
            .collect();
        for block in 1..self.reachable {
            let depth = order[self.position[self.dominator[block] as usize] as usize].1 + 1;
            order[self.position[block] as usize] = (self.blocks[block], depth);
        }
        order
    }

    /// The nearest other block that every path to `block` passes through.
    pub fn immediate_dominator(&self, block: BlockId) -> Option<BlockId> {
        let block = self.reachable_number(block).filter(|number| *number > 0)?;
        Some(self.blocks[self.dominator[block] as usize])
    }

    /// Whether every path from the entry to `b` passes through `a`. True if there is no such path.
    pub fn dominates(&self, a: BlockId, b: BlockId) -> bool {
        let Some(b) = self.reachable_number(b) else {
            return true;
        };
        self.reachable_number(a)
            .is_some_and(|a| self.position[b].wrapping_sub(self.position[a]) < self.size[a])
    }

    /// The reachable blocks that lie on a cycle of branches, a list per strongly connected group.
    pub fn cycles(&self) -> Vec<Vec<BlockId>> {
        let mut group_of = vec![UNSEEN; self.reachable];
        let (mut cycles, mut group) = (Vec::new(), Vec::new());
        for &head in self.postorder.iter().rev() {
            if group_of[head as usize] != UNSEEN {
                continue;
            }
            group_of[head as usize] = head;
            group.push(head);
            let mut visited = 0;
            while let Some(&block) = group.get(visited) {
                visited += 1;
                for &from in self.predecessors_of(block as usize) {
                    if group_of.get(from as usize) == Some(&UNSEEN) {
                        group_of[from as usize] = head;
                        group.push(from);
                    }
                }
            }
            if group.len() > 1 || self.predecessors_of(head as usize).contains(&head) {
                cycles.push(
                    group
                        .iter()
                        .map(|block| self.blocks[*block as usize])
                        .collect(),
                );
            }
            group.clear();
        }
        cycles
    }
}
