//! `gpu.launch`, whose kernel is its body.

use implir_ir::Argument;
use implir_ir::prelude::*;

use super::function::{
    WORKGROUP_COUNT, parse_buffers, print_buffers, verify_buffers, workgroup_count,
};
use super::host::{parse_async, print_async};
use super::{AsyncTokenType, LaunchOp, TerminatorOp};

/// One level of the grid, with the places of its x axis. Those of y and z follow.
struct Level {
    keyword: &'static str,
    /// The body's argument that is the id.
    id: usize,
    /// The body's argument that is the size.
    size: usize,
    /// The operand that is the size, not counting tokens.
    operand: usize,
}

const BLOCKS: Level = Level {
    keyword: "blocks",
    id: 0,
    size: 6,
    operand: 0,
};
const THREADS: Level = Level {
    keyword: "threads",
    id: 3,
    size: 9,
    operand: 3,
};
const CLUSTERS: Level = Level {
    keyword: "clusters",
    id: 12,
    size: 15,
    operand: 6,
};

/// The levels that a launch has, in the order of the text.
fn levels(has_clusters: bool) -> &'static [Level] {
    &[CLUSTERS, BLOCKS, THREADS][usize::from(!has_clusters)..]
}

const SYMBOLS: [&str; 2] = ["module", "function"];

impl<'a> LaunchOp<'a> {
    /// The block's position in the grid, along x, y and z.
    pub fn block_ids(self) -> Values<'a> {
        self.along_axes(BLOCKS.id)
    }

    /// The thread's position in its block, along x, y and z.
    pub fn thread_ids(self) -> Values<'a> {
        self.along_axes(THREADS.id)
    }

    /// Builds a launch of `grid` blocks of `block` threads, whose body is only `gpu.terminator`.
    pub fn over(b: &mut Builder<'_>, grid: [ValueId; 3], block: [ValueId; 3]) -> OpId {
        let mut state = b.state(LaunchOp::DEF);
        state.operands.extend(grid.into_iter().chain(block));
        state.set_operand_segments(&segments(0, false, false));
        state.set_attr(WORKGROUP_COUNT, I64Attr::encode(0));
        let body = b.add_region(&mut state);
        let entry = b.add_block(body, &[Type::INDEX; CLUSTERS.id]);
        let launch = b.create(state);
        TerminatorOp::build(&mut b.inside(entry));
        launch
    }

    fn along_axes(self, first: usize) -> Values<'a> {
        self.body().arguments().slice(first..first + 3)
    }

    fn levels(self) -> &'static [Level] {
        levels(self.cluster_size_x().is_some())
    }
}

fn segments(tokens: usize, has_clusters: bool, has_shared_memory: bool) -> [i32; 11] {
    let cluster = has_clusters.into();
    [
        tokens as i32,
        1,
        1,
        1,
        1,
        1,
        1,
        cluster,
        cluster,
        cluster,
        has_shared_memory.into(),
    ]
}

pub(super) fn parse_launch(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    let (token, awaited) = parse_async(p)?;
    state.results.extend(token);
    p.add_operands_of(state, &awaited, AsyncTokenType::new().into())?;
    let has_clusters = p.at_keyword(CLUSTERS.keyword);
    let levels = levels(has_clusters);
    let unnamed = Argument {
        name: Operand::default(),
        ty: Type::INDEX,
        attributes: None,
        loc: state.loc,
    };
    let mut arguments = vec![unnamed; 6 * levels.len()];
    let mut sizes = vec![Operand::default(); 3 * levels.len()];
    for level in levels {
        p.expect_keyword(level.keyword)?;
        parse_axes(p, |p, axis| {
            p.argument_of(Type::INDEX)
                .map(|id| arguments[level.id + axis] = id)
        })?;
        p.expect_keyword("in")?;
        parse_axes(p, |p, axis| {
            arguments[level.size + axis] = p.argument_of(Type::INDEX)?;
            p.expect("=")?;
            p.operand().map(|size| sizes[level.operand + axis] = size)
        })?;
    }
    p.add_operands_of(state, &sizes, Type::INDEX)?;
    let has_shared_memory = p.eat_keyword("dynamic_shared_memory_size");
    if has_shared_memory {
        let size = p.operand()?;
        p.add_operands_of(state, &[size], Type::I32)?;
    }
    for name in SYMBOLS {
        if p.eat_keyword(name) {
            p.expect("(")?;
            state.set_attr(name, Attr::symbol(p.symbol_name()?));
            p.expect(")")?;
        }
    }
    parse_buffers(p, state, &mut arguments, false)?;
    state.regions.push(p.region(&arguments)?);
    p.attr_dict(state)?;
    state.set_operand_segments(&segments(awaited.len(), has_clusters, has_shared_memory));
    Ok(())
}

