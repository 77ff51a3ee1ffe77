//! The facts of `memref`, which are about sizes and never about contents.

use implir_ir::prelude::*;

use crate::memref::DimOp;

impl<'a> ComputesTermImpl<'a> for DimOp<'a> {
    fn term(self) -> Option<Term<'a>> {
        let axis = usize::try_from(self.index().constant_i64()?).ok()?;
        let size = *self.source().ty().shape()?.get(axis)?;
        (size != DYNAMIC).then(|| Term::constant(Type::INDEX, size))
    }
}

impl<'a> ExitFactsImpl<'a> for DimOp<'a> {
    fn exit_facts(self) -> Vec<Fact<'a>> {
        vec![Fact::Predicate(
            Term::from(Op::result(*self, 0)).is_non_negative(),
        )]
    }
}
