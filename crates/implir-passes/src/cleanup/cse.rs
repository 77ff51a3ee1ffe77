//! Common subexpression elimination.

use std::hash::{BuildHasher, Hash, Hasher};

use implir_ir::prelude::*;
use implir_ir::{Cfg, IdMap, ScopedTable, grow_stack};

use crate::behaviour::{Behaviours, May, needs_of_code_motion};
use crate::equivalence::{Matcher, hash_header, hasher};
use crate::{Need, Pass, PassContext, Scope};

/// Replaces each op that repeats a dominating one, and erases dead ops.
///
/// Ops that read are merged within a block where nothing between them writes. Convergent ops are
/// merged only within a block.
#[derive(Clone, Copy, Default, Debug)]
pub struct Cse;

impl Pass for Cse {
    fn name(&self) -> &'static str {
        "cse"
    }

    fn summary(&self) -> &'static str {
        "Merge ops that compute the same"
    }

    fn title(&self) -> &'static str {
        "CSE"
    }

    fn scope(&self) -> Scope {
        Scope::Local
    }

    fn needs(&self, context: &Context) -> Vec<Need> {
        needs_of_code_motion(context)
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        let behaviours = Behaviours::for_code_motion(cx);
        let merger = cx.scratch::<Merger>();
        (merger.behaviours, merger.last_zone) = (behaviours, 0);
        merger.shapes.clear();
        merger.regions(ir, op, None);
        Ok(())
    }
}

/// A stretch of code. Two ops are merged only if they are filed under the same one.
type Zone = u32;

#[derive(Default)]
struct Merger {
    /// The ops that dominate the current one, each with the zone that it is filed under.
    table: ScopedTable<(OpId, Zone)>,
    /// For values in nested regions, a hash that their twins in another region share.
    shapes: IdMap<ValueId, Option<u64>>,
    behaviours: Behaviours,
    last_zone: Zone,
}

impl Merger {
    fn new_zone(&mut self) -> Zone {
        self.last_zone += 1;
        self.last_zone
    }

    /// Works through the regions of `op`, which see the zone `outer`. Returns a hash of what is left.
    fn regions(&mut self, ir: &mut Ir, op: OpId, outer: Option<Zone>) -> u64 {
        let mut shape = hasher().build_hasher();
        for index in 0..ir.op(op).regions().len() {
            let region = ir.op(op).region(index);
            let Some(entry) = region.entry() else {
                continue;
            };
            let (zone, start) = (outer.unwrap_or_else(|| self.new_zone()), self.table.mark());
            if region.len() == 1 {
                shape.write_u64(self.block(ir, entry.id(), zone, outer.is_some()));
            } else {
                region.id().hash(&mut shape);
                let mut starts = Vec::new();
                for (block, depth) in Cfg::new(region).dominator_preorder() {
                    self.table
                        .go_back(starts.get(depth).copied().unwrap_or(self.table.mark()));
                    starts.truncate(depth);
                    starts.push(self.table.mark());
                    self.block(ir, block, zone, false);
                }
            }
            self.table.go_back(start);
        }
        shape.finish()
    }

    /// If the block is `shaped`, returns a hash of it that does not depend on its own values' ids.
    fn block(&mut self, ir: &mut Ir, block: BlockId, visible: Zone, shaped: bool) -> u64 {
        let (this_block, mut since_write) = (self.new_zone(), self.new_zone());
        let is_graph = ir.block(block).region().is_graph();
        let mut shape = hasher().build_hasher();
        if shaped {
            for argument in ir.block(block).arguments().iter() {
                self.shapes[argument.id()] = Some(argument.number() as u64);
            }
        }
        let mut next = ir.block(block).first().map(Op::id);
        while let Some(op) = next {
            let mut view = ir.op(op);
            next = view.next().map(Op::id);
            if self.behaviours.is_dead(view) {
                ir.erase_op(op);
                continue;
            }
            let mut inside = 0;
            if view.has_regions() && !view.owns_body() {
                let outer = (!view.might_have_trait::<IsolatedFromAbove>()).then_some(visible);
                inside = grow_stack(|| self.regions(ir, op, outer));
                view = ir.op(op);
            }
            let may = self.behaviours.of(view);
            if may.any(May::WRITE) {
                since_write = self.new_zone();
            }
            let zone = match () {
                _ if may.any(May::WRITE.or(May::ALLOCATE)) || !is_mergeable(view) => None,
                _ if may.any(May::READ) => {
                    (!is_graph && !view.has_regions()).then_some(since_write)
                }
                _ if may.any(May::CONVERGE) => Some(this_block),
                _ => Some(visible),
            };
            if let Some(twin) = zone.and_then(|zone| self.find_or_file(view, zone, inside)) {
                ir.replace_op(op, &ir.op(twin).results().id_list());
            } else if shaped {
                shape.write_u64(self.give_shapes(view, inside, zone == Some(visible)));
            }
        }
        shape.finish()
    }

    fn find_or_file(&mut self, op: Op<'_>, zone: Zone, inside: u64) -> Option<OpId> {
        let hash = hash_op(op, inside ^ u64::from(zone), |value| {
            hasher().hash_one(value)
        });
        let is_twin = |&(other, filed): &(OpId, Zone)| {
            filed == zone && Matcher::default().ops(op.ir().op(other), op)
        };
        let twin = self
            .table
            .find_or_insert(hash as u32, is_twin, (op.id(), zone));
        twin.map(|(twin, _)| twin)
    }

    fn give_shapes(&mut self, op: Op<'_>, inside: u64, is_pure: bool) -> u64 {
        let shape = hash_op(op, inside, |value| {
            self.shapes[value].unwrap_or_else(|| hasher().hash_one(value))
        });
        for result in op.results().iter().filter(|_| is_pure) {
            self.shapes[result.id()] = Some(shape.wrapping_add(result.number() as u64));
        }
        shape
    }
}

fn is_mergeable(op: Op<'_>) -> bool {
    !op.results().is_empty()
        && !op.has_trait::<Terminator>()
        && !op.has_trait::<Symbol>()
        && !op.owns_body()
}

#[inline]
fn hash_op(op: Op<'_>, seed: u64, hash_value: impl Fn(ValueId) -> u64) -> u64 {
    let mut state = hasher().build_hasher();
    hash_header(op, &mut state);
    let twist = if op.has_trait::<Commutative>() { 1 } else { 31 };
    let operands = op.operands().ids().map(hash_value);
    state.write_u64(operands.fold(0, |sum: u64, operand| {
        sum.wrapping_mul(twist).wrapping_add(operand)
    }));
    state.write_u64(seed);
    state.finish()
}
