//! The mechanism. It copies from templates with an explicit stack, and cannot fail.

use std::ops::Range;
use std::sync::OnceLock;

use implir_analysis::calls::NodeId;
use implir_ir::traits::{CallOpInterface, CallOpInterfaceMethods};
use implir_ir::{
    BlockId, Builder, HashSet, InlinedAt, Ir, Loc, OpId, Position, RegionId, Type, TypeList,
    ValueId, ValueList, share_out,
};
use smallvec::SmallVec;

use super::decide::{Choice, Decisions};

use super::summary::body_of;
use super::template::{Compiler, Step, Template};

/// The templates of the functions that are copied, which all threads read.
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

    /// Makes the templates of these functions side by side, and of the callees that they expand.
    pub fn prepare(&self, ir: &Ir, nodes: impl Iterator<Item = NodeId>) {
        let Decisions {
            graph, accepted, ..
        } = self.decisions;
        let (mut seen, mut missing) = (HashSet::new(), Vec::new());
        let mut pending: Vec<NodeId> = nodes.collect();
        while let Some(node) = pending.pop() {
            if self.templates[node.index()].get().is_none() && seen.insert(node) {
                missing.push(node);
                if !self.decisions.summaries[node.index()].collapses {
                    let choices = graph[node]
                        .calls
                        .iter()
                        .filter_map(|call| accepted.get(&call.op));
                    pending.extend(choices.map(|choice| choice.callee));
                }
            }
        }
        missing.sort_unstable();
        let compile = |compiler: &mut Compiler<'_>, node: &mut NodeId| {
            let function = ir.op(graph[*node].op);
            function.warm_body();
            let body = body_of(function).expect("an accepted callee has a body");
            self.templates[node.index()].get_or_init(|| Box::new(compiler.compile(body)));
        };
        share_out(
            &mut missing,
            |node| graph[*node].size as usize,
            || Compiler::new(accepted),
            compile,
        );
    }
}

/// What is needed of a call to expand it.
struct Call {
    methods: &'static CallOpInterfaceMethods,
    result_types: TypeList,
    /// Where it is, or where its copy would have been.
    loc: Loc,
    choice: Choice,
    /// Where its results go in `values`.
    results: usize,
}

/// One call that is being expanded.
struct Frame<'l> {
    template: &'l Template,
    step: usize,
    call: Call,
    inlined_at: InlinedAt,
    /// Where its parts of the shared stacks start.
    values: usize,
    blocks: usize,
    pending: usize,
    /// The block that returns branch to.
    exit: Option<BlockId>,
}

