// Each part is valid only by what mlir-opt knows of a dialect that implir does not bundle.

"llvm.func"() <{function_type = !llvm.func<void ()>, sym_name = "stack"}> ({
  %0 = memref.alloca() : memref<f32>
  "llvm.return"() : () -> ()
}) : () -> ()

"shape.func"() <{function_type = (index) -> (), sym_name = "scope"}> ({
^bb0(%n: index):
  affine.for %i = 0 to %n {}
  "shape.return"() : () -> ()
}) : () -> ()

func.func @pure(%n: index, %m: memref<f32>) {
  affine.for %i = 0 to 4 {
    %scale = "vector.vscale"() : () -> index
    %sum = "shape.add"(%n, %scale) : (index, index) -> index
    affine.for %j = 0 to %sum {}
  }
  %0 = memref.generic_atomic_rmw %m[] : memref<f32> {
  ^bb0(%old: f32):
    %new = "llvm.fneg"(%old) : (f32) -> f32
    memref.atomic_yield %new : f32
  }
  %1 = arith.constant #test.i64_elements<[1, 2]> : tensor<2xi64>
  return
}
