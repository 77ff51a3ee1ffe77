//! The mechanism. It copies from the unchanged callees with an explicit stack, and cannot fail.

use std::ops::Range;
use std::sync::OnceLock;

use implir_analysis::calls::{NodeId, PARALLEL_FUNCTIONS};
use implir_ir::traits::CallOpInterface;
use implir_ir::{
    BlockId, Builder, InlinedAt, Ir, Loc, OpId, Position, RegionId, TypeList, ValueId, ValueList,
};
use rayon::prelude::*;
use smallvec::SmallVec;

use super::decide::{Choice, Decisions};
use super::scopes::Wrap;
use super::summary::body_of;
use super::template::{Step, Template};

/// What all threads read. A template is made when its function is first copied.
pub(super) struct Library<'d> {
    decisions: &'d Decisions,
    templates: Vec<OnceLock<Box<Template>>>,
}

impl<'d> Library<'d> {
    pub fn new(decisions: &'d Decisions) -> Self {
        Library {
            decisions,
            templates: decisions.graph.ids().map(|_| OnceLock::new()).collect(),
        }
    }

    /// Makes the templates of functions that are going to be copied, side by side.
    pub fn prepare(&self, ir: &Ir, nodes: &[NodeId]) {
        if nodes.len() >= PARALLEL_FUNCTIONS {
            nodes
                .par_iter()
                .for_each(|node| _ = self.template(ir, *node));
        }
    }

    fn template(&self, ir: &Ir, node: NodeId) -> &Template {
        self.templates[node.index()].get_or_init(|| {
            let body = body_of(ir.op(self.decisions.graph[node].op))
                .expect("an accepted callee has a body");
            Box::new(Template::new(body, &self.decisions.accepted))
        })
    }
}

/// One call that is being expanded.
struct Frame<'l> {
    template: &'l Template,
    step: usize,
    /// The call, in the function that holds it, and where its copy would have been.
    call: OpId,
    loc: Loc,
    inlined_at: InlinedAt,
    wrap: Wrap,
    /// Where its parts of the shared stacks start.
    values: usize,
    blocks: usize,
    pending: usize,
    /// Where the call's results go in `values`.
    results: usize,
    /// The block that returns branch to.
    exit: Option<BlockId>,
}

/// Work that waits until all values of a frame exist.
enum Pending {
    Operands(OpId, Range<u32>),
    Return(Position, OpId, Range<u32>),
}

/// Scratch space that a thread keeps from one function to the next.
pub(super) struct Expander<'l> {
    library: &'l Library<'l>,
    frames: Vec<Frame<'l>>,
    values: Vec<Option<ValueId>>,
    blocks: Vec<Option<BlockId>>,
    pending: Vec<Pending>,
    /// The ops and scopes that the cursor is inside of, each with the place after it.
    open: Vec<(OpId, Position)>,
}

impl<'l> Expander<'l> {
    pub fn new(library: &'l Library<'l>) -> Self {
        Expander {
            library,
            frames: vec![],
            values: vec![],
            blocks: vec![],
            pending: vec![],
            open: vec![],
        }
    }

    /// Inlines accepted calls of one function, which are given in the order of the text.
    pub fn inline_all(&mut self, ir: &mut Ir, calls: &[(OpId, Choice)]) {
        // Splitting from the last call backwards moves each op once.
        let split = |(call, choice): &(OpId, Choice)| {
            let branches = self.library.decisions.summaries[choice.callee.index()].added_blocks > 0;
            let next = ir.op(*call).next().map(|next| next.id());
            next.filter(|_| branches && choice.wrap.count() == 0)
                .map(|next| ir.split_block(next))
        };
        let tails: SmallVec<[Option<BlockId>; 8]> = calls.iter().rev().map(split).collect();
        for (&(call, choice), tail) in calls.iter().zip(tails.into_iter().rev()) {
            let op = ir
                .op(call)
                .interface::<CallOpInterface>()
                .expect("the op is a call");
            let block = op.parent_block().expect("a call is in a block").id();
            let (arguments, loc) = (op.call_arguments().id_list(), op.loc());
            let mut cursor = if tail.is_some() {
                Position::End(block)
            } else {
                Position::Before(call)
            };
            self.values.resize(op.results().len(), None);
            self.enter(ir, &mut cursor, (call, loc), choice, arguments, 0);
            self.run(ir, &mut cursor);
            ir.replace_op(
                call,
                &self.values.drain(..).flatten().collect::<ValueList>(),
            );
            if let Some(tail) = tail {
                ir.inline_block(tail, cursor, &[]);
            }
        }
    }

