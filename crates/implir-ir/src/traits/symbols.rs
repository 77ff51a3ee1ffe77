//! Traits of ops that have, hold or use names.

use crate::traits::CallableOpInterface;
use crate::{Diagnostic, HashMap, Op, Result, SymbolTables, Visibility, op_trait};

op_trait! {
    /// Other ops may refer to the op by its `sym_name`.
    pub trait Symbol core(48) shape { attribute "sym_name" } verify is_symbol;

    /// The op's one block holds symbols, whose names differ.
    pub trait SymbolTable core(49) shape { regions 1 } verify_regions has_distinct_symbols;

    /// The op refers to symbols, and checks them.
    pub interface SymbolUserOpInterface core(50) {
        /// Checks that the symbols exist and suit the op.
        fn verify_symbol_uses(self, symbols: &SymbolTables) -> Result;

        /// Whether that may look into the regions of a symbol. If not, it need not wait for them to be read.
        fn reads_symbol_regions(self) -> bool { true }
    }
}

fn is_symbol(op: Op<'_>) -> Result {
    if op.attr("sym_name").is_none() {
        return Ok(());
    }
    if let Some(visibility) = op.attr("sym_visibility")
        && !matches!(visibility.as_str(), Some("public" | "private" | "nested"))
    {
        return Err(op.error(format_args!(
            "visibility expected to be one of [\"public\", \"private\", \"nested\"], but got {visibility}"
        )));
    }
    let is_declaration = op
        .interface::<CallableOpInterface>()
        .is_some_and(|op| op.callable_body().is_none());
    if is_declaration && op.visibility() == Visibility::Public {
        return Err(op.error("symbol declaration cannot have public visibility"));
    } else if op
        .parent_op()
        .is_some_and(|parent| !parent.might_have_trait::<SymbolTable>())
    {
        return Err(op.error("symbol's parent must have the SymbolTable trait"));
    }
    Ok(())
}

fn has_distinct_symbols(op: Op<'_>) -> Result {
    if op.region(0).len() != 1 {
        return Err(op.error("Operations with a 'SymbolTable' must have exactly one block"));
    }
    let mut seen = HashMap::with_capacity(op.region(0).ops().count());
    for symbol in op.region(0).ops() {
        if let Some(name) = symbol.symbol_name()
            && let Some(earlier) = seen.insert(name, symbol.loc())
        {
            let message = format!("redefinition of symbol named '{}'", name.as_str());
            return Err(Diagnostic::error(symbol.loc(), message)
                .note_at(earlier, "see existing symbol definition here"));
        }
    }
    Ok(())
}
