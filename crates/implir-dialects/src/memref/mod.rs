//! The `memref` dialect: allocating buffers, reading and writing them, and views of them.
//!
//! ```
//! use implir_dialects::memref::{AllocOp, Extent, SubViewOp};
//! use implir_ir::prelude::*;
//!
//! let mut ir = Ir::new(&implir_dialects::context());
//! let block = ir.module_block();
//! let b = &mut Builder::at_end(&mut ir, block);
//! let matrix = AllocOp::of(b, Type::memref(&[8, 8], Type::F32), &[]);
//! let [two, one] = [2, 1].map(|number| [Extent::Static(number); 2]);
//! let tile = SubViewOp::slice(b, matrix, &two, &two, &one).unwrap();
//! assert_eq!(b.ty(tile).to_string(), "memref<2x2xf32, strided<[8, 1], offset: 18>>");
//! ```

mod access;
mod allocate;
mod build;
mod cast;
mod dma;
mod global;
mod layout;
mod reshape;
mod simplify;
mod subview;

pub use build::Extent;
pub(crate) use layout::{layout_symbol_count, verify_dynamic_sizes};

use implir_ir::prelude::*;

use crate::arith::{self, AtomicRmwKind};
use crate::index_list::{parse_dynamic_index_list, print_dynamic_index_list};
use global::{parse_type_and_contents, print_type_and_contents};

