//! The walk that runs each op's checks, and checks blocks, dominance and isolation on the way.

use super::fields;
use super::signatures::Signatures;
use crate::traits::{
    AffineOperands, IsolatedFromAbove, KnownRoles, NoTerminator, SymbolUserOpInterface, Terminator,
};
use crate::{
    Block, Cfg, Diagnostic, IdMap, Op, OpId, Region, RegionId, Result, SymbolTables, Value,
    grow_stack, infer,
};

/// A region that the walk is inside of.
struct Open {
    /// The op of this region that the walk is at, or inside of.
    at: Option<OpId>,
    cfg: Option<Box<Cfg>>,
    is_graph: bool,
}

/// How much of the rest of the module can be read.
#[derive(Clone, Copy)]
pub(crate) enum Symbols<'s> {
    Whole(&'s SymbolTables),
    /// Other threads hold the regions of functions.
    WithoutRegions(&'s SymbolTables),
    Unknown,
}

pub(crate) struct Verifier<'s> {
    symbols: Symbols<'s>,
    /// The ops whose references to symbols could not be checked yet.
    pub symbol_users: Vec<OpId>,
    open: Vec<Open>,
    /// One more than the position in `open`.
    depth_of: IdMap<RegionId, u32>,
    /// The open regions outside the innermost isolated op.
    hidden: usize,
    /// Kept until the rest has passed: a misplaced use is often the symptom of another fault.
    misuse: Option<Diagnostic>,
    in_function: bool,
    /// Whether every op in the function is known to pass the checks of its signature.
    signatures_pass: bool,
    roles: KnownRoles,
}

impl<'s> Verifier<'s> {
    pub fn new(symbols: Symbols<'s>) -> Self {
        Verifier {
            symbols,
            symbol_users: Vec::new(),
            open: Vec::new(),
            depth_of: IdMap::default(),
            hidden: 0,
            misuse: None,
            in_function: false,
            signatures_pass: false,
            roles: KnownRoles::default(),
        }
    }

    /// Checks an op that owns its body, whose own fields have passed.
    pub fn function(&mut self, function: Op<'_>) -> Result {
        self.open.clear();
        self.depth_of.clear();
        self.symbol_users.clear();
        self.roles = KnownRoles::default();
        (self.hidden, self.misuse, self.in_function) = (0, None, true);
        self.signatures_pass = Signatures::with(|known| {
            known.passes(function) && function.ops_of_body().all(|op| known.passes(op))
        });
        // Only a function with a fault takes the slow way, which finds the first in the right order.
        if !self.signatures_pass {
            function.walk().try_for_each(fields::verify)?;
        }
        self.op(function)?;
        self.misuse.take().map_or(Ok(()), Err)
    }

    /// Checks an op, once the functions in it have passed.
    pub fn outside_functions(&mut self, op: Op<'_>) -> Result {
        // The op may use values from around it, so the walk starts as if it had come from the top.
        let mut around: Vec<Op<'_>> = std::iter::once(op).chain(op.ancestors()).collect();
        while let Some(outer) = around.pop().filter(|_| !op.owns_body()) {
            if let Some(region) = outer.parent_region() {
                self.enter(region, Some(outer.id()));
            }
            if outer.has_trait::<IsolatedFromAbove>() {
                self.hidden = self.open.len();
            }
        }
        self.op(op)?;
        self.misuse.take().map_or(Ok(()), Err)
    }

    #[inline]
    fn op(&mut self, op: Op<'_>) -> Result {
        if !self.in_function && op.owns_body() {
            return Ok(());
        }
        if op.attribute_dictionary().is_some() {
            dialect_attributes(op)?;
        }
        let kind = op.kind();
        let Some(def) = kind.def() else {
            return self.regions(op);
        };
        kind.verify_traits(op, self.signatures_pass)?;
        if kind.has_derived_types() && !self.signatures_pass {
            infer::verify_derived(op)?;
        }
        def.hooks.verify.map_or(Ok(()), |verify| verify(op))?;
        if let Some(affine) = op.interface::<AffineOperands>() {
            self.roles.verify(affine)?;
        }
        self.regions(op)?;
        kind.verify_trait_regions(op)?;
        def.hooks
            .verify_regions
            .map_or(Ok(()), |verify| verify(op))?;
        let Some(user) = op.interface::<SymbolUserOpInterface>() else {
            return Ok(());
        };
        match self.symbols {
            Symbols::Whole(symbols) => symbol_uses(op, symbols)?,
            Symbols::WithoutRegions(symbols) if !user.reads_symbol_regions() => {
                symbol_uses(op, symbols)?
            }
            _ => self.symbol_users.push(op.id()),
        }
        Ok(())
    }

    #[inline]
    fn regions(&mut self, op: Op<'_>) -> Result {
        if !op.has_regions() {
            return Ok(());
        }
        let hidden = self.hidden;
        if op.has_trait::<IsolatedFromAbove>() {
            self.hidden = self.open.len();
        }
        grow_stack(|| {
            op.regions()
                .iter()
                .try_for_each(|region| self.region(op, region))
        })?;
        self.hidden = hidden;
        Ok(())
    }

