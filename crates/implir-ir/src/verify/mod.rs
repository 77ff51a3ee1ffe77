//! The verifier.
//!
//! It first checks the fields of every op, so that no hook meets an op whose accessors would
//! fail. Then, for each op: its traits, the structural ones first; its own check; the ops in its
//! regions; and last the checks that look into those regions. Functions are checked side by side.

mod fields;
mod regions;
mod signatures;

use crate::{Diagnostic, Ir, Op, OpId, Result, SymbolTables, share_out};
pub(crate) use regions::{Symbols, Verifier};

/// The ops of a function whose references to symbols are still to be checked.
///
/// Those checks may read other functions, so they wait until no thread is editing any.
#[derive(Default, Debug)]
#[must_use = "pass it to `Ir::verify_symbol_users`"]
#[doc(hidden)]
pub struct SymbolUsers(Box<[OpId]>);

impl Ir {
    /// Checks the whole module. The error [lists](Diagnostic::iter) the first fault of each function.
    pub fn verify(&self) -> Result {
        let verdict = self.module().verify();
        verdict.map_err(|error| error.placed(self.context()))
    }

    /// Finishes what [`Op::verify_function`] began, for functions that have not changed since.
    #[doc(hidden)]
    pub fn verify_symbol_users(&self, functions: &mut [SymbolUsers]) -> Result {
        if functions.iter().all(|users| users.0.is_empty()) {
            return Ok(());
        }
        self.check_symbol_users(functions, &SymbolTables::new(self))
    }

    pub(crate) fn check_symbol_users(
        &self,
        functions: &mut [SymbolUsers],
        symbols: &SymbolTables,
    ) -> Result {
        let check = |(): &mut (), users: &mut SymbolUsers| {
            users
                .0
                .iter()
                .find_map(|user| regions::symbol_uses(self.op(*user), symbols).err())
        };
        let errors = share_out(functions, |users| users.0.len(), || (), check);
        Diagnostic::join(errors.into_iter().flatten())
    }
}

impl Verifier<'_> {
    /// As [`Op::verify_function`], in space that is kept from one function to the next.
    pub(crate) fn all_but_symbols(&mut self, function: Op<'_>) -> Result<SymbolUsers> {
        self.function(function)?;
        Ok(SymbolUsers(self.symbol_users[..].into()))
    }
}

impl Op<'_> {
    /// Checks an op that [owns its body](Op::owns_body), but for its references to symbols, in time
    /// that does not grow with the module. It may be called from [`Ir::for_each_isolated`].
    #[doc(hidden)]
    pub fn verify_function(self) -> Result<SymbolUsers> {
        Verifier::new(Symbols::Unknown).all_but_symbols(self)
    }

    /// Checks this op and everything in it.
    pub fn verify(self) -> Result {
        let mut functions = self.verify_outer_fields()?;
        self.verify_rest(&mut functions, &SymbolTables::new(self.ir()))
    }

    /// Checks the fields of the ops outside functions, and returns the functions.
    pub(crate) fn verify_outer_fields(self) -> Result<Vec<OpId>> {
        let mut functions = Vec::new();
        let outer = self.walk_outside_functions().inspect(|op| {
            if op.owns_body() {
                functions.push(op.id());
            }
        });
        Diagnostic::join(outer.filter_map(|op| fields::verify(op).err()))?;
        Ok(functions)
    }

    /// Checks these functions, and then what is outside all functions.
    pub(crate) fn verify_rest(self, functions: &mut [OpId], symbols: &SymbolTables) -> Result {
        let (ir, start) = (self.ir(), || Verifier::new(Symbols::Whole(symbols)));
        let check = |verifier: &mut Verifier<'_>, op: &mut OpId| {
            ir.op(*op).warm_body();
            verifier.function(ir.op(*op)).err()
        };
        let errors = share_out(functions, |op| ir.op(*op).body_size(), start, check);
        Diagnostic::join(errors.into_iter().flatten())?;
        start().outside_functions(self)
    }
}