    fn run(&mut self, ir: &mut Ir, cursor: &mut Position) {
        let mut copied = None;
        while let Some(frame) = self.frames.last_mut() {
            let (template, values, blocks) = (frame.template, frame.values, frame.blocks);
            let Some(step) = template.steps.get(frame.step) else {
                self.leave(ir, cursor);
                continue;
            };
            frame.step += 1;
            match step {
                Step::Copy {
                    op,
                    operands,
                    successors,
                    results,
                    is_late,
                } => {
                    let loc = frame.inlined_at.apply(ir.context(), ir.op(*op).loc());
                    let mut targets = SmallVec::<[BlockId; 2]>::new();
                    template
                        .slots(successors)
                        .filter_map(|slot| self.blocks[blocks + slot])
                        .for_each(|block| targets.push(block));
                    let known =
                        self.read(template, values, if *is_late { &(0..0) } else { operands });
                    let copy = ir.clone_shell(*op, *cursor, &known, &targets, loc);
                    if *is_late {
                        self.pending.push(Pending::Operands(copy, operands.clone()));
                    }
                    self.write(values + *results as usize, ir.op(copy).results().ids());
                    copied = Some(copy);
                }
                Step::Call {
                    op,
                    choice,
                    arguments,
                    results,
                } => {
                    let loc = frame.inlined_at.apply(ir.context(), ir.op(*op).loc());
                    let arguments = self.read(template, values, arguments);
                    self.enter(
                        ir,
                        cursor,
                        (*op, loc),
                        *choice,
                        arguments,
                        values + *results as usize,
                    );
                }
                Step::Return { op, operands } => {
                    self.pending
                        .push(Pending::Return(*cursor, *op, operands.clone()))
                }
                Step::Open => self
                    .open
                    .push((copied.expect("an op was just copied"), *cursor)),
                Step::Region {
                    source,
                    first_block,
                    first_value,
                } => {
                    let parent = ir.op(self.open.last().expect("an op is open").0);
                    let region = parent.region(ir.region(*source).number()).id();
                    let first = ir.region(*source).entry().map(|entry| entry.id());
                    let slots = (
                        blocks + *first_block as usize,
                        values + *first_value as usize,
                    );
                    self.make_blocks(ir, first, (region, None), slots);
                }
                Step::Block(slot) => {
                    *cursor = Position::End(
                        self.blocks[blocks + *slot as usize].expect("the block was made"),
                    );
                }
                Step::Close => *cursor = self.open.pop().expect("an op is open").1,
            }
        }
    }

    #[inline]
    fn read(&self, template: &Template, base: usize, slots: &Range<u32>) -> ValueList {
        let mut values = ValueList::new();
        template
            .slots(slots)
            .for_each(|slot| values.push(self.values[base + slot].expect("the value was made")));
        values
    }

    #[inline]
    fn write(&mut self, first: usize, values: impl Iterator<Item = ValueId>) {
        for (slot, value) in self.values[first..].iter_mut().zip(values) {
            *slot = Some(value);
        }
    }

    /// Makes an empty copy of `source` and of each block after it.
    fn make_blocks(
        &mut self,
        ir: &mut Ir,
        mut source: Option<BlockId>,
        (region, before): (RegionId, Option<BlockId>),
        (mut block_slot, mut value_slot): (usize, usize),
    ) {
        let inlined_at = &mut self
            .frames
            .last_mut()
            .expect("a call is being expanded")
            .inlined_at;
        while let Some(block) = source {
            let copy = ir.insert_block(region, before, &[]);
            self.blocks[block_slot] = Some(copy);
            block_slot += 1;
            for index in 0..ir.block(block).arguments().len() {
                let argument = ir.block(block).argument(index);
                let (ty, loc) = (
                    argument.ty(),
                    inlined_at.apply(ir.context(), argument.loc()),
                );
                self.values[value_slot] = Some(ir.add_argument(copy, ty, loc));
                value_slot += 1;
            }
            source = ir.block(block).next().map(|next| next.id());
        }
    }