/// Work that waits until all values of a frame exist.
enum Pending {
    Operands(OpId, Range<u32>),
    Return(Position, Loc, Range<u32>),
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
            let arguments = op.call_arguments().id_list();
            let expanded = Call {
                methods: op.methods(),
                result_types: op.results().type_list(),
                loc: op.loc(),
                choice,
                results: 0,
            };
            let mut cursor = if tail.is_some() {
                Position::End(block)
            } else {
                Position::Before(call)
            };
            self.values.resize(op.results().len(), None);
            self.enter(ir, &mut cursor, expanded, arguments);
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
        let (mut copied, mut known) = (None, Vec::new());
        while let Some(frame) = self.frames.last_mut() {
            let (template, values, blocks) = (frame.template, frame.values, frame.blocks);
            let Some(step) = template.steps.get(frame.step) else {
                self.leave(ir, cursor);
                continue;
            };
            frame.step += 1;
            match step {
                Step::Copy {
                    shell,
                    loc,
                    operands,
                    end,
                    results,
                    is_late,
                } => {
                    let loc = frame.inlined_at.apply(ir.context(), *loc);
                    let mut targets = SmallVec::<[BlockId; 2]>::new();
                    for slot in template.slots(&(operands.end..*end)) {
                        targets.extend(self.blocks[blocks + *slot as usize]);
                    }
                    known.clear();
                    if !is_late {
                        known.extend(self.values_in(template, values, operands));
                    }
                    let copy = template
                        .shells
                        .create(ir, shell, (*cursor, loc), &known, &targets);
                    if *is_late {
                        self.pending.push(Pending::Operands(copy, operands.clone()));
                    }
                    self.write(values + *results as usize, ir.op(copy).results().ids());
                    copied = Some(copy);
                }
                Step::Call {
                    shell,
                    loc,
                    choice,
                    arguments,
                    results,
                } => {
                    let methods = ir.context().kind(shell.kind()).methods::<CallOpInterface>();
                    let call = Call {
                        methods: methods.expect("the op is a call"),
                        result_types: TypeList::from_slice(template.shells.results(shell)),
                        loc: frame.inlined_at.apply(ir.context(), *loc),
                        choice: *choice,
                        results: values + *results as usize,
                    };
                    self.enter(ir, cursor, call, self.read(template, values, arguments));
                }
                Step::Return { loc, operands } => {
                    self.pending
                        .push(Pending::Return(*cursor, *loc, operands.clone()));
                }
                Step::Open => self
                    .open
                    .push((copied.expect("an op was just copied"), *cursor)),
                Step::Region {
                    number,
                    blocks,
                    first_value,
                } => {
                    let parent = ir.op(self.open.last().expect("an op is open").0);
                    let region = parent.region(*number as usize).id();
                    self.make_blocks(
                        ir,
                        blocks.clone(),
                        (region, None),
                        values + *first_value as usize,
                    );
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

    #[inline(always)]
    fn values_in(
        &self,
        template: &Template,
        base: usize,
        slots: &Range<u32>,
    ) -> impl Iterator<Item = ValueId> {
        let made =
            move |slot: &u32| self.values[base + *slot as usize].expect("the value was made");
        template.slots(slots).iter().map(made)
    }

    fn read(&self, template: &Template, base: usize, slots: &Range<u32>) -> ValueList {
        self.values_in(template, base, slots).collect()
    }

    #[inline]
    fn write(&mut self, first: usize, values: impl Iterator<Item = ValueId>) {
        for (slot, value) in self.values[first..].iter_mut().zip(values) {
            *slot = Some(value);
        }
    }

    /// Makes empty copies of some blocks of the current template.
    fn make_blocks(
        &mut self,
        ir: &mut Ir,
        blocks: Range<u32>,
        (region, before): (RegionId, Option<BlockId>),
        mut value_slot: usize,
    ) {
        let frame = self.frames.last_mut().expect("a call is being expanded");
        for block in blocks {
            let copy = ir.insert_block(region, before, &[]);
            self.blocks[frame.blocks + block as usize] = Some(copy);
            for &(ty, loc) in frame.template.arguments(block) {
                let loc = frame.inlined_at.apply(ir.context(), loc);
                self.values[value_slot] = Some(ir.add_argument(copy, ty, loc));
                value_slot += 1;
            }
        }
    }

    fn enter(&mut self, ir: &mut Ir, cursor: &mut Position, call: Call, mut arguments: ValueList) {
        let template = self.library.templates[call.choice.callee.index()].get();
        let template = template.expect("a callee is prepared before it is copied");
        let parameters = template.arguments(0).iter().map(|(ty, _)| *ty);
        call.convert(
            &mut Builder::new(ir, *cursor, call.loc),
            &mut arguments,
            parameters,
        );
        for scope in self.library.decisions.lent.scopes(call.choice.wrap) {
            let b = &mut Builder::new(ir, *cursor, call.loc);
            let op = (scope.methods.build_scope)(b, &call.result_types);
            self.open.push((op, *cursor));
            *cursor = Position::End(ir.add_block(ir.op(op).region(0).id(), &[]));
        }
        let (values, blocks) = (self.values.len(), self.blocks.len());
        self.values
            .resize(values + template.value_count as usize, None);
        self.blocks
            .resize(blocks + template.block_count() as usize, None);
        self.write(values, arguments.iter().copied());
        let mut place = None;
        if !template.is_straight {
            let block = ir.block(cursor.block(ir));
            let (region, next) = (block.region().id(), block.next().map(|next| next.id()));
            let exit = ir.insert_block(region, next, &[]);
            for &ty in &call.result_types {
                ir.add_argument(exit, ty, call.loc);
            }
            place = Some((region, Some(exit)));
        }
        self.frames.push(Frame {
            template,
            step: 0,
            inlined_at: InlinedAt::new(call.loc),
            call,
            values,
            blocks,
            pending: self.pending.len(),
            exit: place.and_then(|place| place.1),
        });
        if let Some(place) = place {
            self.make_blocks(ir, 1..template.body_blocks, place, values + arguments.len());
        }
    }

    fn leave(&mut self, ir: &mut Ir, cursor: &mut Position) {
        let mut frame = self.frames.pop().expect("a call is being expanded");
        let (call, lent) = (&frame.call, self.library.decisions.lent);
        let mut results = ValueList::new();
        for pending in &self.pending[frame.pending..] {
            match pending {
                Pending::Operands(op, slots) => {
                    ir.set_operands(*op, &self.read(frame.template, frame.values, slots))
                }
                Pending::Return(at, loc, slots) => {
                    let loc = frame.inlined_at.apply(ir.context(), *loc);
                    let b = &mut Builder::new(ir, *at, loc);
                    results = self.read(frame.template, frame.values, slots);
                    call.convert(b, &mut results, call.result_types.iter().copied());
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
        for scope in lent.scopes(call.choice.wrap).rev() {
            (scope.methods.build_exit)(&mut Builder::new(ir, *cursor, call.loc), &results);
            let (op, after) = self.open.pop().expect("the scope is open");
            (results, *cursor) = (ir.op(op).results().id_list(), after);
        }
        self.pending.truncate(frame.pending);
        self.blocks.truncate(frame.blocks);
        self.values.truncate(frame.values);
        self.write(call.results, results.iter().copied());
    }
}

impl Call {
    /// Casts the values whose types differ from `types`, as the call's dialect says.
    fn convert(
        &self,
        b: &mut Builder<'_>,
        values: &mut [ValueId],
        types: impl Iterator<Item = Type>,
    ) {
        for (value, to) in values.iter_mut().zip(types) {
            let from = b.ty(*value);
            if from != to {
                let conversion = (self.methods.conversion)(from, to);
                *value = conversion.expect("legality found a conversion")(b, *value, to);
            }
        }
    }
}
