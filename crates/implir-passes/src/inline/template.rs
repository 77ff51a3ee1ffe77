//! A function's body as a flat list of steps, so that each copy needs no walk and no lookups, and
//! the function itself may be edited or erased meanwhile.
//!
//! Values and blocks are numbered densely. Blocks come in reverse postorder, so a value is made
//! before it is used, except in graph regions and unreachable blocks. Such uses are marked late.

use std::ops::Range;

use implir_ir::traits::{CallOpInterface, ReturnLike};
use implir_ir::{
    BlockId, Cfg, HashMap, IdMap, Loc, Op, OpId, Region, Shell, Shells, Type, ValueId, Values,
    grow_stack,
};

use super::decide::Choice;
use super::summary::is_straight;

#[derive(Clone)]
pub(super) enum Step {
    /// Copies an op. Its results take the slots from `results` on.
    Copy {
        shell: Shell,
        loc: Loc,
        operands: Range<u32>,
        /// Where the successors end, which follow the operands.
        end: u32,
        results: u32,
        is_late: bool,
    },
    /// Inlines a call.
    Call {
        shell: Shell,
        loc: Loc,
        choice: Choice,
        arguments: Range<u32>,
        results: u32,
    },
    /// Leaves the function.
    Return { loc: Loc, operands: Range<u32> },
    /// Remembers the op just copied, and the place after it.
    Open,
    /// Makes the blocks of one of its regions, with their arguments.
    Region {
        number: u32,
        blocks: Range<u32>,
        first_value: u32,
    },
    /// Goes on at the end of a block.
    Block(u32),
    /// Goes on after the op that was opened.
    Close,
}

#[derive(Clone, Default)]
pub(super) struct Template {
    pub is_straight: bool,
    pub steps: Vec<Step>,
    pub shells: Shells,
    /// The operand and successor slots of all steps.
    slots: Vec<u32>,
    arguments: Vec<(Type, Loc)>,
    /// Where the arguments of each block end. The first blocks are those of the body.
    argument_ends: Vec<u32>,
    pub body_blocks: u32,
    /// The first values are the arguments of the body's blocks.
    pub value_count: u32,
}

impl Template {
    #[inline]
    pub fn slots(&self, range: &Range<u32>) -> &[u32] {
        &self.slots[range.start as usize..range.end as usize]
    }

    pub fn block_count(&self) -> u32 {
        self.argument_ends.len() as u32
    }

    pub fn arguments(&self, block: u32) -> &[(Type, Loc)] {
        let end = |block: u32| self.argument_ends[block as usize] as usize;
        &self.arguments[block.checked_sub(1).map_or(0, end)..end(block)]
    }
}

/// Makes templates, in space that it keeps from one to the next.
pub(super) struct Compiler<'a> {
    template: Template,
    accepted: &'a HashMap<OpId, Choice>,
    /// One more than the slot.
    values: IdMap<ValueId, u32>,
    blocks: IdMap<BlockId, u32>,
    late: Vec<(usize, ValueId)>,
}

impl<'a> Compiler<'a> {
    pub fn new(accepted: &'a HashMap<OpId, Choice>) -> Self {
        Compiler {
            template: Template::default(),
            accepted,
            values: IdMap::default(),
            blocks: IdMap::default(),
            late: Vec::new(),
        }
    }

    pub fn compile(&mut self, body: Region<'_>) -> Template {
        let template = &mut self.template;
        (template.is_straight, template.body_blocks) = (is_straight(body), body.len() as u32);
        template.value_count = 0;
        template.steps.clear();
        template.shells.clear();
        template.slots.clear();
        template.arguments.clear();
        template.argument_ends.clear();
        self.values.clear();
        self.blocks.clear();
        self.region(body, true);
        for (position, value) in self.late.drain(..) {
            self.template.slots[position] = self.values[value] - 1;
        }
        self.template.clone()
    }

    #[inline]
    fn define(&mut self, values: Values<'_>) -> u32 {
        let first = self.template.value_count;
        for value in values.ids() {
            self.template.value_count += 1;
            self.values[value] = self.template.value_count;
        }
        first
    }

    #[inline]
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
        let first_block = self.template.block_count();
        if !is_body {
            self.template.steps.push(Step::Region {
                number: region.number() as u32,
                blocks: first_block..first_block + region.len() as u32,
                first_value: self.template.value_count,
            });
        }
        for block in region.blocks() {
            self.blocks[block.id()] = self.template.block_count();
            self.define(block.arguments());
            let Template {
                arguments,
                argument_ends,
                ..
            } = &mut self.template;
            arguments.extend(
                block
                    .arguments()
                    .iter()
                    .map(|value| (value.ty(), value.loc())),
            );
            argument_ends.push(arguments.len() as u32);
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
                loc: op.loc(),
                operands: self.uses(op.operands()),
            }
        } else if let Some((call, &choice)) =
            call.and_then(|call| Some((call, self.accepted.get(&op.id())?)))
        {
            let arguments = self.uses(call.call_arguments());
            Step::Call {
                shell: self.template.shells.add(op),
                loc: op.loc(),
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

            let is_late = self.late.len() > late;
            Step::Copy {
                shell: self.template.shells.add(op),
                loc: op.loc(),
                operands,
                end: self.template.slots.len() as u32,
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
