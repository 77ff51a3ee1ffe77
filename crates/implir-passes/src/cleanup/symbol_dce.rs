//! Erasing symbols that nothing names.

use implir_ir::prelude::*;
use implir_ir::{HashMap, HashSet};
use smallvec::SmallVec;

use crate::pass::require_symbol_table;
use crate::{Pass, PassContext};

/// Erases the symbols that are not public and that no live op, attribute or type names.
#[derive(Clone, Copy, Default, Debug)]
pub struct SymbolDce;

impl Pass for SymbolDce {
    fn name(&self) -> &'static str {
        "symbol-dce"
    }

    fn summary(&self) -> &'static str {
        "Erase private symbols that nothing names"
    }

    fn title(&self) -> &'static str {
        "SymbolDCE"
    }

    fn run(&self, ir: &mut Ir, op: OpId, _: &mut PassContext) -> Result {
        let root = ir.op(op);
        require_symbol_table(self, root)?;
        let mut liveness = Liveness {
            root,
            named: HashSet::new(),
            pending: Vec::new(),
            tables: Vec::new(),
            numbers: HashMap::new(),
        };
        let table = liveness.table(root, None);
        liveness.pending.push((root, table));
        while let Some((op, table)) = liveness.pending.pop() {
            liveness.visit(op, table);
        }
        // A table that nothing names was never opened, so no symbol here lies inside another.
        let symbols = liveness
            .tables
            .iter()
            .flat_map(|table| table.op.region(0).ops());
        let dead =
            symbols.filter(|op| liveness.is_discardable(*op) && !liveness.named.contains(&op.id()));
        let dead: Vec<OpId> = dead.map(Op::id).collect();
        drop(liveness);
        for symbol in dead {
            ir.erase_op(symbol);
        }
        Ok(())
    }
}

struct Table<'a> {
    op: Op<'a>,
    outer: Option<usize>,
    symbols: HashMap<Name, Op<'a>>,
}

struct Liveness<'a> {
    root: Op<'a>,
    named: HashSet<OpId>,
    /// Live ops to look into, each with the table around it.
    pending: Vec<(Op<'a>, usize)>,
    /// The live tables.
    tables: Vec<Table<'a>>,
    numbers: HashMap<OpId, usize>,
}

impl<'a> Liveness<'a> {
    fn table(&mut self, op: Op<'a>, outer: Option<usize>) -> usize {
        *self.numbers.entry(op.id()).or_insert_with(|| {
            let symbols = op
                .region(0)
                .ops()
                .filter_map(|symbol| Some((symbol.symbol_name()?, symbol)));
            self.tables.push(Table {
                op,
                outer,
                symbols: symbols.collect(),
            });
            self.tables.len() - 1
        })
    }

    fn is_discardable(&self, op: Op<'_>) -> bool {
        op.has_trait::<Symbol>()
            && op.symbol_name().is_some()
            && op.is_unused()
            && match op.visibility() {
                Visibility::Public => false,
                Visibility::Private => true,
                // Ops outside the root may name it.
                Visibility::Nested => self.root.parent_op().is_none(),
            }
    }

    fn visit(&mut self, op: Op<'a>, table: usize) {
        let mut walk = op.walk();
        while let Some(op) = walk.next() {
            self.mark_names(op, table);
            if op.has_trait::<SymbolTable>() {
                walk.skip_regions();
                let inner = self.table(op, Some(table));
                // A table's own attributes may mean its own symbols.
                self.mark_names(op, inner);
                let roots: Vec<_> = op
                    .region(0)
                    .ops()
                    .filter(|op| !self.is_discardable(*op))
                    .collect();
                self.pending.extend(roots.into_iter().map(|op| (op, inner)));
            }
        }
    }

    /// Names come without their nesting, so each is tried in every table that it might belong to.
    fn mark_names(&mut self, op: Op<'a>, table: usize) {
        let mut entered: SmallVec<[usize; 2]> = SmallVec::new();
        op.for_each_symbol_use(|name| {
            let mut around = std::iter::successors(Some(table), |table| self.tables[*table].outer);
            let nearest = around.find(|table| self.tables[*table].symbols.contains_key(&name));
            for home in entered.clone().into_iter().chain(nearest) {
                let Some(&symbol) = self.tables[home].symbols.get(&name) else {
                    continue;
                };
                if self.named.insert(symbol.id()) && self.is_discardable(symbol) {
                    self.pending.push((symbol, home));
                }
                if symbol.has_trait::<SymbolTable>() {
                    let inner = self.table(symbol, Some(home));
                    entered.extend((!entered.contains(&inner)).then_some(inner));
                }
            }
        });
    }
}
