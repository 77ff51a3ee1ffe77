//! The names that values and blocks are printed with, chosen exactly as MLIR chooses them.

use std::fmt::Write;
use std::hash::BuildHasher;
use std::num::NonZeroU32;
use std::ops::Range;

use foldhash::fast::RandomState;
use smallvec::SmallVec;

use super::Namer;
use super::label::{Label, Spelling};
use crate::ir::NONE;
use crate::syntax::continues_suffix;
use crate::{
    BlockId, HashMap, IdMap, Op, OpId, Printer, Region, RegionId, ScopedTable, Value, ValueId,
    Values, share_out,
};

#[derive(Clone, Copy, Default)]
struct ValueName {
    label: Label,
    /// Its position among the results that share the label, or [`NONE`] if it is alone.
    member: u32,
}

/// One more than a position in [`Names::edges`].
type Edge = Option<NonZeroU32>;

#[derive(Clone, Copy, Default)]
struct BlockName {
    number: u32,
    last_edge_in: Edge,
}

#[derive(Clone, Copy, Default)]
struct Counters {
    value: u32,
    argument: u32,
    conflict: u32,
}

impl Counters {
    /// The numbers of all that is inside a function, in generic form.
    fn taken_by(function: Op<'_>) -> Counters {
        let mut taken = Counters::default();
        for op in function.walk() {
            taken.value += u32::from(op != function && !op.results().is_empty());
            for block in op.regions().iter().flat_map(Region::blocks) {
                let count = block.arguments().len() as u32;
                *(if block.is_entry() {
                    &mut taken.argument
                } else {
                    &mut taken.value
                }) += count;
            }
        }
        taken
    }
}

/// Where the naming of a function's body starts from.
#[derive(Clone, Copy, Default)]
struct Start {
    counters: Counters,
    /// Whether a region around it has a value with a name of its own.
    inherits_names: bool,
}

enum Step {
    Enter(RegionId, Counters),
    Function(OpId, Counters),
    /// Takes the names past this many out of scope.
    Leave(usize),
}

/// The names in one body.
#[derive(Default)]
pub(super) struct Names {
    function: Option<OpId>,
    values: IdMap<ValueId, ValueName>,
    blocks: IdMap<BlockId, BlockName>,
    /// The number of each branch's block, and the earlier branch to the same place.
    edges: Vec<(u32, Edge)>,
    functions: IdMap<OpId, Start>,
    /// How many numbers each function takes in generic form, where they run through the whole file.
    numbers_taken: IdMap<OpId, Counters>,
    /// In the root, the names that each region defines, which functions in it must avoid.
    inherited: HashMap<RegionId, Range<u32>>,
    text: String,
    spans: Vec<Range<u32>>,
    hasher: RandomState,
    /// Indices into `spans`.
    in_scope: ScopedTable<u32>,
    namer: Namer,
    steps: Vec<Step>,
    counters: Counters,
    generic: bool,
}

impl Names {
    /// Names everything in the root body.
    pub fn of_root(module: Op<'_>, generic: bool) -> Names {
        let mut names = Names {
            generic,
            ..Names::default()
        };
        if generic {
            let functions = module.walk_outside_functions().filter(|op| op.owns_body());
            let mut functions = Vec::from_iter(functions);
            let count = |(): &mut (), op: &mut Op<'_>| (op.id(), Counters::taken_by(*op));
            for (function, taken) in share_out(&mut functions, |op| op.body_size(), || (), count) {
                names.numbers_taken[function] = taken;
            }
        }
        names.name_results(module);
        names.name_regions(module, None);
        names
    }

    /// Names everything in a function's body, forgetting the previous function.
    pub fn enter_function(&mut self, function: Op<'_>, root: &Names) {
        if self.function.replace(function.id()) == Some(function.id()) {
            return;
        }
        self.values.clear();
        function.warm_body();
        self.blocks.clear();
        self.edges.clear();
        self.text.clear();
        self.spans.clear();
        let start = root.functions[function.id()];
        (self.generic, self.counters) = (root.generic, start.counters);
        self.name_regions(function, Some(root).filter(|_| start.inherits_names));
    }

