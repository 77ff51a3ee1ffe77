//! The verifier.
//!
//! It first checks the fields of every op, so that no hook meets an op whose accessors would
//! fail. Then, for each op: its traits, the structural ones first; its own check; the ops in its
//! regions; and last the checks that look into those regions. Functions are checked side by side.

mod fields;
mod regions;
mod signatures;

use rayon::prelude::*;

use crate::{Diagnostic, Ir, Op, Result, SymbolTables};
use regions::Verifier;

/// Below this many ops, starting threads costs more than it saves.
const PARALLEL_OPS: usize = 4096;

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
            |verifier: &mut Verifier<'_>, function: &Op<'_>| verifier.function(*function).err();
        let size: usize = functions.iter().map(|function| function.body_size()).sum();
        if functions.len() > 1 && size >= PARALLEL_OPS {
            // A large function goes first, or one thread would be left alone with it at the end.
            let (large, small): (Vec<_>, Vec<_>) = functions
                .iter()
                .enumerate()
                .partition(|(_, f)| f.body_size() >= PARALLEL_OPS);
            let check_all = |functions: Vec<(usize, &Op<'_>)>| -> Vec<(usize, Diagnostic)> {
                let numbered = |verifier: &mut Verifier<'_>, (number, function)| {
                    Some((number, check(verifier, function)?))
                };
                functions
                    .into_par_iter()
                    .map_init(start, numbered)
                    .flatten_iter()
                    .collect()
            };
            let (mut errors, more) = rayon::join(|| check_all(large), || check_all(small));
            errors.extend(more);
            errors.sort_by_key(|error| error.0);
            Diagnostic::join(errors.into_iter().map(|error| error.1))?;
        } else {
            let mut verifier = start();
            Diagnostic::join(
                functions
                    .iter()
                    .filter_map(|function| check(&mut verifier, function)),
            )?;
        }
        start().outside_functions(self)
    }
}
