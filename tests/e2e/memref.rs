//! The `memref` and `gpu` dialects. The printed forms and reasons in `data/` are MLIR 22's.

use implir::dialects::memref::{
    AllocOp, CollapseShapeOp, DimOp, ExpandShapeOp, Extent, GlobalOp, SubViewOp, TransposeOp,
};
use implir::dialects::{context, gpu};
use implir::prelude::*;
use implir_tests::{check_refusals, check_round_trip, opt, opt_error};

const MEMREF: &str = include_str!("data/memref.mlir");
const GPU: &str = include_str!("data/gpu.mlir");

#[test]
fn every_op_prints_as_in_mlir_and_survives_the_generic_form() {
    check_round_trip(MEMREF);
    check_round_trip(GPU);
}

#[test]
fn bad_memref_ops_are_refused_for_mlirs_reasons() {
    check_refusals(
        "memref.global @g : memref<2xf32>
         func.func @f(%v: memref<8xf32>, %m: memref<4x8xf32>, %p: memref<4x8xf32, strided<[9, 1]>>,
                      %b: memref<64xi8>, %s: memref<2xindex>, %i: index, %f: f32) {",
        include_str!("data/memref-refused.txt"),
        "return }",
    );
    let errors = opt_error(&[], "%0 = memref.alloca() : memref<f32>");
    assert!(
        errors.contains("requires an ancestor op with AutomaticAllocationScope trait"),
        "{errors}"
    );
}

#[test]
fn the_ids_of_a_launch_are_located_at_their_names() {
    let input = "%n = arith.constant 1 : index
gpu.launch blocks(%a, %b, %c) in (%d = %n, %e = %n, %f = %n)
           threads(%g, %h, %i) in (%j = %n, %k = %n, %l = %n) { gpu.terminator }";
    let output = opt(
        &["--mlir-print-op-generic", "--mlir-print-debuginfo"],
        input,
    );
    assert!(
        output.contains(r#"%arg0: index loc("<stdin>":2:19)"#),
        "{output}"
    );
}

#[test]
fn bad_gpu_ops_are_refused_for_mlirs_reasons() {
    check_refusals(
        "module attributes {gpu.container_module} {
           gpu.module @kernels {
             memref.global @table : memref<f32>
             gpu.func @helper() { gpu.return }
             gpu.func @kernel(%x: f32) kernel { gpu.return }
           }
           func.func @host(%n: index, %i: i32, %f: f32, %v: vector<64xf32>, %m: memref<4xf32>) {",
        include_str!("data/gpu-refused.txt"),
        "return } }",
    );
}

#[test]
fn a_gpu_functions_name_is_not_a_property_in_the_generic_form() {
    let text = opt(
        &["--mlir-print-op-generic"],
        "gpu.module @m { gpu.func @k() kernel { gpu.return } }",
    );
    assert!(
        text.contains(r#""gpu.func"() <{function_type = () -> ()}> ({"#),
        "{text}"
    );
    assert!(
        text.contains(r#"}) {gpu.kernel, sym_name = "k", workgroup_attributions = 0 : i64} :"#),
        "{text}"
    );
}

#[test]
fn undeclared_gpu_ops_types_and_attributes_survive() {
    let line = r#"%0 = "gpu.subgroup_mma_elementwise"() <{opType = #gpu<mma_element_wise addf>}> {at = #gpu.block<x>} : () -> !gpu.mma_matrix<16x16xf16, "COp">"#;
    assert_eq!(
        opt(&["--allow-unregistered-dialect"], line),
        format!("module {{\n  {line}\n}}\n\n")
    );
}

#[test]
fn ops_by_which_threads_communicate_are_convergent() {
    let context = context();
    let convergent = context
        .kinds()
        .filter(|kind| kind.dialect_name() == "gpu" && kind.has_trait::<Convergent>());
    let mut names: Vec<&str> = convergent.map(|kind| &kind.name()[4..]).collect();
    names.sort_unstable();
    assert_eq!(
        names,
        [
            "all_reduce",
            "barrier",
            "rotate",
            "shuffle",
            "subgroup_broadcast",
            "subgroup_reduce",
            "warp_execute_on_lane_0"
        ]
    );
}

#[test]
fn builders_work_out_the_types_of_views() {
    let mut ir = Ir::new(&context());
    let block = ir.module_block();
    let b = &mut Builder::at_end(&mut ir, block);
    let cube = AllocOp::of(b, Type::memref(&[4, 6, 8], Type::F32), &[]);
    let [zero, one, two, six, eight] = [0, 1, 2, 6, 8].map(Extent::Static);
    let rows = Extent::Dynamic(DimOp::at(b, cube, 0));
    let part = SubViewOp::slice(
        b,
        cube,
        &[one, zero, zero],
        &[rows, six, eight],
        &[two, one, one],
    )
    .unwrap();
    let flat = CollapseShapeOp::merge(b, part, &[1, 2]).unwrap();
    let split = ExpandShapeOp::split(b, flat, &[1, 2], &[rows, eight, six]).unwrap();
    let turned = TransposeOp::permute(b, split, &[2, 0, 1]).unwrap();
    assert_eq!(
        [part, flat, split, turned].map(|view| b.ty(view).to_string()),
        [
            "memref<?x6x8xf32, strided<[96, 8, 1], offset: 48>>",
            "memref<?x48xf32, strided<[96, 1], offset: 48>>",
            "memref<?x8x6xf32, strided<[96, 6, 1], offset: 48>>",
            "memref<6x?x8xf32, strided<[1, 96, 6], offset: 48>>",
        ]
    );
    assert_eq!(CollapseShapeOp::merge(b, part, &[2, 1]), None);
    GlobalOp::table(
        b,
        Name::new("table"),
        Attr::dense_i64(Type::tensor(&[2], Type::I32), [1, 2]),
    )
    .unwrap();
    ir.verify().unwrap();
}

#[test]
fn builders_make_valid_kernels_and_launches() {
    let mut ir = Ir::new(&context());
    let block = ir.module_block();
    let b = &mut Builder::at_end(&mut ir, block);
    let module = gpu::ModuleOp::build(b, Name::new("kernels"));
    let region = b.op(module).region(0).id();
    let body = b.ensure_terminator(region);
    let entry = gpu::FuncOp::kernel(&mut b.inside(body), Name::new("kernel"), &[Type::F32]);
    gpu::BarrierOp::build(&mut b.inside(entry));
    let size = gpu::SubgroupSizeOp::build(b);
    let launch = gpu::LaunchOp::over(b, [size; 3], [size; 3]);
    ir.verify().unwrap();
    assert!(
        ir.block(entry)
            .parent_op()
            .cast::<gpu::FuncOp>()
            .unwrap()
            .is_kernel()
    );
    let launch = ir.op(launch).cast::<gpu::LaunchOp>().unwrap();
    assert!(launch.thread_ids().iter().map(Value::number).eq(3..6));
}

#[test]
fn other_spellings_of_the_identity_layout_count_as_it() {
    let text = opt(&[], "%0 = memref.alloc() : memref<8xf32, affine_map<(i)[unused] -> (i)>>
         %1 = memref.alloc() : memref<8xf32, strided<[1]>>
         %2 = memref.expand_shape %1 [[0, 1]] output_shape [2, 4] : memref<8xf32, strided<[1]>> into memref<2x4xf32>");
    assert!(
        text.contains("%alloc = memref.alloc() : memref<8xf32>\n"),
        "{text}"
    );
}

/// The lines of a function's body after `pass`, without their indentation.
fn body_after(pass: &str, signature: &str, body: &str) -> Vec<String> {
    let text = opt(
        &[pass],
        &format!("func.func private @unknown()\nfunc.func @f{signature} {{\n{body}\n}}"),
    );
    let lines = text.lines().filter(|line| line.starts_with("    "));
    lines.map(|line| line.trim().to_owned()).collect()
}

#[test]
fn sizes_and_ranks_fold() {
    let body = body_after(
        "--canonicalize",
        "(%a: index, %b: index, %m: memref<4x5xf32>) -> (index, index, index, index, index)",
        "%c0 = arith.constant 0 : index
         %c1 = arith.constant 1 : index
         %c2 = arith.constant 2 : index
         %new = memref.alloc(%a, %b) : memref<?x3x?xf32>
         %row = memref.subview %m[0, 0] [1, %a] [1, 1] : memref<4x5xf32> to memref<?xf32, strided<[1]>>
         %vague = memref.cast %m : memref<4x5xf32> to memref<*xf32>
         %0 = memref.dim %new, %c2 : memref<?x3x?xf32>
         %1 = memref.dim %row, %c0 : memref<?xf32, strided<[1]>>
         %2 = memref.dim %vague, %c1 : memref<*xf32>
         %3 = memref.rank %m : memref<4x5xf32>
         %4 = memref.dim %m, %c2 : memref<4x5xf32>
         return %0, %1, %2, %3, %4 : index, index, index, index, index",
    );
    assert_eq!(
        body[2..],
        [
            "%dim = memref.dim %arg2, %c2 : memref<4x5xf32>",
            "return %arg1, %arg0, %c5, %c2, %dim : index, index, index, index, index",
        ]
    );
}

#[test]
fn needless_views_fold_but_a_stored_memref_keeps_its_type() {
    let body = body_after(
        "--canonicalize",
        "(%m: memref<4xf32>, %slot: memref<memref<?xf32>>, %i: index) -> (f32, memref<4xf32>)",
        "%0 = memref.cast %m : memref<4xf32> to memref<?xf32>
         memref.store %0, %slot[] : memref<memref<?xf32>>
         %x = memref.load %0[%i] : memref<?xf32>
         %1 = memref.cast %0 : memref<?xf32> to memref<4xf32>
         %2 = memref.subview %1[0] [4] [1] : memref<4xf32> to memref<4xf32>
         %3 = memref.expand_shape %2 [[0, 1]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
         %4 = memref.collapse_shape %3 [[0, 1]] : memref<2x2xf32> into memref<4xf32>
         return %x, %4 : f32, memref<4xf32>",
    );
    assert_eq!(
        body,
        [
            "%cast = memref.cast %arg0 : memref<4xf32> to memref<?xf32>",
            "memref.store %cast, %arg1[] : memref<memref<?xf32>>",
            "%0 = memref.load %arg0[%arg2] : memref<4xf32>",
            "return %0, %arg0 : f32, memref<4xf32>",
        ]
    );
}

#[test]
fn a_scope_goes_only_if_it_is_known_to_hold_nothing_on_the_stack() {
    let scopes_left = |inside: &str| {
        let body = format!("memref.alloca_scope {{ {inside} }} return");
        let body = body_after(
            "--canonicalize",
            "(%m: memref<f32>, %x: f32, %c: i1)",
            &body,
        );
        body.iter()
            .filter(|line| line.starts_with("memref.alloca_scope"))
            .count()
    };
    let stack =
        "%a = memref.alloca() : memref<f32> memref.copy %a, %m : memref<f32> to memref<f32>";
    assert_eq!(scopes_left("memref.store %x, %m[] : memref<f32>"), 0);
    assert_eq!(scopes_left(stack), 1);
    assert_eq!(scopes_left(&format!("scf.if %c {{ {stack} }}")), 1);
    assert_eq!(
        scopes_left(&format!("memref.alloca_scope {{ {stack} }}")),
        1
    );
    assert_eq!(scopes_left("func.call @unknown() : () -> ()"), 1);
}

#[test]
fn only_a_dimension_that_exists_is_hoisted() {
    let body = body_after(
        "--loop-invariant-code-motion",
        "(%m: memref<?xf32>, %n: index)",
        "%c0 = arith.constant 0 : index
         scf.for %i = %c0 to %n step %n {
           %0 = memref.dim %m, %n : memref<?xf32>
           %1 = memref.dim %m, %c0 : memref<?xf32>
         }
         return",
    );
    assert_eq!(body[1], "%dim = memref.dim %arg0, %c0 : memref<?xf32>");
    assert_eq!(body[3], "%dim_0 = memref.dim %arg0, %arg1 : memref<?xf32>");
}
