//! The `gpu` dialect: kernels, their launches, and the ops by which their threads cooperate.
//!
//! The dialect is open: its ops, types and attributes that are not declared here, such as those
//! for sparse matrices, pass as unregistered ones.

mod collective;
mod function;
mod host;
mod launch;
mod launch_func;

use implir_ir::builtin;
use implir_ir::prelude::*;

use crate::arith;
use collective::{parse_reduction, print_reduction};
use host::{parse_async, print_async};
use launch_func::{
    parse_kernel_arguments, parse_size_type, print_kernel_arguments, print_size_type,
};

dialect! {
    /// Kernels, their launches, and the ops by which their threads cooperate.
    dialect gpu [Inlinable] {
        open depends [arith::DIALECT] verify_attribute verify_attribute
    }

    /// Stands for the end of an asynchronous op.
    type AsyncTokenType "async.token";

    /// An axis of the grid.
    enum Dimension "dim" bare { X, Y, Z }

    /// Which threads share a buffer.
    enum AddressSpace "address_space" { Global = 1, Workgroup, Private }

    /// How the values of threads are combined.
    enum Reduction "all_reduce_op" bare {
        Add, Mul, MinUI "minui", MinSI "minsi", MinNumF "minnumf", MaxUI "maxui", MaxSI "maxsi",
        MaxNumF "maxnumf", And, Or, Xor, MinimumF "minimumf", MaximumF "maximumf",
    }

    /// How a lane finds the lane whose value it takes.
    enum ShuffleMode "shuffle_mode" bare { Xor, Down, Up, Idx }

    /// Which lane's value all lanes take.
    enum BroadcastType "broadcast" bare { FirstActiveLane, SpecificLane }

    /// One number.
    constraint Scalar: Type "Integer or Float" = AnySignlessInteger | AnyFloat;
    /// What lanes can exchange.
    constraint LaneValue: Type "Integer or Float or fixed-length vector of Integer or Float values of ranks 1"
        = Scalar | (FixedVectorOf<Scalar> & HasRank<[1]>);
    /// The type of the sizes in `gpu.launch_func`.
    constraint LaunchSize: Type = Index | I32 | I64;
    /// A size for each axis.
    constraint SizeHint: Attr "i32 dense array attribute with 3 elements (if present)"
        = DenseI32ArrayAttr & ArrayCount<3>;
    /// An attribute of any dialect but `builtin`.
    constraint DialectAttr: Attr "any attribute with the `OffloadingTranslationAttrTrait` trait."
        = AnyAttr & FromDialect;
    /// The devices to compile for.
    constraint Targets: Attr "array of GPU target attributes with at least 1 elements"
        = ArrayOf<FromDialect> & ArrayMinCount<1>;

    /// Holds the functions that run on a device.
    op ModuleOp "module" [
        IsolatedFromAbove, NoRegionArguments, SymbolTable, Symbol, GraphRegionNoTerminator, !Inlinable,
    ] {
        attributes {
            sym_name: SymbolNameAttr,
            targets: Optional<Targets>,
            offloadingHandler: Optional<DialectAttr>,
        }
        regions { bodyRegion: SizedRegion<1> }
        format "$sym_name (`<` $offloadingHandler^ `>`)? ($targets^)? attr-dict-with-keyword $bodyRegion"
    }

    /// A function that runs on a device. After its arguments, its entry block has those for its
    /// workgroup buffers and then those for its private buffers.
    op FuncOp "func" [
        FunctionOpInterface, HasParent<ModuleOp>, IsolatedFromAbove, AutomaticAllocationScope,
        AffineScope, OutsideProperties<sym_name>, !Inlinable,
    ] {
        attributes {
            sym_name: SymbolNameAttr,
            function_type: TypeAttrOf<FunctionType>,
            arg_attrs: Optional<DictArrayAttr>,
            res_attrs: Optional<DictArrayAttr>,
            workgroup_attrib_attrs: Optional<DictArrayAttr>,
            private_attrib_attrs: Optional<DictArrayAttr>,
            known_block_size: Optional<SizeHint>,
            known_grid_size: Optional<SizeHint>,
            known_cluster_size: Optional<SizeHint>,
        }
        regions { body }
        parse function::parse_func print function::print_func
        verify function::verify_func
    }

    template Exit [Pure, Terminator] {
        operands { values: Variadic<AnyType> }
        format "attr-dict ($values^ `:` type($values))?"
    }

    /// Leaves a `gpu.func`.
    op ReturnOp "return": Exit [HasParent<FuncOp>] { verify function::verify_return }

    /// Leaves the region of a `gpu` op, and hands values to that op.
    op YieldOp "yield": Exit [ReturnLike];

    /// Leaves the body of `gpu.launch`.
    op TerminatorOp "terminator" [Pure, Terminator, HasParent<LaunchOp>] { format "attr-dict" }

    template Async {
        operands { asyncDependencies: Variadic<AsyncTokenType> }
        results { asyncToken: Optional<AsyncTokenType> }
    }

    template Grid<Size>: Async [AttrSizedOperandSegments] {
        operands {
            gridSizeX: Size, gridSizeY: Size, gridSizeZ: Size,
            blockSizeX: Size, blockSizeY: Size, blockSizeZ: Size,
            clusterSizeX: Optional<Size>, clusterSizeY: Optional<Size>, clusterSizeZ: Optional<Size>,
            dynamicSharedMemorySize: Optional<I32>,
        }
    }

    /// Runs its body on every thread of a grid.
    ///
    /// The body's arguments are, three each: the block ids, the thread ids, the grid's sizes, the
    /// block's sizes, and with clusters their ids and sizes. Workgroup and private buffers follow.
    op LaunchOp "launch": Grid<Index> [
        AffineScope, AutomaticAllocationScope, RecursiveMemoryEffects, RegionFacts,
    ] {
        attributes { module: Optional<FlatSymbolRefAttr>, function: Optional<FlatSymbolRefAttr> }
        regions { body }
        parse launch::parse_launch print launch::print_launch
        verify launch::verify_launch
    }

    /// Runs a kernel on every thread of a grid.
    op LaunchFuncOp "launch_func": Grid<LaunchSize> [
        SymbolUserOpInterface,
        AllTypesMatch<gridSizeX, gridSizeY, gridSizeZ, blockSizeX, blockSizeY, blockSizeZ>,
        LaunchesFunction,
    ] {
        operands { kernelOperands: Variadic<AnyType>, asyncObject: Optional<AnyType> }
        attributes { kernel: SymbolRefAttr }
        format "custom<Async>(type($asyncToken), $asyncDependencies) \
                (`<` $asyncObject^ `:` type($asyncObject) `>`)? $kernel \
                (`clusters` `in` ` ` `(` $clusterSizeX^ `,` $clusterSizeY `,` $clusterSizeZ `)`)? \
                `blocks` `in` ` ` `(` $gridSizeX `,` $gridSizeY `,` $gridSizeZ `)` \
                `threads` `in` ` ` `(` $blockSizeX `,` $blockSizeY `,` $blockSizeZ `)` \
                custom<SizeType>(type($gridSizeX), ref($clusterSizeX), \
                                 type($clusterSizeX), type($clusterSizeY), type($clusterSizeZ)) \
                (`dynamic_shared_memory_size` $dynamicSharedMemorySize^)? \
                custom<KernelArguments>($kernelOperands, type($kernelOperands)) attr-dict"
        verify launch_func::verify_launch_func
    }

    template Bounded [Pure, ExitFacts] {
        results { result: Index }
        attributes { upper_bound: Optional<IndexAttr> }
        format "(`upper_bound` $upper_bound^)? attr-dict `:` type($result)"
    }

    template AlongAxis: Bounded {
        attributes { dimension: Dimension }
        format "$dimension (`upper_bound` $upper_bound^)? attr-dict"
        result_names name_after_axis
    }

    /// The thread's position in its block.
    op ThreadIdOp "thread_id": AlongAxis;
    /// The thread's position in the whole grid.
    op GlobalIdOp "global_id": AlongAxis;
    /// The block's position in the grid.
    op BlockIdOp "block_id": AlongAxis;
    /// The block's position in its cluster.
    op ClusterBlockIdOp "cluster_block_id": AlongAxis;
    /// The cluster's position in the grid.
    op ClusterIdOp "cluster_id": AlongAxis;
    /// The number of threads in a block.
    op BlockDimOp "block_dim": AlongAxis;
    /// The number of blocks in the grid.
    op GridDimOp "grid_dim": AlongAxis;
    /// The number of clusters in the grid.
    op ClusterDimOp "cluster_dim": AlongAxis;
    /// The number of blocks in a cluster.
    op ClusterDimBlocksOp "cluster_dim_blocks": AlongAxis;
    /// The thread's position in its subgroup.
    op LaneIdOp "lane_id": Bounded { format "(`upper_bound` $upper_bound^)? attr-dict" }
    /// The subgroup's position in its block.
    op SubgroupIdOp "subgroup_id": Bounded;
    /// The number of subgroups in a block.
    op NumSubgroupsOp "num_subgroups": Bounded;
    /// The number of threads in a subgroup.
    op SubgroupSizeOp "subgroup_size": Bounded;

    /// Waits until all threads of the block are here, and shows each the others' writes.
    op BarrierOp "barrier" [Convergent] { format "attr-dict" }

    /// Takes the value of another lane, and tells whether there is such a lane.
    op ShuffleOp "shuffle" [Pure, Convergent, AllTypesMatch<value, shuffleResult>] {
        operands { value: LaneValue, offset: I32, width: I32 }
        results { shuffleResult: LaneValue, valid: I1 }
        attributes { mode: ShuffleMode }
        format "$mode $value `,` $offset `,` $width attr-dict `:` type($value)"
        result_names name_after_fields
    }

    /// Takes the value of the lane that is `offset` further on in a ring of `width` lanes.
    op RotateOp "rotate" [Pure, Convergent, AllTypesMatch<value, rotateResult>] {
        operands { value: LaneValue }
        results { rotateResult: LaneValue, valid: I1 }
        attributes { offset: I32Attr & IntMinValue<0>, width: I32Attr & IntPowerOf2 }
        format "$value `,` $offset `,` $width attr-dict `:` type($value)"
        verify collective::verify_rotate
        result_names name_after_fields
    }

    /// Gives all lanes the value of one.
    op SubgroupBroadcastOp "subgroup_broadcast" [
        NoMemoryEffect, ConditionallySpeculatable, Convergent, ElementwiseMappable, AllTypesMatch<result, src>,
    ] {
        operands { src: AnyType, lane: Optional<I32> }
        results { result: AnyType }
        attributes { broadcast_type: BroadcastType }
        format "$src `,` $broadcast_type ($lane^)? attr-dict `:` type($result)"
        verify collective::verify_broadcast
    }

    /// Combines the values of all threads of the block, by a named reduction or by its body.
    op AllReduceOp "all_reduce" [Convergent, SameOperandsAndResultType, IsolatedFromAbove] {
        operands { value: Scalar }
        results { result: Scalar }
        attributes { op: Optional<Reduction>, uniform: UnitAttr }
        regions { body }
        format "custom<Reduction>($op) $value (`uniform` $uniform^)? $body attr-dict `:` \
                functional-type(operands, results)"
        verify_regions collective::verify_all_reduce
    }

    /// Combines the values of the lanes of a subgroup, or of each cluster of them.
    op SubgroupReduceOp "subgroup_reduce" [Convergent, SameOperandsAndResultType] {
        operands { value: LaneValue }
        results { result: LaneValue }
        attributes {
            op: Reduction,
            uniform: UnitAttr,
            cluster_size: Optional<I32Attr>,
            cluster_stride: I32Attr = 1,
        }
        format "custom<Reduction>($op) $value (`uniform` $uniform^)? \
                (`cluster` `(` `size` `=` $cluster_size^ (`,` `stride` `=` $cluster_stride^)? `)`)? \
                attr-dict `:` functional-type(operands, results)"
        verify collective::verify_subgroup_reduce
    }

    /// Runs its body on one lane, with the vectors of all lanes joined, and deals out what that yields.
    op WarpExecuteOnLane0Op "warp_execute_on_lane_0" [
        Convergent, SingleBlockImplicitTerminator<YieldOp>, RecursiveMemoryEffects,
    ] {
        operands { laneid: Index, args: Variadic<AnyType> }
        results { outputs: Variadic<AnyType> }
        attributes { warp_size: I64Attr }
        regions { warpRegion: SizedRegion<1> }
        parse collective::parse_warp print collective::print_warp
        verify_regions collective::verify_warp
    }

    /// The workgroup memory that the launch asked for.
    op DynamicSharedMemoryOp "dynamic_shared_memory" [Pure] {
        results { memref: MemRefOf<I8> & HasRank<[1]> }
        format "attr-dict `:` type($memref)"
        verify function::verify_shared_memory
    }

    /// Prints numbers from a device, as C's `printf` does.
    op PrintfOp "printf" [MemWrite] {
        operands { args: Variadic<AnyInteger | Index | AnyFloat> }
        attributes { format: StrAttr }
        format "$format attr-dict (`,` $args^ `:` type($args))?"
    }

    /// Waits for tokens, or with `async` joins them into one.
    op WaitOp "wait": Async {
        format "custom<Async>(type($asyncToken), $asyncDependencies) attr-dict"
    }

    /// Allocates a buffer on the device.
    op AllocOp "alloc" [AttrSizedOperandSegments, MemAlloc<memref>] {
        operands {
            asyncDependencies: Variadic<AsyncTokenType>,
            dynamicSizes: Variadic<Index>,
            symbolOperands: Variadic<Index>,
        }
        results { memref: AnyMemRef, asyncToken: Optional<AsyncTokenType> }
        attributes { hostShared: UnitAttr }
        format "custom<Async>(type($asyncToken), $asyncDependencies) (` ` `host_shared` $hostShared^)? \
                ` ` `(` $dynamicSizes `)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)"
        verify host::verify_alloc
        result_names name_after_fields
    }

    /// Frees a buffer on the device.
    op DeallocOp "dealloc": Async [MemFree<memref>] {
        operands { memref: AnyMemRef }
        format "custom<Async>(type($asyncToken), $asyncDependencies) $memref attr-dict `:` type($memref)"
    }

    /// Copies a buffer to, from or within the device.
    op MemcpyOp "memcpy": Async [MemWrite<dst>, MemRead<src>] {
        operands { dst: AnyMemRef, src: AnyMemRef }
        format "custom<Async>(type($asyncToken), $asyncDependencies) \
                $dst `,` $src `:` type($dst) `,` type($src) attr-dict"
        verify host::verify_memcpy
    }

    /// Fills a buffer on the device with one value.
    op MemsetOp "memset": Async [MemWrite<dst>, AllElementTypesMatch<dst, value>] {
        operands { dst: AnyMemRef, value: AnyType }
        format "custom<Async>(type($asyncToken), $asyncDependencies) \
                $dst `,` $value `:` type($dst) `,` type($value) attr-dict"
    }

    template HostBuffer {
        operands { value: AnyUnrankedMemRef }
        format "$value attr-dict `:` type($value)"
    }

    /// Lets the device reach a buffer of the host.
    op HostRegisterOp "host_register": HostBuffer;

    /// Undoes `gpu.host_register`.
    op HostUnregisterOp "host_unregister": HostBuffer;

    /// Chooses the device that later ops use.
    op SetDefaultDeviceOp "set_default_device" [MemWrite] {
        operands { devIndex: I32 }
        format "attr-dict $devIndex"
    }
}