/// Reads `(x, y, z)`.
fn parse_axes(
    p: &mut OpParser<'_, '_>,
    mut item: impl FnMut(&mut OpParser<'_, '_>, usize) -> Result,
) -> Result {
    for (axis, before) in ["(", ",", ","].into_iter().enumerate() {
        p.expect(before)?;
        item(p, axis)?;
    }
    p.expect(")")
}

pub(super) fn print_launch(p: &mut OpPrinter<'_>, op: LaunchOp<'_>) {
    let awaited = op.async_dependencies();
    if op.async_token().is_some() || !awaited.is_empty() {
        p.text(" ");
        print_async(p, *op, op.async_token().map(Value::ty), awaited);
    }
    for level in op.levels() {
        p.text(" ");
        p.text(level.keyword);
        p.text("(");
        p.values(op.along_axes(level.id));
        p.text(") in ");
        p.assignments(
            op.along_axes(level.size),
            op.operands().slice(awaited.len() + level.operand..),
        );
    }
    if let Some(size) = op.dynamic_shared_memory_size() {
        p.text(" dynamic_shared_memory_size ");
        p.value(size);
    }
    for name in SYMBOLS {
        if let Some(symbol) = op.attr(name) {
            p.text(" ");
            p.text(name);
            p.text("(");
            p.attr(symbol);
            p.text(")");
        }
    }
    print_buffers(p, *op, 6 * op.levels().len());
    p.text(" ");
    p.region_as(op.body(), RegionStyle::WITHOUT_ARGUMENTS);
    p.attr_dict(
        op,
        &["operandSegmentSizes", WORKGROUP_COUNT, "module", "function"],
    );
}

/// Checks that a launch gives the size of its clusters along every axis or along none.
pub(super) fn verify_clusters(op: Op<'_>, sizes: [Option<Value<'_>>; 3]) -> Result {
    ensure!(
        op,
        matches!(sizes.iter().flatten().count(), 0 | 3),
        "cluster size must be all present"
    );
    Ok(())
}

pub(super) fn verify_launch(op: LaunchOp<'_>) -> Result {
    verify_clusters(
        *op,
        [
            op.cluster_size_x(),
            op.cluster_size_y(),
            op.cluster_size_z(),
        ],
    )?;
    let (arguments, leading) = (op.body().arguments(), 6 * op.levels().len());
    ensure!(
        op,
        arguments.len() >= leading.saturating_add(workgroup_count(*op)),
        "unexpected number of region arguments"
    );
    ensure!(
        op,
        arguments.slice(..leading).types().all(Type::is_index),
        "expected ids and sizes of index type"
    );
    verify_buffers(*op, leading)?;
    let mut ends = op.body().blocks().filter_map(Block::last);
    match ends.find(|last| last.successors().is_empty() && !last.is::<TerminatorOp>()) {
        Some(last) => Err(Diagnostic::error(
            last.loc(),
            "expected 'gpu.terminator' or a terminator with successors",
        )
        .note_at(op.loc(), "in 'gpu.launch' body region")),
        None => Ok(()),
    }
}
