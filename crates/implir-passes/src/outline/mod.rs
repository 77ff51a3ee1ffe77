//! Outlining: ops become a function and a call.

mod extract;
mod piece;

use std::sync::Arc;

use implir_analysis::Convergence;
use implir_ir::HashMap;
use implir_ir::prelude::*;

use crate::behaviour::module_convergence;
use crate::pass::require_symbol_table;
use crate::{Need, Options, Pass, PassContext};

/// The attribute that marks an op for [`Outline`]. A string names the new function.
const MARK: &str = "outline";

/// Moves each run of adjacent ops with the attribute `outline` into a function, and calls that.
/// Where that is not legal, it warns and leaves the ops.
#[derive(Clone, Copy, Default, Debug)]
#[non_exhaustive]
pub struct Outline {
    /// Whether to keep a marked op that has regions, and to outline each of those instead.
    pub regions: bool,
}

impl Pass for Outline {
    fn name(&self) -> &'static str {
        "outline"
    }

    fn summary(&self) -> &'static str {
        "Turn the ops marked `outline` into a function and a call"
    }

    fn options(&mut self, options: &mut Options<'_>) {
        options.add(
            "regions",
            "Outline the regions of a marked op rather than the op",
            &mut self.regions,
        );
    }

    fn needs(&self, _: &Context) -> Vec<Need> {
        vec![Need::of::<Convergence>()]
    }

    fn run(&self, ir: &mut Ir, op: OpId, cx: &mut PassContext) -> Result {
        require_symbol_table(self, ir.op(op))?;
        let marked = ir
            .op(op)
            .walk_post_order()
            .filter(|inner| inner.id() != op && inner.attr(MARK).is_some());
        let marked: Vec<OpId> = marked.map(Op::id).collect();
        if marked.is_empty() {
            return Ok(());
        }
        let mut outliner = Outliner::with(ir.op(op), module_convergence(cx));
        let by_region = |op: Op<'_>| self.regions && op.has_regions();
        // Inner ops come first, so that each op is copied once.
        for op in marked {
            let (view, mark) = (ir.op(op), ir.op(op).attr(MARK));
            let name = mark.and_then(Attr::as_str);
            let joins = |other: &Op<'_>| other.attr(MARK) == mark && !by_region(*other);
            let mut outcomes = Vec::new();
            if by_region(view) {
                let regions: Vec<RegionId> = view
                    .regions()
                    .iter()
                    .filter(|region| !region.is_empty())
                    .map(Region::id)
                    .collect();
                outcomes.extend(
                    regions
                        .into_iter()
                        .map(|region| outliner.outline_region(ir, region, name)),
                );
                ir.remove_attr(op, MARK);
            } else if view.next().filter(joins).is_none() {
                let first =
                    std::iter::successors(Some(view), |op| op.previous().filter(joins)).last();
                outcomes.push(outliner.outline_ops(ir, first.map_or(op, Op::id), op, name));
            }
            for refusal in outcomes.into_iter().filter_map(Result::err) {
                cx.emit(Diagnostic::warning(refusal.loc(), refusal.message()));
            }
        }
        Ok(())
    }
}

/// Moves ops into new private functions. The values that they use become arguments, but for
/// constants, which are copied. A function that may be convergent is marked so.
///
/// The function is of the kind of the one around the ops if that has [`OutlinedFunction`], and
/// otherwise of the first kind that has.
pub struct Outliner {
    symbols: SymbolTables,
    convergence: Arc<Convergence>,
    /// The last suffix given to each name.
    suffixes: HashMap<String, usize>,
    /// The calls that were made, and whether each is convergent.
    calls: HashMap<OpId, bool>,
}

impl Outliner {
    /// An outliner for a module that nothing else changes while it is in use.
    pub fn new(ir: &Ir) -> Self {
        Outliner::with(ir.module(), Arc::new(Convergence::new(ir.module())))
    }

    fn with(module: Op<'_>, convergence: Arc<Convergence>) -> Self {
        Outliner {
            symbols: SymbolTables::within(module),
            convergence,
            suffixes: HashMap::new(),
            calls: HashMap::new(),
        }
    }
}
