//! The `scf` dialect: structured loops and conditions.

mod build;
mod flow;
mod regroup;
mod simplify;
mod syntax;
mod verify;

use implir_ir::prelude::*;

use simplify::*;
use syntax::*;
use verify::*;

dialect! {
    /// Structured loops and conditions.
    dialect scf [Inlinable];

    template Structured [RecursiveMemoryEffects, RegionBranchOpInterface] {
        results { outputs: Variadic<AnyType> }
    }

    template Loop: Structured [AutomaticAllocationScope, LoopLikeOpInterface] {
        regions { body_region: SizedRegion<1> }
    }

    /// Runs its body from a lower bound, by a step, while below an upper bound.
    op ForOp "for": Loop [
        SingleBlockImplicitTerminator<YieldOp>, ConditionallySpeculatable,
        AllTypesMatch<lowerBound, upperBound, step>,
    ] {
        operands {
            lowerBound: AnySignlessIntegerOrIndex,
            upperBound: AnySignlessIntegerOrIndex,
            step: AnySignlessIntegerOrIndex,
            initArgs: Variadic<AnyType>,
        }
        attributes { unsignedCmp: UnitAttr }
        parse parse_for print print_for
        verify verify_for
        canonicalize [drop_needless_carried]
    }

    /// Runs its body for every point of a grid, in any order, and reduces what the body gives.
    op ParallelOp "parallel": Loop [
        SingleBlockImplicitTerminator<ReduceOp>, AttrSizedOperandSegments, RegionFacts,
    ] {
        operands {
            lowerBound: Variadic<Index>,
            upperBound: Variadic<Index>,
            step: Variadic<Index>,
            initVals: Variadic<AnyType>,
        }
        parse parse_parallel print print_parallel
        verify verify_parallel
        canonicalize [erase_empty_grid, inline_single_point]
    }

    /// Ends the body of `scf.parallel`, with a region to combine each value.
    op ReduceOp "reduce" [Terminator, HasParent<ParallelOp>, RecursiveMemoryEffects] {
        operands { values: Variadic<AnyType> }
        regions { reductions: Variadic<SizedRegion<1>> }
        format "(`(` $values^ `:` type($values) `)`)? $reductions attr-dict"
        verify verify_reduce
    }

    /// Gives the combination of two values in `scf.reduce`.
    op ReduceReturnOp "reduce.return" [Pure, Terminator, HasParent<ReduceOp>] {
        operands { value: AnyType }
        format "$value attr-dict `:` type($value)"
        verify verify_reduce_return
    }

    /// Runs its body for every point of a grid, each on a thread of its own.
    op ForallOp "forall": Loop [
        SingleBlockImplicitTerminator<InParallelOp>, AttrSizedOperandSegments, RegionFacts,
    ] {
        operands {
            dynamicLowerBound: Variadic<Index>,
            dynamicUpperBound: Variadic<Index>,
            dynamicStep: Variadic<Index>,
            sharedOutputs: Variadic<AnyRankedTensor>,
        }
        attributes {
            staticLowerBound: DenseI64ArrayAttr,
            staticUpperBound: DenseI64ArrayAttr,
            staticStep: DenseI64ArrayAttr,
            mapping: Optional<ArrayAttr>,
        }
        parse parse_forall print print_forall
        verify verify_forall
    }

    /// Ends the body of `scf.forall`, with the ops that combine the threads' results.
    op InParallelOp "forall.in_parallel" [Pure, Terminator, HasParent<ForallOp>, GraphRegionNoTerminator] {
        regions { body_region: SizedRegion<1> }
        parse parse_in_parallel print print_in_parallel
        verify verify_in_parallel
    }

    /// Runs `before`, then `after` and the whole again for as long as `before` says so.
    op WhileOp "while": Structured [SingleBlock, LoopLikeOpInterface, RegionFacts, ExitFacts] {
        operands { inits: Variadic<AnyType> }
        regions { before: SizedRegion<1>, after: SizedRegion<1> }
        parse parse_while print print_while
        verify verify_while
        canonicalize [run_once]
    }

    /// Ends the first region of `scf.while`, and says whether the loop goes on.
    op ConditionOp "condition" [Pure, Terminator, HasParent<WhileOp>, RegionBranchTerminatorOpInterface] {
        operands { condition: I1, args: Variadic<AnyType> }
        format "`(` $condition `)` attr-dict ($args^ `:` type($args))?"
    }

    /// Runs one of two regions.
    op IfOp "if": Structured [
        SingleBlockImplicitTerminator<YieldOp>, RecursivelySpeculatable, NoRegionArguments, RegionFacts,
    ] {
        operands { condition: I1 }
        regions { thenRegion: SizedRegion<1>, elseRegion: MaxSizedRegion<1> }
        parse parse_if print print_if
        verify verify_if
        canonicalize [
            take_decided_arm: 2, propagate_condition, select_outer_values, drop_unused_results,
            erase_empty_else,
        ]
    }

    /// Runs the region of the case that equals an index, or else the default region.
    op IndexSwitchOp "index_switch": Structured [
        SingleBlockImplicitTerminator<YieldOp>, RegionFacts, Decidable,
    ] {
        operands { arg: Index }
        attributes { cases: DenseI64ArrayAttr }
        regions { defaultRegion: SizedRegion<1>, caseRegions: Variadic<SizedRegion<1>> }
        format r"$arg attr-dict (`->` type($outputs)^)? custom<SwitchCases>($cases, $caseRegions)
                 `\n` `` `default` $defaultRegion"
        verify verify_index_switch
        canonicalize [take_decided_case: 2, drop_unused_results]
    }

    /// Runs its region once. The region may hold several blocks where the one around it may not.
    op ExecuteRegionOp "execute_region": Structured [InlineScope] {
        attributes { no_inline: UnitAttr }
        regions { body_region }
        parse parse_execute_region print print_execute_region
        verify verify_execute_region
        canonicalize [inline_one_block: 2, drop_unused_results, inline_blocks: 0]
    }

    /// Ends a region, and hands values to the op around it.
    op YieldOp "yield" [
        Pure, ReturnLike, Terminator, ParentOneOf<ExecuteRegionOp, ForOp, IfOp, IndexSwitchOp, WhileOp>,
    ] {
        operands { values: Variadic<AnyType> }
        format "attr-dict ($values^ `:` type($values))?"
    }
}
