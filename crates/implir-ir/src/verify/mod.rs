//! The verifier.
//!
//! It first checks the fields of every op, so that no hook meets an op whose accessors would
//! fail. Then, for each op: its traits, the structural ones first; its own check; the ops in its
//! regions; and last the checks that look into those regions. Functions are checked side by side.

mod fields;
mod regions;
mod signatures;

use crate::{Diagnostic, Ir, Op, Result, SymbolTables, share_out};
use regions::Verifier;

impl Ir {
    /// Checks the whole module. The error [lists](Diagnostic::iter) the first fault of each function.
    pub fn verify(&self) -> Result {
        self.module().verify()
    }
}

impl Op<'_> {
    /// Checks an op that [owns its body](Op::owns_body), in time that does not grow with the module.
    pub fn verify_function(self, symbols: &SymbolTables) -> Result {
        fields::verify(self)?;
        Verifier::new(symbols).function(self)
    }

    /// Checks this op and everything in it.
    pub fn verify(self) -> Result {
        let mut functions = Vec::new();
        let outer = self.walk_outside_functions().inspect(|op| {
            if op.owns_body() {
                functions.push(*op);
            }
        });
        Diagnostic::join(outer.filter_map(|op| fields::verify(op).err()))?;

        let symbols = SymbolTables::new(self.ir());
        let start = || Verifier::new(&symbols);
        let check =
            |verifier: &mut Verifier<'_>, function: &mut Op<'_>| verifier.function(*function).err();
        let errors = share_out(
            &mut functions,
            |function| function.body_size(),
            start,
            check,
        );
        Diagnostic::join(errors.into_iter().flatten())?;
        start().outside_functions(self)
    }
}
