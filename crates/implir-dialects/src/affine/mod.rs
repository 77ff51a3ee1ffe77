//! The `affine` dialect: loops, conditions and memory accesses that affine maps describe.
//!
//! The operands of a map must be *dimensions* or *symbols* of the nearest [`AffineScope`].
//! [`derivation`] is the rule for which values are.

mod access;
mod basis;
mod build;
mod condition;
mod control;
pub(crate) mod dma;
mod inputs;
mod map;
mod parallel;
mod regroup;
mod roles;

use implir_ir::prelude::*;

use self::basis::{parse_basis, parse_disjoint, print_basis, print_disjoint};
pub use self::roles::derivation;
use crate::arith::{self, AtomicRmwKind};

dialect! {
    /// Loops, conditions and memory accesses that affine maps describe.
    dialect affine [Inlinable] {
        constant arith::make_constant depends [arith::DIALECT]
    }

    template Computation [Pure] {
        operands { map_operands: Variadic<Index> }
        results { result: Index }
        attributes { map: AffineMapAttr }
        canonicalize [map::simplify]
    }
    template Extremum: Computation {
        parse map::parse_extremum print map::print
        verify map::verify_extremum
    }
    template Access [AffineOperands, MemRefsNormalizable] {
        attributes { map: AffineMapAttr }
        verify access::verify
    }
    template Load<T>: Access [MemRead<memref>] {
        operands { memref: AnyMemRef, indices: Variadic<Index> }
        results { result: T }
    }
    template Store<T>: Access [MemWrite<memref>] {
        operands { value: T, memref: AnyMemRef, indices: Variadic<Index> }
    }
    template Structured [
        SingleBlockImplicitTerminator<YieldOp>, RecursiveMemoryEffects, AffineOperands,
    ] {
        results { outputs: Variadic<AnyType> }
    }
    template Transfer [AffineOperands, MemRefsNormalizable] {
        operands { arguments: Variadic<AnyType> }
    }

    /// The one result of a map.
    op ApplyOp "apply": Computation [AffineOperands, ComputesTerm] {
        parse map::parse_apply print map::print
        verify map::verify_apply
        fold |op, constants| map::fold(*op, constants, i64::min)
    }
    /// The smallest result of a map.
    op MinOp "min": Extremum [ComputesTerm] { fold |op, constants| map::fold(*op, constants, i64::min) }
    /// The largest result of a map.
    op MaxOp "max": Extremum [ComputesTerm] { fold |op, constants| map::fold(*op, constants, i64::max) }

    /// Counts from the largest result of one map up to the smallest of another.
    op ForOp "for": Structured [
        AttrSizedOperandSegments, AutomaticAllocationScope, ConditionallySpeculatable,
        LoopLikeOpInterface, RegionBranchOpInterface, RegionFacts,
    ] {
        operands {
            lower_bound_operands: Variadic<Index>,
            upper_bound_operands: Variadic<Index>,
            inits: Variadic<AnyType>,
        }
        attributes { lowerBoundMap: AffineMapAttr, upperBoundMap: AffineMapAttr, step: IndexAttr }
        regions { body_region: SizedRegion<1> }
        parse control::parse_for print control::print_for
        verify control::verify_for
        canonicalize [control::simplify_bounds]
    }
    /// Runs its first region if its operands lie in a set, and otherwise its second.
    op IfOp "if": Structured [
        RecursivelySpeculatable, NoRegionArguments, RegionBranchOpInterface, RegionFacts, Decidable,
    ] {
        operands { set_operands: Variadic<AnyType> }
        attributes { condition: IntegerSetAttr }
        regions { then_region: SizedRegion<1>, else_region: MaxSizedRegion<1> }
        parse condition::parse_if print condition::print_if
        verify condition::verify_if
        canonicalize [condition::take_decided_arm]
    }
    /// A nest of loops whose iterations may run in any order, with a reduction for each result.
    op ParallelOp "parallel": Structured [
        AutomaticAllocationScope, RecursivelySpeculatable, LoopLikeOpInterface, MemRefsNormalizable,
        RegionFacts,
    ] {
        operands { map_operands: Variadic<Index> }
        attributes {
            reductions: ArrayOf<AtomicRmwKind>,
            lowerBoundsMap: AffineMapAttr,
            lowerBoundsGroups: I32ElementsAttr,
            upperBoundsMap: AffineMapAttr,
            upperBoundsGroups: I32ElementsAttr,
            steps: I64ArrayAttr,
        }
        regions { body_region: SizedRegion<1> }
        parse parallel::parse print parallel::print
        verify parallel::verify
    }
    /// Ends a region of a [`ForOp`], an [`IfOp`] or a [`ParallelOp`].
    op YieldOp "yield" [Pure, Terminator, ReturnLike, MemRefsNormalizable] {
        operands { values: Variadic<AnyType> }
        format "attr-dict ($values^ `:` type($values))?"
        verify control::verify_yield
    }

    /// Reads one element.
    op LoadOp "load": Load<AnyType> {
        parse |p, state| access::parse_load(p, state, false) print access::print
        canonicalize [map::simplify]
    }
    /// Writes one element.
    op StoreOp "store": Store<AnyType> {
        parse |p, state| access::parse_store(p, state, false) print access::print
        canonicalize [map::simplify]
    }
    /// Reads neighbouring elements as a vector.
    op VectorLoadOp "vector_load": Load<AnyVectorOfNonZeroRank> {
        parse |p, state| access::parse_load(p, state, true) print access::print
    }
    /// Writes a vector to neighbouring elements.
    op VectorStoreOp "vector_store": Store<AnyVectorOfNonZeroRank> {
        parse |p, state| access::parse_store(p, state, true) print access::print
    }
    /// Asks for an element to be brought into a cache.
    op PrefetchOp "prefetch": Access {
        operands { memref: AnyMemRef, indices: Variadic<Index> }
        attributes {
            isWrite: BoolAttr,
            localityHint: I32Attr & IntMinValue<0> & IntMaxValue<3>,
            isDataCache: BoolAttr,
        }
        parse access::parse_prefetch print access::print_prefetch
        verify access::verify_prefetch
    }
    /// Starts to copy between memrefs.
    ///
    /// The operands are the source, the destination and a tag, each followed by the operands of its
    /// map (`src_map`, `dst_map`, `tag_map`), then a count, and perhaps a stride and a run length.
    op DmaStartOp "dma_start": Transfer [MemoryEffectOpInterface] {
        parse dma::parse_start print dma::print
        verify dma::verify_start
    }
    /// Waits for a copy to end. The operands are its tag, those of `tag_map`, and its count.
    op DmaWaitOp "dma_wait": Transfer {
        parse dma::parse_wait print dma::print
        verify dma::verify_wait
    }

    /// Splits an index into its digits in a mixed basis.
    op DelinearizeIndexOp "delinearize_index" [Pure] {
        operands { linear_index: Index, dynamic_basis: Variadic<Index> }
        results { multi_index: Variadic<Index> }
        attributes { static_basis: DenseI64ArrayAttr }
        format "$linear_index `into` custom<Basis>($dynamic_basis, $static_basis) attr-dict
                `:` type($multi_index)"
        verify basis::verify_split
        fold basis::fold_split
    }
    /// Joins digits in a mixed basis into one index. If `disjoint`, each is within its range.
    op LinearizeIndexOp "linearize_index" [Pure, AttrSizedOperandSegments] {
        operands { multi_index: Variadic<Index>, dynamic_basis: Variadic<Index> }
        results { linear_index: Index }
        attributes { static_basis: DenseI64ArrayAttr, disjoint: BoolAttr | UnitAttr = Attr::FALSE }
        format "`` custom<Disjoint>($disjoint) ` ` `[` $multi_index `]` `by`
                custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($linear_index)"
        verify basis::verify_join
        fold basis::fold_join
    }
}

/// The map in an attribute that the verifier has checked.
fn map_in(attr: Attr) -> &'static AffineMap {
    attr.as_affine_map()
        .expect("the attribute is an affine map")
}

/// An error in the custom form of the op that is being read.
fn refuse<T>(state: &OpState, message: impl std::fmt::Display) -> Result<T> {
    Err(Diagnostic::error(state.loc, message.to_string()))
}

/// Reads the dictionary of an op whose declared attributes all come from the rest of its form.
fn parse_dictionary(p: &mut OpParser<'_, '_>, state: &mut OpState) -> Result {
    if !p.at("{") {
        return Ok(());
    }
    let (entries, kind) = (p.dictionary_entries()?, p.context().kind(state.kind));
    if let Some((name, _)) = entries
        .iter()
        .find(|(name, _)| kind.property_slot(name.as_str()).is_some())
    {
        let name = name.as_str();
        return refuse(
            state,
            format_args!("attribute '{name}' occurs more than once in the attribute list"),
        );
    }
    p.add_attributes(state, entries);
    Ok(())
}