    fn name_regions(&mut self, op: Op<'_>, root: Option<&Names>) {
        let ir = op.ir();
        let outer: Vec<(&Names, Range<u32>)> = root.map_or_else(Vec::new, |root| {
            let regions =
                std::iter::successors(op.parent_region(), |r| r.parent_op().parent_region());
            regions
                .filter_map(|r| Some((root, root.inherited.get(&r.id())?.clone())))
                .collect()
        });
        self.steps.push(Step::Leave(0));
        for (root, range) in outer {
            for index in range {
                let start = self.text.len();
                self.text.push_str(root.spelling(index));
                self.try_take(start);
            }
        }
        self.push_regions(op);
        // Last in, first out: that is the order in which MLIR numbers the generic form.
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Enter(region, counters) => self.name_region(ir.region(region), counters),
                Step::Function(function, counters) => self.skip_function(ir.op(function), counters),
                Step::Leave(kept) => self.in_scope.go_back(kept),
            }
        }
    }

    fn push_regions(&mut self, op: Op<'_>) {
        self.steps.extend(
            op.regions()
                .ids()
                .map(|region| Step::Enter(region, self.counters)),
        );
    }

    fn skip_function(&mut self, function: Op<'_>, counters: Counters) {
        let counters = if self.generic {
            self.counters
        } else {
            counters
        };
        self.functions[function.id()] = Start {
            counters,
            inherits_names: self.in_scope.mark() > 0,
        };
        if self.generic {
            let taken = self.numbers_taken[function.id()];
            self.counters.value += taken.value;
            self.counters.argument += taken.argument;
        }
    }

    fn name_region(&mut self, region: Region<'_>, counters: Counters) {
        if !self.generic {
            self.counters = counters;
        }
        self.steps.push(Step::Leave(self.in_scope.mark()));
        let (first_step, first_name) = (self.steps.len(), self.spans.len() as u32);
        for (number, block) in (0..).zip(region.blocks()) {
            self.blocks[block.id()].number = number;
            for argument in block.arguments().ids() {
                let label = if number == 0 {
                    self.next_argument()
                } else {
                    self.next_number()
                };
                self.values[argument] = ValueName {
                    label,
                    member: NONE,
                };
            }
            for op in block.ops() {
                self.name_results(op);
                if op.owns_body() {
                    self.steps.push(Step::Function(op.id(), counters));
                } else if op.has_regions() {
                    self.push_regions(op);
                }
            }
            for next in block.successors() {
                let last = &mut self.blocks[next.id()].last_edge_in;
                self.edges.push((number, *last));
                *last = NonZeroU32::new(self.edges.len() as u32);
            }
        }
        // Nested regions go on from where the whole of this one ends.
        for step in &mut self.steps[first_step..] {
            if let Step::Enter(_, counters) | Step::Function(_, counters) = step {
                *counters = self.counters;
            }
        }
        if region.id().body == crate::ir::ROOT && first_name < self.spans.len() as u32 {
            self.inherited
                .insert(region.id(), first_name..self.spans.len() as u32);
        }
    }

    #[inline]
    fn next_number(&mut self) -> Label {
        self.counters.value += 1;
        self.numbered("%", self.counters.value - 1)
    }

    fn next_argument(&mut self) -> Label {
        self.counters.argument += 1;
        self.numbered("%arg", self.counters.argument - 1)
    }

    #[inline(always)]
    fn numbered(&mut self, prefix: &str, number: u32) -> Label {
        Label::numbered(prefix, number).unwrap_or_else(|| {
            let start = self.text.len() as u32;
            self.text.push_str(&prefix[1..]);
            self.text.push_str(itoa::Buffer::new().format(number));
            self.spans.push(start..self.text.len() as u32);
            Label::long(self.spans.len() as u32 - 1)
        })
    }

    #[inline(always)]
    fn name_results(&mut self, op: Op<'_>) {
        let results = op.results();
        let hook = op
            .kind()
            .def()
            .and_then(|def| def.hooks.result_names)
            .filter(|_| !self.generic);
        self.namer.clear();
        if let Some(hook) = hook.filter(|_| !results.is_empty()) {
            hook(op, &mut self.namer);
        }
        let label = match (results.len(), &self.namer.starts[..]) {
            (0, _) => return,
            (1, []) => self.next_number(),
            (1, [(0, _)]) => self.unique(0),
            _ => return self.name_groups(results),
        };
        self.values[op.result(0).id()] = ValueName {
            label,
            member: NONE,
        };
    }

    #[inline(never)]
    fn name_groups(&mut self, results: Values<'_>) {
        let (mut start, mut position) = (0, 0);
        while start < results.len() {
            let suggested = self
                .namer
                .starts
                .get(position)
                .is_some_and(|next| next.0 <= start);
            let label = if suggested {
                self.unique(position)
            } else {
                self.next_number()
            };
            position += usize::from(suggested);
            let end = self
                .namer
                .starts
                .get(position)
                .map_or(usize::MAX, |next| next.0);
            let group = results.slice(start..end.max(start + 1));
            for (member, value) in (0..).zip(group.ids()) {
                let member = if group.len() == 1 { NONE } else { member };
                self.values[value] = ValueName { label, member };
            }
            start += group.len();
        }
    }

    /// The suggestion at `position`, made a valid name that nothing in scope has.
    fn unique(&mut self, position: usize) -> Label {
        let suggestion = self.namer.suggestion(position);
        let start = self.text.len();
        match suggestion.bytes().next() {
            None => return self.next_number(),
            Some(b'0'..=b'9') => self.text.push('_'),
            Some(_) => {}
        }
        if suggestion.bytes().all(continues_suffix) {
            self.text.push_str(suggestion);
        } else {
            for byte in suggestion.bytes() {
                match byte {
                    b' ' => self.text.push('_'),
                    _ if continues_suffix(byte) => self.text.push(char::from(byte)),
                    _ => write!(self.text, "{byte:X}").expect("writing to a string cannot fail"),
                }
            }
        }
        let stem = self.text.len();
        // Entry arguments are not in the table, so no suggestion may look like one.
        let digits = self.text[start..]
            .strip_prefix("arg")
            .filter(|rest| !rest.is_empty());
        let mut clashes = digits.is_some_and(|rest| rest.bytes().all(|byte| byte.is_ascii_digit()));
        while clashes || !self.try_take(start) {
            self.text.truncate(stem);
            self.text.push('_');
            self.text
                .push_str(itoa::Buffer::new().format(self.counters.conflict));
            self.counters.conflict += 1;
            clashes = false;
        }
        Label::long(self.spans.len() as u32 - 1)
    }

    fn spelling(&self, index: u32) -> &str {
        spelling(&self.text, &self.spans, index)
    }

    /// Takes the name at the end of `text`, unless it is in scope already.
    fn try_take(&mut self, start: usize) -> bool {
        let Names {
            text,
            spans,
            hasher,
            in_scope,
            ..
        } = self;
        let name = &text[start..];
        let hash = hasher.hash_one(name.as_bytes()) as u32;
        let is_same = |index: &u32| spelling(text, spans, *index) == name;
        let is_new = in_scope
            .find_or_insert(hash, is_same, spans.len() as u32)
            .is_none();
        if is_new {
            spans.push(start as u32..text.len() as u32);
        }
        is_new
    }

    /// Its position among the results that share its label, if any do.
    #[inline]
    pub fn member(&self, value: Value<'_>) -> Option<u32> {
        Some(self.values[value.id()].member).filter(|member| *member != NONE)
    }

    /// Writes the label of a value, and returns [`Names::member`].
    #[inline(always)]
    pub fn write_label(&self, value: ValueId, out: &mut Printer<'_>) -> Option<u32> {
        let name = self.values[value];
        match name.label.spelling() {
            Spelling::Short(bytes, len) => {
                let buffer = out.buffer();
                let end = buffer.len() + len;
                buffer.extend_from_slice(&bytes);
                buffer.truncate(end);
            }
            Spelling::Long(index) => {
                out.text("%");
                out.text(self.spelling(index));
            }
            Spelling::Unknown => {
                out.text("<<UNKNOWN SSA VALUE>>");
                return None;
            }
        }
        (name.member != NONE).then_some(name.member)
    }

    pub fn block_number(&self, block: BlockId) -> u32 {
        self.blocks[block].number
    }

    /// The number of the source of each branch to `block`, in the order of the text.
    pub fn predecessors(&self, block: BlockId) -> SmallVec<[u32; 4]> {
        let (mut sources, mut edge) = (SmallVec::new(), self.blocks[block].last_edge_in);
        while let Some(position) = edge {
            let source;
            (source, edge) = self.edges[position.get() as usize - 1];
            sources.push(source);
        }
        sources.reverse();
        sources
    }
}

#[inline]
fn spelling<'a>(text: &'a str, spans: &[Range<u32>], index: u32) -> &'a str {
    let span = &spans[index as usize];
    &text[span.start as usize..span.end as usize]
}
