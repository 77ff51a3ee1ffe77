//! Symbols and the tables that hold them.

use std::sync::Mutex;

use crate::traits::SymbolTable;
use crate::{Attr, HashMap, Ir, Name, Op, OpId};

/// Who may name a symbol.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Visibility {
    /// Anyone, also outside the IR.
    Public,
    /// Only ops in the same symbol table.
    Private,
    /// Any op in the IR.
    Nested,
}

impl<'a> Op<'a> {
    /// Its `sym_name`.
    pub fn symbol_name(self) -> Option<Name> {
        self.attr("sym_name")?.as_name()
    }

    /// Its `sym_visibility`, which is public unless stated.
    pub fn visibility(self) -> Visibility {
        match self
            .attr("sym_visibility")
            .and_then(|visibility| visibility.as_str())
        {
            Some("private") => Visibility::Private,
            Some("nested") => Visibility::Nested,
            _ => Visibility::Public,
        }
    }

    /// Whether it is unregistered and shaped like a symbol table, so that names inside it may mean
    /// anything.
    pub fn might_be_unknown_symbol_table(self) -> bool {
        !self.is_registered() && self.regions().len() == 1
    }

    /// The table in which the names that it uses are looked up: itself or the nearest around it.
    /// `None` if an unregistered op on the way might be one.
    pub fn nearest_symbol_table(self) -> Option<Op<'a>> {
        std::iter::once(self)
            .chain(self.ancestors())
            .find(|op| op.has_trait::<SymbolTable>() || op.might_be_unknown_symbol_table())
            .filter(|op| op.is_registered())
    }

    /// Calls `visit` with each name of a symbol that its attributes or the types that it defines
    /// mention. In the text of unknown dialects any `@name` counts, and on an unregistered op any string.
    #[inline]
    pub fn for_each_symbol_use(self, mut visit: impl FnMut(Name)) {
        for attr in self
            .properties()
            .iter()
            .flatten()
            .copied()
            .chain(self.attribute_dictionary())
        {
            if attr.mentions_symbols() {
                attr.for_each_symbol(&mut visit);
            }
        }
        if !self.is_registered() {
            let properties = self
                .property(0)
                .and_then(|all| all.as_dictionary())
                .unwrap_or_default();
            let all = properties.iter().chain(self.attributes());
            let others = all.filter(|(key, _)| key.as_str() != "sym_name");
            others
                .filter_map(|(_, value)| value.as_name())
                .for_each(&mut visit);
        }
        let blocks = self.regions().iter().flat_map(|region| region.blocks());
        for ty in self
            .results()
            .types()
            .chain(blocks.flat_map(|block| block.arguments().types()))
        {
            if ty.mentions_symbols() {
                ty.for_each_symbol(&mut visit);
            }
        }
    }
}

type Table = HashMap<Name, OpId>;

/// Looks symbols up by name. It is a snapshot: tell it of symbols that are added or erased.
///
/// ```
/// use implir_ir::{Context, Ir, Name, SymbolTables};
///
/// let ir = Ir::parse(&Context::default(), "in.mlir", "module { module @a {} module @b {} }")?;
/// let found = SymbolTables::new(&ir).get(ir.module(), Name::new("b"));
/// assert_eq!(found, ir.module().region(0).ops().last());
/// # Ok::<(), implir_ir::Diagnostic>(())
/// ```
#[derive(Debug)]
pub struct SymbolTables {
    /// The tables outside functions, which threads read without a lock.
    outer: HashMap<OpId, Table>,
    inner: Mutex<HashMap<OpId, Table>>,
}

fn symbols_of(table: Op<'_>) -> Table {
    let ops = table.regions().iter().flat_map(|region| region.ops());
    let mut symbols = Table::with_capacity(ops.clone().count());
    for op in ops {
        if let Some(name) = op.symbol_name() {
            symbols.entry(name).or_insert(op.id());
        }
    }
    symbols
}

impl SymbolTables {
    /// Indexes the symbols of a module.
    pub fn new(ir: &Ir) -> Self {
        Self::within(ir.module())
    }

    /// Indexes the symbols in `root`. Those elsewhere are indexed when they are first asked for.
    pub fn within(root: Op<'_>) -> Self {
        let tables = root
            .walk_outside_functions()
            .filter(|op| op.has_trait::<SymbolTable>());
        let outer = tables
            .map(|table| (table.id(), symbols_of(table)))
            .collect();
        SymbolTables {
            outer,
            inner: Mutex::default(),
        }
    }

    /// The symbol called `name` directly in `table`.
    pub fn get<'a>(&self, table: Op<'a>, name: Name) -> Option<Op<'a>> {
        let symbol = match self.outer.get(&table.id()) {
            Some(symbols) => symbols.get(&name).copied(),
            None => {
                let mut inner = self
                    .inner
                    .lock()
                    .unwrap_or_else(|poison| poison.into_inner());
                inner
                    .entry(table.id())
                    .or_insert_with(|| symbols_of(table))
                    .get(&name)
                    .copied()
            }
        };
        symbol
            .filter(|id| table.ir().contains(*id))
            .map(|id| table.ir().op(id))
    }

    /// The symbol that `name` means to `user`.
    pub fn lookup<'a>(&self, user: impl Into<Op<'a>>, name: Name) -> Option<Op<'a>> {
        self.get(user.into().nearest_symbol_table()?, name)
    }

    /// The symbol that a reference such as `@outer::@inner` means to `user`.
    pub fn resolve<'a>(&self, user: impl Into<Op<'a>>, reference: Attr) -> Option<Op<'a>> {
        if let Some(name) = reference.as_flat_symbol() {
            return self.lookup(user, name);
        }
        let reference = reference.as_symbol()?;
        reference
            .nested
            .iter()
            .try_fold(self.lookup(user, reference.root)?, |table, name| {
                table
                    .has_trait::<SymbolTable>()
                    .then(|| self.get(table, *name))?
            })
    }

    /// Records a symbol that was added to the IR.
    pub fn insert(&mut self, symbol: Op<'_>) {
        let (Some(table), Some(name)) = (symbol.parent_op(), symbol.symbol_name()) else {
            return;
        };
        let inner = self
            .inner
            .get_mut()
            .unwrap_or_else(|poison| poison.into_inner());
        if let Some(symbols) = self
            .outer
            .get_mut(&table.id())
            .or(inner.get_mut(&table.id()))
        {
            symbols.insert(name, symbol.id());
        }
    }
}