/// Marks a `builtin.module` whose functions may launch the kernels in it.
const CONTAINER_MODULE: &str = "gpu.container_module";

/// Targets and handlers belong to dialects that may be unknown, so no more can be asked of them.
#[allow(non_upper_case_globals)]
const FromDialect: AttrConstraint = AttrConstraint::new("an attribute of a dialect", |attr| {
    matches!(attr.kind(), AttrKind::Dialect(_) | AttrKind::Opaque(..))
});

fn verify_attribute(op: Op<'_>, name: Name, value: Attr) -> Result {
    match name.as_str() {
        name @ ("gpu.known_block_size" | "gpu.known_grid_size" | "gpu.known_cluster_size") => {
            ensure!(
                op,
                DenseI32ArrayAttr.accepts(value),
                "{name} must be a dense i32 array"
            );
            ensure!(
                op,
                SizeHint.accepts(value),
                "{name} must contain exactly 3 elements"
            );
        }
        CONTAINER_MODULE if value == Attr::UNIT => ensure!(
            op,
            op.is::<builtin::ModuleOp>(),
            "expected '{CONTAINER_MODULE}' attribute to be attached to 'builtin.module'"
        ),
        _ => {}
    }
    Ok(())
}

fn name_after_axis(op: Op<'_>, names: &mut Namer) {
    if let Some(axis) = op.attr("dimension").and_then(Dimension::decode) {
        names
            .start(0)
            .extend([op.name().trim_start_matches("gpu."), "_", axis.keyword()]);
    }
}

fn name_after_fields(op: Op<'_>, names: &mut Namer) {
    let fields = op.kind().def().into_iter().flat_map(|def| def.results);
    for (index, field) in fields.take(op.results().len()).enumerate() {
        names.name(index, field.name);
    }
}