dialect! {
    /// Buffers in memory, and views of them.
    dialect memref [Inlinable] { depends [arith::DIALECT] }

    /// An alignment in bytes.
    constraint Alignment: Attr
        "64-bit signless integer attribute whose value is positive and whose value is a power of two > 0"
        = I64Attr & IntPositive & IntPowerOf2;
    /// A memref with one dimension.
    constraint FlatMemRef: Type "1D memref of any type values" = AnyMemRef & HasRank<[1]>;
    /// A memref of bytes with one dimension.
    constraint ByteMemRef: Type "1D memref of 8-bit signless integer values" = MemRefOf<I8> & HasRank<[1]>;
    /// A memref that lists the sizes of a shape.
    constraint ShapeMemRef: Type "1D memref of signless integer or index values"
        = MemRefOf<AnySignlessIntegerOrIndex> & HasRank<[1]>;

    template Allocation [AttrSizedOperandSegments] {
        operands { dynamicSizes: Variadic<Index>, symbolOperands: Variadic<Index> }
        results { memref: AnyMemRef }
        attributes { alignment: Optional<Alignment> }
        format "`(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)"
        result_names name_after_op
    }

    /// Allocates a buffer on the heap.
    op AllocOp "alloc": Allocation [MemAlloc<memref>] { verify allocate::verify_allocation }

    /// Allocates a buffer that lives until the nearest allocation scope ends.
    op AllocaOp "alloca": Allocation [StackAlloc<memref>] { verify allocate::verify_alloca }

    /// Moves a buffer's contents to a buffer of another size, and frees the old one.
    op ReallocOp "realloc" [MemRead<source>, MemFree<source>, MemAlloc<resized>] {
        operands { source: FlatMemRef, dynamicResultSize: Optional<Index> }
        results { resized: FlatMemRef }
        attributes { alignment: Optional<Alignment> }
        format "$source (`(` $dynamicResultSize^ `)`)? attr-dict `:` type($source) `to` type($resized)"
        verify allocate::verify_realloc
    }

    /// Frees a buffer on the heap.
    op DeallocOp "dealloc" [MemRefsNormalizable, MemFree<memref>] {
        operands { memref: AnyRankedOrUnrankedMemRef }
        format "$memref attr-dict `:` type($memref)"
        canonicalize [simplify::absorb_casts]
    }

    /// Runs its body, then frees what that allocated on the stack.
    op AllocaScopeOp "alloca_scope" [
        AutomaticAllocationScope, SingleBlockImplicitTerminator<AllocaScopeReturnOp>,
        RecursiveMemoryEffects, NoRegionArguments, RegionBranchOpInterface, InlineScope,
    ] {
        results { outputs: Variadic<AnyType> }
        regions { bodyRegion: SizedRegion<1> }
        parse allocate::parse_scope print allocate::print_scope
        canonicalize [simplify::dissolve_needless_scope]
    }

    /// Ends the body of `memref.alloca_scope`, and gives its results.
    op AllocaScopeReturnOp "alloca_scope.return" [Pure, Terminator, ReturnLike, HasParent<AllocaScopeOp>] {
        operands { values: Variadic<AnyType> }
        format "attr-dict ($values^ `:` type($values))?"
    }

    /// A buffer that lives as long as the program. Without `initial_value` it is defined elsewhere.
    op GlobalOp "global" [Symbol, !Inlinable] {
        attributes {
            sym_name: SymbolNameAttr,
            sym_visibility: Optional<StrAttr>,
            type: TypeAttrOf<AnyMemRef>,
            initial_value: Optional<AnyAttr>,
            constant: UnitAttr,
            alignment: Optional<Alignment>,
        }
        format "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` \
                custom<TypeAndContents>($type, $initial_value) attr-dict"
        verify global::verify_global
    }

    /// The buffer of a `memref.global`.
    op GetGlobalOp "get_global" [Pure, SymbolUserOpInterface] {
        results { result: AnyStaticShapeMemRef }
        attributes { name: FlatSymbolRefAttr }
        format "$name `:` type($result) attr-dict"
    }

    template Access [MemRefsNormalizable] {
        attributes { nontemporal: Optional<BoolAttr> = false, alignment: Optional<Alignment> }
        canonicalize [simplify::absorb_casts]
    }

    /// Reads one element.
    op LoadOp "load": Access [MemRead<memref>] {
        operands { memref: AnyMemRef, indices: Variadic<Index> }
        results { result: AnyType = element_of(memref) }
        format "$memref `[` $indices `]` attr-dict `:` type($memref)"
        verify access::verify_load
    }

    /// Writes one element.
    op StoreOp "store": Access [MemWrite<memref>] {
        operands { value: AnyType = element_of(memref), memref: AnyMemRef, indices: Variadic<Index> }
        format "$value `,` $memref `[` $indices `]` attr-dict `:` type($memref)"
        verify access::verify_store
    }

    /// Copies every element to a buffer of the same shape.
    op CopyOp "copy" [SameOperandsElementType, SameOperandsShape, MemRead<source>, MemWrite<target>] {
        operands { source: AnyRankedOrUnrankedMemRef, target: AnyRankedOrUnrankedMemRef }
        format "$source `,` $target attr-dict `:` type($source) `to` type($target)"
    }

    /// Asks for an element to be brought into a cache. It counts as a write, so that it is kept.
    op PrefetchOp "prefetch" [MemWrite<memref>] {
        operands { memref: AnyMemRef, indices: Variadic<Index> }
        attributes {
            isWrite: BoolAttr,
            localityHint: I32Attr & IntMinValue<0> & IntMaxValue<3>,
            isDataCache: BoolAttr,
        }
        parse access::parse_prefetch print access::print_prefetch
        verify access::verify_prefetch
        canonicalize [simplify::absorb_casts]
    }

    /// Combines a value into an element in one indivisible step, and gives the old element.
    op AtomicRmwOp "atomic_rmw" [MemRead<memref>, MemWrite<memref>, AllTypesMatch<value, result>] {
        operands {
            value: AnySignlessInteger | AnyFloat = element_of(memref),
            memref: MemRefOf<AnySignlessInteger | AnyFloat>,
            indices: Variadic<Index>,
        }
        results { result: AnySignlessInteger | AnyFloat }
        attributes { kind: AtomicRmwKind }
        format "$kind $value `,` $memref `[` $indices `]` attr-dict `:` \
                `(` type($value) `,` type($memref) `)` `->` type($result)"
        verify access::verify_atomic
        canonicalize [simplify::absorb_casts]
    }

    /// Replaces an element with what the body makes of it, in one indivisible step.
    op GenericAtomicRmwOp "generic_atomic_rmw" [
        SingleBlockImplicitTerminator<AtomicYieldOp>, MemRead<memref>, MemWrite<memref>,
    ] {
        operands { memref: MemRefOf<AnySignlessInteger | AnyFloat>, indices: Variadic<Index> }
        results { result: AnySignlessInteger | AnyFloat = element_of(memref) }
        regions { atomic_body }
        format "$memref `[` $indices `]` `:` type($memref) $atomic_body attr-dict"
        verify access::verify_generic_atomic
        verify_regions access::verify_atomic_body
    }

    /// Ends the body of `memref.generic_atomic_rmw`, and gives the new element.
    op AtomicYieldOp "atomic_yield" [Pure, Terminator, ReturnLike, HasParent<GenericAtomicRmwOp>] {
        operands { value: AnyType }
        format "$value attr-dict `:` type($value)"
        verify access::verify_atomic_yield
    }

    /// Starts copying elements in the background.
    ///
    /// The operands are the source and its indices, the destination and its indices, the number of
    /// elements, the tag and its indices, and optionally a stride and the elements per stride.
    op DmaStartOp "dma_start" {
        operands { arguments: Variadic<AnyType> }
        parse dma::parse_start print dma::print_start
        verify dma::verify_start
    }

    /// Waits for the copy that was started with this tag.
    op DmaWaitOp "dma_wait" {
        operands { tagMemRef: AnyMemRef, tagIndices: Variadic<Index>, numElements: Index }
        format "$tagMemRef `[` $tagIndices `]` `,` $numElements attr-dict `:` type($tagMemRef)"
        verify dma::verify_wait
    }

    /// The size of one dimension.
    op DimOp "dim" [
        NoMemoryEffect, ConditionallySpeculatable, MemRefsNormalizable, ComputesTerm, ExitFacts,
    ] {
        operands { source: AnyNon0RankedOrUnrankedMemRef, index: Index }
        results { result: Index }
        format "attr-dict $source `,` $index `:` type($source)"
        fold simplify::fold_dim
        canonicalize [simplify::absorb_casts]
        result_names name_after_op
    }

    /// The number of dimensions.
    op RankOp "rank" [Pure] {
        operands { memref: AnyRankedOrUnrankedMemRef }
        results { result: Index }
        format "$memref attr-dict `:` type($memref)"
        fold simplify::fold_rank
    }

    /// The address at which a buffer's data starts, without the view's offset.
    op ExtractAlignedPointerAsIndexOp "extract_aligned_pointer_as_index" [Pure] {
        operands { source: AnyRankedOrUnrankedMemRef }
        results { aligned_pointer: Index }
        format "$source `:` type($source) `->` type($aligned_pointer) attr-dict"
        result_names |_, names| names.name(0, "intptr")
    }

    /// Takes a view apart into its buffer, offset, sizes and strides.
    op ExtractStridedMetadataOp "extract_strided_metadata" [Pure, SameVariadicResultSize] {
        operands { source: AnyStridedMemRef }
        results {
            base_buffer: AnyStridedMemRef & HasRank<[0]>,
            offset: Index,
            sizes: Variadic<Index>,
            strides: Variadic<Index>,
        }
        format "$source `:` type($source) `->` type(results) attr-dict"
        infer cast::infer_metadata
        result_names cast::name_metadata
    }

    /// The same memref, with the promise that its data is aligned to so many bytes.
    op AssumeAlignmentOp "assume_alignment" [Pure, SameOperandsAndResultType] {
        operands { memref: AnyMemRef }
        results { result: AnyMemRef = memref }
        attributes { alignment: I32Attr & IntPositive }
        format "$memref `,` $alignment attr-dict `:` type($memref)"
        verify cast::verify_assumed_alignment
        result_names |_, names| names.name(0, "assume_align")
    }

    /// The same memrefs, with the promise that no two of them overlap.
    op DistinctObjectsOp "distinct_objects" [Pure] {
        operands { inputs: Variadic<AnyMemRef> }
        results { outputs: Variadic<AnyMemRef> }
        format "$inputs attr-dict `:` type($inputs)"
        infer cast::infer_distinct_objects
        verify cast::verify_distinct_objects
    }

    template Cast [Pure, CastOpInterface, MemRefsNormalizable, SameOperandsAndResultShape] {
        operands { source: AnyRankedOrUnrankedMemRef }
        results { dest: AnyRankedOrUnrankedMemRef }
        format "$source attr-dict `:` type($source) `to` type($dest)"
        fold simplify::fold_cast
    }

    /// The same view, with a type that states more or less of it.
    op CastOp "cast": Cast { result_names name_after_op }

    /// The same view, in another memory space.
    op MemorySpaceCastOp "memory_space_cast": Cast [SameOperandsAndResultElementType] {
        result_names |_, names| names.name(0, "memspacecast")
    }

    template Strided<Source, View> [Pure, AttrSizedOperandSegments] {
        operands { source: Source, offsets: Variadic<Index>, sizes: Variadic<Index>, strides: Variadic<Index> }
        results { result: View }
        attributes {
            static_offsets: DenseI64ArrayAttr,
            static_sizes: DenseI64ArrayAttr,
            static_strides: DenseI64ArrayAttr,
        }
        result_names name_after_op
    }

    /// A view of the source's buffer with a new offset, sizes and strides.
    op ReinterpretCastOp "reinterpret_cast": Strided<AnyRankedOrUnrankedMemRef, AnyStridedMemRef> [
        MemRefsNormalizable,
    ] {
        format "$source `to` `offset` `` `:` custom<DynamicIndexList>($offsets, $static_offsets) \
                `` `,` `sizes` `` `:` custom<DynamicIndexList>($sizes, $static_sizes) \
                `` `,` `strides` `` `:` custom<DynamicIndexList>($strides, $static_strides) \
                attr-dict `:` type($source) `to` type($result)"
        verify subview::verify_reinterpret_cast
    }

    /// A view of a regular part of the source. Dimensions of size one may be left out of its type.
    op SubViewOp "subview": Strided<AnyMemRef, AnyMemRef> {
        format "$source `` custom<DynamicIndexList>($offsets, $static_offsets) \
                custom<DynamicIndexList>($sizes, $static_sizes) \
                custom<DynamicIndexList>($strides, $static_strides) \
                attr-dict `:` type($source) `to` type($result)"
        verify subview::verify_subview
        fold simplify::fold_subview
    }

    /// A view of a buffer of bytes, from some byte on, as elements of another type.
    op ViewOp "view" [Pure] {
        operands { source: ByteMemRef, byte_shift: Index, sizes: Variadic<Index> }
        results { result: AnyMemRef }
        format "$source `[` $byte_shift `]` `` `[` $sizes `]` attr-dict `:` type($source) `to` type($result)"
        verify cast::verify_view
        result_names name_after_op
    }

    /// A view of the same elements, with a shape that is read from memory.
    op ReshapeOp "reshape" [AlwaysSpeculatable, MemRead<shape>] {
        operands { source: AnyRankedOrUnrankedMemRef, shape: ShapeMemRef }
        results { result: AnyRankedOrUnrankedMemRef }
        format "$source `(` $shape `)` attr-dict `:` functional-type(operands, results)"
        verify reshape::verify_reshape
        result_names name_after_op
    }

    template Regrouping [Pure] {
        operands { src: AnyStridedMemRef }
        results { result: AnyStridedMemRef }
        attributes { reassociation: IndexListArrayAttr }
        result_names name_after_op
    }

    /// A view in which each dimension of the source is split into a group of dimensions.
    op ExpandShapeOp "expand_shape": Regrouping {
        operands { output_shape: Variadic<Index> }
        attributes { static_output_shape: DenseI64ArrayAttr }
        format "$src $reassociation `output_shape` \
                custom<DynamicIndexList>($output_shape, $static_output_shape) \
                attr-dict `:` type($src) `into` type($result)"
        verify reshape::verify_expand
    }

    /// A view in which each group of the source's dimensions is merged into one.
    op CollapseShapeOp "collapse_shape": Regrouping {
        format "$src $reassociation attr-dict `:` type($src) `into` type($result)"
        verify reshape::verify_collapse
        fold simplify::fold_collapse
    }

    /// A view with the dimensions in another order.
    op TransposeOp "transpose" [Pure] {
        operands { source: AnyStridedMemRef }
        results { result: AnyStridedMemRef }
        attributes { permutation: AffineMapAttr }
        parse reshape::parse_transpose print reshape::print_transpose
        verify reshape::verify_transpose
        result_names name_after_op
    }
}

fn element_of(memref: Type) -> Option<Type> {
    memref.as_memref().map(|memref| memref.element)
}

fn name_after_op(op: Op<'_>, names: &mut Namer) {
    names.name(0, op.name().trim_start_matches("memref."));
}
