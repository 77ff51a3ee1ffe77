//! An order of blocks in which each loop is one run, with its header first.

use implir_ir::prelude::*;
use implir_ir::{Cfg, HashMap};

/// Loops nested more deeply than this are not told apart, which keeps the time linear.
const NESTED_LOOPS: usize = 32;

/// The reachable blocks of a region. An edge leads backwards only to the header of a loop around it.
pub(super) struct Layout {
    pub blocks: Vec<BlockId>,
    pub positions: HashMap<BlockId, usize>,
    /// For each header, the loop that it starts.
    pub loops: Vec<Option<Extent>>,
}

#[derive(Clone, Copy)]
pub(super) struct Extent {
    /// The position after its last block.
    pub end: usize,
    /// Whether its blocks were left in an order that does not keep the rule for edges.
    pub is_tangled: bool,
}

impl Layout {
    pub fn new(region: Region<'_>) -> Self {
        let cfg = Cfg::new(region);
        let blocks: Vec<BlockId> = cfg.reverse_postorder().collect();
        let mut layout = Layout {
            blocks: Vec::with_capacity(blocks.len()),
            positions: HashMap::new(),
            loops: vec![None; blocks.len()],
        };
        layout.place(&cfg, &blocks, 0);
        layout.positions = layout.blocks.iter().copied().zip(0..).collect();
        layout
    }

    /// Appends `blocks`, which are in reverse postorder. In that order, what reaches a block and is
    /// not yet placed is its strongly connected component.
    fn place(&mut self, cfg: &Cfg, blocks: &[BlockId], depth: usize) {
        let mut unplaced: HashMap<BlockId, usize> = blocks.iter().copied().zip(0..).collect();
        let mut members = Vec::new();
        for &first in blocks {
            members.clear();
            members.extend(unplaced.remove(&first));
            let mut visited = 0;
            while let Some(&member) = members.get(visited) {
                visited += 1;
                members.extend(
                    cfg.predecessors(blocks[member])
                        .filter_map(|from| unplaced.remove(&from)),
                );
            }
            if members.is_empty() {
                continue;
            }
            let start = self.blocks.len();
            self.blocks.push(first);
            if members.len() > 1 || cfg.predecessors(first).any(|from| from == first) {
                members.sort_unstable();
                let body: Vec<BlockId> = members[1..].iter().map(|at| blocks[*at]).collect();
                let is_tangled = depth == NESTED_LOOPS;
                match is_tangled {
                    true => self.blocks.extend(body),
                    false => self.place(cfg, &body, depth + 1),
                }
                let end = self.blocks.len();
                self.loops[start] = Some(Extent { end, is_tangled });
            }
        }
    }
}