    fn enter(
        &mut self,
        ir: &mut Ir,
        cursor: &mut Position,
        (call, loc): (OpId, Loc),
        choice: Choice,
        mut arguments: ValueList,
        results: usize,
    ) {
        let template = self.library.template(ir, choice.callee);
        let entry = ir
            .region(template.body)
            .entry()
            .expect("a body has a block");
        let (second, parameters) = (
            entry.next().map(|next| next.id()),
            entry.arguments().type_list(),
        );
        convert(
            &mut Builder::new(ir, *cursor, loc),
            call,
            &mut arguments,
            &parameters,
        );
        let result_types = ir.op(call).results().type_list();
        for scope in self.library.decisions.lent.scopes(choice.wrap) {
            let op =
                (scope.methods.build_scope)(&mut Builder::new(ir, *cursor, loc), &result_types);
            self.open.push((op, *cursor));
            *cursor = Position::End(ir.add_block(ir.op(op).region(0).id(), &[]));
        }
        let (values, blocks) = (self.values.len(), self.blocks.len());
        self.values
            .resize(values + template.value_count as usize, None);
        self.blocks
            .resize(blocks + template.block_count as usize, None);
        self.write(values, arguments.iter().copied());
        let mut place = None;
        if !template.is_straight {
            let block = ir.block(cursor.block(ir));
            let (region, next) = (block.region().id(), block.next().map(|next| next.id()));
            let exit = ir.insert_block(region, next, &[]);
            for ty in result_types {
                ir.add_argument(exit, ty, loc);
            }
            place = Some((region, Some(exit)));
        }
        self.frames.push(Frame {
            template,
            step: 0,
            call,
            loc,
            inlined_at: InlinedAt::new(loc),
            wrap: choice.wrap,
            values,
            blocks,
            pending: self.pending.len(),
            results,
            exit: place.and_then(|place| place.1),
        });
        if let Some(place) = place {
            self.make_blocks(ir, second, place, (blocks + 1, values + arguments.len()));
        }
    }

    fn leave(&mut self, ir: &mut Ir, cursor: &mut Position) {
        let mut frame = self.frames.pop().expect("a call is being expanded");
        let lent = self.library.decisions.lent;
        let result_types: TypeList = ir.op(frame.call).results().type_list();
        let mut results = ValueList::new();
        for pending in &self.pending[frame.pending..] {
            match pending {
                Pending::Operands(op, slots) => {
                    ir.set_operands(*op, &self.read(frame.template, frame.values, slots))
                }
                Pending::Return(at, op, slots) => {
                    let loc = frame.inlined_at.apply(ir.context(), ir.op(*op).loc());
                    let b = &mut Builder::new(ir, *at, loc);
                    results = self.read(frame.template, frame.values, slots);
                    convert(b, frame.call, &mut results, &result_types);
                    if let Some(exit) = frame.exit {
                        (lent.jump.expect("legality found a jump").build_jump)(b, exit, &results);
                    }
                }
            }
        }
        if let Some(exit) = frame.exit {
            *cursor = Position::End(exit);
            results = ir.block(exit).arguments().id_list();
        }
        for scope in lent.scopes(frame.wrap).rev() {
            (scope.methods.build_exit)(&mut Builder::new(ir, *cursor, frame.loc), &results);
            let (op, after) = self.open.pop().expect("the scope is open");
            (results, *cursor) = (ir.op(op).results().id_list(), after);
        }
        self.pending.truncate(frame.pending);
        self.blocks.truncate(frame.blocks);
        self.values.truncate(frame.values);
        self.write(frame.results, results.into_iter());
    }
}

/// Casts the values whose types differ from `types`, as the call's dialect says.
fn convert(b: &mut Builder<'_>, call: OpId, values: &mut [ValueId], types: &[implir_ir::Type]) {
    for (value, &to) in values.iter_mut().zip(types) {
        let from = b.ty(*value);
        if from != to {
            let conversion = b
                .op(call)
                .interface::<CallOpInterface>()
                .and_then(|call| (call.methods().conversion)(from, to));
            *value = conversion.expect("legality found a conversion")(b, *value, to);
        }
    }
}