    fn enter(&mut self, region: Region<'_>, at: Option<OpId>) {
        let cfg = (region.len() > 1).then(|| Box::new(Cfg::new(region)));
        self.open.push(Open {
            at,
            cfg,
            is_graph: region.is_graph(),
        });
        self.depth_of[region.id()] = self.open.len() as u32;
    }

    fn region(&mut self, op: Op<'_>, region: Region<'_>) -> Result {
        let Some(entry) = region.entry() else {
            return Ok(());
        };
        if entry.predecessor_count() > 0 {
            return Err(Diagnostic::error(
                op.loc(),
                "entry block of region may not have predecessors",
            ));
        } else if region.len() > 1 && region.is_declared_graph() {
            return Err(op.error(format_args!(
                "expects graph region #{} to have 0 or 1 blocks",
                region.number()
            )));
        }
        self.enter(region, None);
        let may_fall_off = region.len() == 1 && op.might_have_trait::<NoTerminator>();
        region
            .blocks()
            .try_for_each(|block| self.block(block, may_fall_off))?;
        self.depth_of[region.id()] = 0;
        self.open.pop();
        Ok(())
    }

    fn block(&mut self, block: Block<'_>, may_fall_off: bool) -> Result {
        let Some(last) = block.last() else {
            let message = "empty block: expect at least a terminator";
            return if may_fall_off {
                Ok(())
            } else {
                Err(Diagnostic::error(block.parent_op().loc(), message))
            };
        };
        let depth = self.open.len() - 1;
        let reachable = self.open[depth]
            .cfg
            .as_ref()
            .is_none_or(|cfg| cfg.is_reachable(block.id()));
        for op in block.ops() {
            self.open[depth].at = Some(op.id());
            if !op.uses_only_earlier_values_of_its_block() {
                for (index, value) in op.operands().iter().enumerate() {
                    self.operand(op, block, index, value, reachable);
                }
            }
            if self.signatures_pass && op.is_plain() && !op.kind().has_checks_beyond_signature() {
                continue;
            }
            if op != last && !op.successors().is_empty() {
                let message = "operation with block successors must terminate its parent block";
                return Err(Diagnostic::error(op.loc(), message));
            }
            self.op(op)?;
        }
        if last
            .successors()
            .iter()
            .any(|next| next.region() != block.region())
        {
            return Err(last.error("branches to a block of a different region"));
        } else if !may_fall_off && !last.might_have_trait::<Terminator>() {
            let message = format!("block with no terminator, has '{}' last", last.name());
            return Err(Diagnostic::error(last.loc(), message));
        }
        Ok(())
    }

    #[inline]
    fn operand(
        &mut self,
        op: Op<'_>,
        block: Block<'_>,
        index: usize,
        value: Value<'_>,
        reachable: bool,
    ) {
        let home = value.parent_block();
        if home == block
            && value
                .defining_op()
                .is_none_or(|definition| definition.is_before(op))
        {
            return;
        }
        let depth = self.depth_of[home.region().id()] as usize;
        if depth > self.hidden && (!reachable || self.dominates(depth - 1, home, value)) {
            return;
        }
        self.misuse.get_or_insert_with(|| match depth {
            1.. if depth <= self.hidden => op
                .error("using value defined outside the region")
                .note("required by region isolation constraints"),
            _ => not_dominated(op, index, value),
        });
    }

    fn dominates(&self, depth: usize, home: Block<'_>, value: Value<'_>) -> bool {
        let open = &self.open[depth];
        let at = value.ir().op(open.at.expect("the walk is at an op"));
        let block = at.parent_block().expect("the op is in a block");
        let cfg = open.cfg.as_deref();
        if block == home {
            open.is_graph
                || value
                    .defining_op()
                    .is_none_or(|definition| definition.is_before(at))
        } else {
            cfg.is_some_and(|cfg| cfg.dominates(home.id(), block.id()))
        }
    }
}

pub(super) fn symbol_uses(op: Op<'_>, symbols: &SymbolTables) -> Result {
    match op.interface::<SymbolUserOpInterface>() {
        // An unregistered op around it might be a symbol table, and then no name can be judged.
        Some(user) if op.nearest_symbol_table().is_some() => user.verify_symbol_uses(symbols),
        _ => Ok(()),
    }
}

#[cold]
fn not_dominated(op: Op<'_>, index: usize, value: Value<'_>) -> Diagnostic {
    Diagnostic::error(
        op.loc(),
        format_args!("operand #{index} does not dominate this use"),
    )
    .note_at(value.loc(), "operand defined here")
}

/// An attribute such as `gpu.container_module` is its dialect's to check.
fn dialect_attributes(op: Op<'_>) -> Result {
    op.attributes().iter().try_for_each(|&(name, value)| {
        let dialect = name
            .as_str()
            .split_once('.')
            .and_then(|(prefix, _)| op.context().dialect(prefix));
        dialect
            .and_then(|dialect| dialect.verify_attribute)
            .map_or(Ok(()), |verify| verify(op, name, value))
    })
}
