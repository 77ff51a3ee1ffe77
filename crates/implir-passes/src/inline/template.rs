//! A function's body as a flat list of steps, so that each copy needs no walk and no lookups.
//!
//! Values and blocks are numbered densely. Blocks come in reverse postorder, so a value is made
//! before it is used, except in graph regions and unreachable blocks. Such uses are marked late.

use std::ops::Range;

use implir_ir::traits::{CallOpInterface, ReturnLike};
use implir_ir::{
    BlockId, Cfg, HashMap, IdMap, Op, OpId, Region, RegionId, ValueId, Values, grow_stack,
};

use super::decide::Choice;
use super::summary::is_straight;

#[derive(Clone)]
pub(super) enum Step {
    /// Copies an op. Its results take the slots from `results` on.
    Copy {
        op: OpId,
        operands: Range<u32>,
        successors: Range<u32>,
        results: u32,
        is_late: bool,
    },
    /// Inlines a call.
    Call {
        op: OpId,
        choice: Choice,
        arguments: Range<u32>,
        results: u32,
    },
    /// Leaves the function.
    Return { op: OpId, operands: Range<u32> },
    /// Remembers the op just copied, and the place after it.
    Open,
    /// Makes the blocks of one of its regions, with their arguments.
    Region {
        source: RegionId,
        first_block: u32,
        first_value: u32,
    },
    /// Goes on at the end of a block.
    Block(u32),
    /// Goes on after the op that was opened.
    Close,
}

pub(super) struct Template {
    pub body: RegionId,
    pub is_straight: bool,
    pub steps: Vec<Step>,
    /// The operand and successor slots of all steps.
    pub slots: Vec<u32>,
    /// The first values are the arguments of the body's blocks, and the first blocks are those.
    pub value_count: u32,
    pub block_count: u32,
}

struct Compiler<'a> {
    template: Template,
    accepted: &'a HashMap<OpId, Choice>,
    /// One more than the slot.
    values: IdMap<ValueId, u32>,
    blocks: IdMap<BlockId, u32>,
    late: Vec<(usize, ValueId)>,
}

impl Template {
    pub fn new(body: Region<'_>, accepted: &HashMap<OpId, Choice>) -> Template {
        let template = Template {
            body: body.id(),
            is_straight: is_straight(body),
            steps: Vec::new(),
            slots: Vec::new(),
            value_count: 0,
            block_count: 0,
        };
        let (values, blocks) = (IdMap::default(), IdMap::default());
        let mut compiler = Compiler {
            template,
            accepted,
            values,
            blocks,
            late: Vec::new(),
        };
        compiler.region(body, true);
        for (position, value) in compiler.late {
            compiler.template.slots[position] = compiler.values[value] - 1;
        }
        compiler.template
    }

    pub fn slots(&self, range: &Range<u32>) -> impl Iterator<Item = usize> {
        self.slots[range.start as usize..range.end as usize]
            .iter()
            .map(|slot| *slot as usize)
    }
}

impl Compiler<'_> {
    fn define(&mut self, values: Values<'_>) -> u32 {
        let first = self.template.value_count;
        for value in values.ids() {
            self.template.value_count += 1;
            self.values[value] = self.template.value_count;
        }
        first
    }

    fn uses(&mut self, values: Values<'_>) -> Range<u32> {
        let slots = &mut self.template.slots;
        let start = slots.len() as u32;
        for value in values.ids() {
            if self.values[value] == 0 {
                self.late.push((slots.len(), value));
            }
            slots.push(self.values[value].wrapping_sub(1));
        }
        start..slots.len() as u32
    }

    fn region(&mut self, region: Region<'_>, is_body: bool) {
        let (first_block, first_value) = (self.template.block_count, self.template.value_count);
        if !is_body {
            self.template.steps.push(Step::Region {
                source: region.id(),
                first_block,
                first_value,
            });
        }
        for block in region.blocks() {
            self.blocks[block.id()] = self.template.block_count;
            self.template.block_count += 1;
            self.define(block.arguments());
        }
        let cfg = (region.len() > 1).then(|| Cfg::new(region));
        let reachable = cfg.iter().flat_map(Cfg::reverse_postorder);
        let ir = region.parent_op().ir();
        let others = region
            .blocks()
            .filter(|block| !cfg.as_ref().is_some_and(|cfg| cfg.is_reachable(block.id())));
        for block in reachable.map(|block| ir.block(block)).chain(others) {
            if !(is_body && block.is_entry()) {
                self.template
                    .steps
                    .push(Step::Block(self.blocks[block.id()]));
            }
            block.ops().for_each(|op| self.op(op, is_body));
        }
    }

    fn op(&mut self, op: Op<'_>, is_top_level: bool) {
        let call = op.interface::<CallOpInterface>();
        let step = if is_top_level && op.has_trait::<ReturnLike>() {
            Step::Return {
                op: op.id(),
                operands: self.uses(op.operands()),
            }
        } else if let Some((call, &choice)) =
            call.and_then(|call| Some((call, self.accepted.get(&op.id())?)))
        {
            let arguments = self.uses(call.call_arguments());
            Step::Call {
                op: op.id(),
                choice,
                arguments,
                results: self.define(op.results()),
            }
        } else {
            let late = self.late.len();
            let operands = self.uses(op.operands());
            self.template
                .slots
                .extend(op.successors().ids().map(|block| self.blocks[block]));
            let successors = operands.end..self.template.slots.len() as u32;
            let is_late = self.late.len() > late;
            Step::Copy {
                op: op.id(),
                operands,
                successors,
                results: self.define(op.results()),
                is_late,
            }
        };
        self.template.steps.push(step);
        if op.has_regions() {
            self.template.steps.push(Step::Open);
            grow_stack(|| {
                op.regions()
                    .iter()
                    .for_each(|region| self.region(region, false))
            });
            self.template.steps.push(Step::Close);
        }
    }
}
