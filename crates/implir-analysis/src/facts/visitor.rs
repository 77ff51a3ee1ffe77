//! A walk that knows the facts in scope.

use std::ops::ControlFlow;

use implir_ir::traits::Fact;
use implir_ir::{Block, Cfg, Op, Region, Result, grow_stack};

use super::Facts;
use super::sources::Edges;

/// How a visit ends: with an error, by stopping the walk with an `S`, or by letting it go on.
pub type Flow<S> = Result<ControlFlow<S>>;

/// Visits ops, each with the facts that hold just before it runs.
///
/// Blocks come in the order of the dominator tree, then those that nothing reaches.
/// [`walk_with_facts`] is shorter where a closure will do.
///
/// ```
/// use std::ops::ControlFlow;
///
/// use implir_analysis::facts::{FactVisitor, Flow, Site};
/// use implir_ir::{Context, Ir};
///
/// struct Depth {
///     now: usize,
///     most: usize,
/// }
///
/// impl<'a> FactVisitor<'a> for Depth {
///     type Stop = ();
///
///     fn visit(&mut self, site: Site<'a>) -> Flow<()> {
///         self.now += 1;
///         self.most = self.most.max(self.now);
///         let flow = site.descend(self);
///         self.now -= 1;
///         flow
///     }
/// }
///
/// let ir = Ir::parse(&Context::default(), "input.mlir", "module { module {} module {} }")?;
/// let mut depth = Depth { now: 0, most: 0 };
/// assert_eq!(depth.walk(ir.module())?, ControlFlow::Continue(()));
/// assert_eq!(depth.most, 2);
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
pub trait FactVisitor<'a>: Sized {
    /// What the visitor hands back when it stops the walk.
    type Stop;

    /// Visits one op. What is inside it is skipped unless this calls [`Site::descend`].
    fn visit(&mut self, site: Site<'a>) -> Flow<Self::Stop>;

    /// Walks `root`, starting with no facts.
    fn walk(&mut self, root: Op<'a>) -> Flow<Self::Stop> {
        self.visit(Site::new(root, Facts::default()))
    }
}

/// An op that is being visited, with the facts that hold just before it.
///
/// Descending uses the site up, so it cannot happen twice:
///
/// ```compile_fail,E0382
/// use implir_analysis::facts::{FactVisitor, Flow, Site};
///
/// struct Twice;
///
/// impl<'a> FactVisitor<'a> for Twice {
///     type Stop = ();
///
///     fn visit(&mut self, site: Site<'a>) -> Flow<()> {
///         let _ = site.descend(self)?;
///         site.descend(self)
///     }
/// }
/// ```
#[derive(Debug)]
pub struct Site<'a> {
    op: Op<'a>,
    facts: Facts<'a>,
}

/// What the callback of [`walk_with_facts`] wants next.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Next<S = ()> {
    /// Visit what is inside the op.
    Descend,
    /// Go on after the op.
    Skip,
    /// End the walk, which hands this back.
    Stop(S),
}

/// Calls `visit` with `root` and the ops in it, each with the facts that hold just before it runs.
/// Gives what the callback stopped with, if it did, or its first error.
///
/// ```
/// use implir_analysis::facts::{Next, walk_with_facts};
/// use implir_ir::{Context, Ir};
///
/// let ir = Ir::parse(&Context::default(), "input.mlir", "module { module @inner {} }")?;
/// let found = walk_with_facts(ir.module(), |op, facts| {
///     Ok(op.symbol_name().map_or(Next::Descend, |name| Next::Stop((name.as_str(), facts.len()))))
/// })?;
/// assert_eq!(found, Some(("inner", 0)));
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
pub fn walk_with_facts<'a, S>(
    root: Op<'a>,
    visit: impl FnMut(Op<'a>, &Facts<'a>) -> Result<Next<S>>,
) -> Result<Option<S>> {
    struct Callback<F>(F);

    impl<'a, S, F: FnMut(Op<'a>, &Facts<'a>) -> Result<Next<S>>> FactVisitor<'a> for Callback<F> {
        type Stop = S;

        fn visit(&mut self, site: Site<'a>) -> Flow<S> {
            match (self.0)(site.op, &site.facts)? {
                Next::Descend => site.descend(self),
                Next::Skip => Ok(ControlFlow::Continue(())),
                Next::Stop(stop) => Ok(ControlFlow::Break(stop)),
            }
        }
    }

    Ok(Callback(visit).walk(root)?.break_value())
}

/// Returns from the function if a visit failed or stopped.
macro_rules! go_on {
    ($flow:expr) => {
        if let ControlFlow::Break(stop) = $flow? {
            return Ok(ControlFlow::Break(stop));
        }
    };
}

impl<'a> Site<'a> {
    /// The site at which to start a walk with some facts already known.
    pub fn new(op: Op<'a>, facts: Facts<'a>) -> Self {
        Site { op, facts }
    }

    /// The op.
    pub fn op(&self) -> Op<'a> {
        self.op
    }

    /// What is known just before the op runs. Nothing that the op itself contributes is among it.
    pub fn facts(&self) -> &Facts<'a> {
        &self.facts
    }

    /// Adds a fact for what is inside the op.
    pub fn add(&mut self, fact: Fact<'a>) {
        self.facts.add(fact);
    }

    /// Visits the ops in the op's regions, with the facts that it contributes to each.
    pub fn descend<V: FactVisitor<'a>>(self, visitor: &mut V) -> Flow<V::Stop> {
        for region in self.op.regions().iter().filter(|region| !region.is_empty()) {
            go_on!(grow_stack(|| visit_region(
                visitor,
                region,
                self.facts.in_region(region)
            )));
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn visit_region<'a, V: FactVisitor<'a>>(
    visitor: &mut V,
    region: Region<'a>,
    mut facts: Facts<'a>,
) -> Flow<V::Stop> {
    if let Some(only) = region.entry().filter(|_| region.len() == 1) {
        return visit_block(visitor, only, &mut facts);
    }
    let (cfg, ir) = (Cfg::new(region), region.parent_op().ir());
    let edges = Edges::new(region, &cfg);
    // What is known as the region starts, then at the end of each block that dominates this one.
    let mut dominating = vec![facts.clone()];
    for (block, depth) in cfg.dominator_preorder() {
        dominating.truncate(depth + 1);
        let (block, mut known) = (ir.block(block), dominating[depth].clone());
        known.add_edges(block, &edges, &cfg);
        go_on!(visit_block(visitor, block, &mut known));
        dominating.push(known);
    }
    for block in region
        .blocks()
        .filter(|block| !cfg.is_reachable(block.id()))
    {
        go_on!(facts.scope(|facts| visit_block(visitor, block, facts)));
    }
    Ok(ControlFlow::Continue(()))
}

fn visit_block<'a, V: FactVisitor<'a>>(
    visitor: &mut V,
    block: Block<'a>,
    facts: &mut Facts<'a>,
) -> Flow<V::Stop> {
    // In a graph, no op is later than another.
    let has_order = !block.region().is_graph();
    facts.add_assumptions(block);
    for op in block.ops() {
        go_on!(visitor.visit(Site::new(op, facts.clone())));
        if has_order {
            facts.add_exit(op);
        }
    }
    Ok(ControlFlow::Continue(()))
}
