#map = affine_map<(d0) -> (d0)>
#map1 = affine_map<(d0)[s0] -> (d0 + 1, s0)>
#map2 = affine_map<()[s0] -> (s0, 0)>
#map3 = affine_map<()[s0] -> (s0)>
#map4 = affine_map<(d0)[s0] -> (d0 + s0)>
#map5 = affine_map<() -> (1)>
#map6 = affine_map<(d0)[s0] -> (d0, s0)>
#set = affine_set<(d0)[s0] : (d0 - s0 >= 0)>
#set1 = affine_set<() : (0 == 0)>
#set2 = affine_set<(d0) : (d0 == 0)>
module {
  func.func @f(%arg0: memref<10x10xf32>, %arg1: memref<?xf32>, %arg2: memref<1xi32>, %arg3: memref<f32>, %arg4: index, %arg5: index, %arg6: f32, %arg7: i32, %arg8: vector<4xf32>, %arg9: i1, %arg10: tensor<?xf32>) {
    affine.for %arg11 = 0 to 10 step 2 {
      affine.for %arg12 = #map(%arg11) to min #map1(%arg11)[%arg4] {
      } {a}
    }
    %0:2 = affine.for %arg11 = max #map2()[%arg5] to %arg4 iter_args(%arg12 = %arg6, %arg13 = %arg4) -> (f32, index) {
      affine.yield %arg12, %arg13 : f32, index
    }
    %1 = affine.for %arg11 = %arg5 to 3 iter_args(%arg12 = %arg6) -> (f32) {
      affine.yield %arg12 : f32
    }
    %2 = affine.load %arg0[symbol(%arg4), symbol(%arg4)] : memref<10x10xf32>
    %3 = affine.load %arg0[%arg4, %arg4] : memref<10x10xf32>
    %4 = affine.load %arg0[0, 0] : memref<10x10xf32>
    %5 = affine.load %arg3[] : memref<f32>
    affine.store %arg6, %arg0[-%arg4, (%arg5 + 1) mod 4 - 2] {a} : memref<10x10xf32>
    affine.for %arg11 = 0 to 10 {
      %28 = arith.addi %arg4, %arg5 : index
      %29 = affine.load %arg1[symbol(%28)] : memref<?xf32>
    }
    affine.for %arg11 = 0 to 10 {
      %c2 = arith.constant 2 : index
      %28 = arith.divui %arg4, %c2 : index
      %29 = affine.load %arg1[%28] : memref<?xf32>
    }
    affine.for %arg11 = 0 to 10 {
      %28 = arith.addi %arg11, %arg11 : index
      %29 = affine.apply #map(%28)
    }
    affine.for %arg11 = 0 to 10 {
      %28 = arith.addi %arg11, %arg11 : index
      %29 = affine.apply #map3()[%28]
    }
    affine.for %arg11 = 0 to 10 {
      %28 = affine.min #map3()[%arg11]
    }
    affine.for %arg11 = 0 to 10 {
      %28:2 = affine.delinearize_index %arg11 into (%arg4, 3) : index, index
      %29 = affine.linearize_index disjoint [%28#0, %arg11] by (4) : index
      %30 = affine.load %arg0[%28#1, %29] : memref<10x10xf32>
    }
    affine.for %arg11 = 0 to 10 {
      %dim = memref.dim %arg1, %arg11 : memref<?xf32>
      affine.for %arg12 = 0 to %dim {
      }
    }
    affine.for %arg11 = 0 to 10 {
      %c0 = arith.constant 0 : index
      %alloc = memref.alloc(%arg4) : memref<?xf32>
      %dim = memref.dim %alloc, %c0 : memref<?xf32>
      affine.for %arg12 = 0 to %dim {
      }
    }
    affine.for %arg11 = 0 to 10 {
      %c0 = arith.constant 0 : index
      %subview = memref.subview %arg1[%arg11] [%arg4] [1] : memref<?xf32> to memref<?xf32, strided<[1], offset: ?>>
      %dim = memref.dim %subview, %c0 : memref<?xf32, strided<[1], offset: ?>>
      affine.for %arg12 = 0 to %dim {
      }
    }
    affine.for %arg11 = 0 to 10 {
      %c0 = arith.constant 0 : index
      %alloc = memref.alloc() : memref<4xf32>
      %cast = memref.cast %alloc : memref<4xf32> to memref<?xf32>
      %dim = memref.dim %cast, %c0 : memref<?xf32>
      affine.for %arg12 = 0 to %dim {
      }
    }
    %6 = affine.apply #map4(%arg4)[%arg5] {a}
    %7 = affine.apply #map5()
    %8 = affine.min #map6(%arg4)[%arg5] {a}
    affine.if #set(%arg4)[%arg5] {
    } else {
    } {a}
    affine.if #set1() {
    }
    %9 = affine.if #set2(%arg4) -> f32 {
      affine.yield %arg6 : f32
    } else {
      affine.yield %arg6 : f32
    }
    %10:2 = affine.if #set2(%arg4) -> (f32, f32) {
      affine.yield %arg6, %arg6 : f32, f32
    } else {
      affine.yield %arg6, %arg6 : f32, f32
    }
    affine.parallel (%arg11, %arg12) = (0, max(%arg4, %arg5, %arg4)) to (min(symbol(%arg5), %arg4 + symbol(%arg5)), %arg4) step (2, 1) {
    } {a}
    affine.parallel () = () to () {
    }
    %11 = affine.parallel (%arg11) = (0) to (10) reduce ("addf") -> (f32) {
      affine.yield %arg6 : f32
    }
    affine.parallel (%arg11, %arg12) = (0, %arg5) to (%arg5 * 2 + %arg4, %arg5 + %arg4) {
    }
    affine.prefetch %arg0[%arg4, %arg5 + 5], read, locality<3>, data {a} : memref<10x10xf32>
    affine.prefetch %arg3[], write, locality<0>, instr : memref<f32>
    %12 = affine.vector_load %arg0[%arg4, 1] {a} : memref<10x10xf32>, vector<2x4xf32>
    affine.vector_store %arg8, %arg0[%arg4, 1] {a} : memref<10x10xf32>, vector<4xf32>
    affine.dma_start %arg0[%arg4, symbol(%arg5)], %arg1[%arg5 + 1], %arg2[0], %arg4 : memref<10x10xf32>, memref<?xf32>, memref<1xi32>
    affine.dma_wait %arg2[%arg4], %arg5 : memref<1xi32>
    affine.dma_start %arg3[], %arg1[%arg5 + 1], %arg2[0], %arg4, %arg5, %arg4 : memref<f32>, memref<?xf32>, memref<1xi32>
    affine.dma_start %arg3[], %arg1[0, 0], %arg2[0], %arg4 : memref<f32>, memref<?xf32>, memref<1xi32>
    %13:3 = affine.delinearize_index %arg4 into (%arg5, 3) {a} : index, index, index
    %14 = affine.delinearize_index %arg4 into () : index
    %15 = affine.linearize_index [%arg4, %arg5] by (%arg5, 3) {a} : index
    %16 = affine.linearize_index [] by () : index
    %17 = affine.linearize_index disjoint [%arg4] by (-2) : index
    affine.prefetch %arg3[], write, locality<0>, instr {a} : memref<f32>
    affine.for %arg11 = 0 to 10 {
      affine.dma_wait %arg2[symbol(%arg11)], %arg5 : memref<1xi32>
    }
    affine.for %arg11 = 0 to 10 {
      affine.prefetch %arg1[symbol(%arg11)], read, locality<1>, data : memref<?xf32>
    }
    %18 = affine.linearize_index disjoint [%arg4] by (-2) {a} : index
    %19 = affine.parallel (%arg11) = (0) to (10) reduce ("assign") -> (f32) {
      affine.yield %arg6 : f32
    }
    %20 = affine.parallel (%arg11) = (0) to (10) reduce ("andi") -> (i32) {
      affine.yield %arg7 : i32
    }
    %21 = affine.parallel (%arg11) = (0) to (10) reduce ("maxu") -> (ui32) {
      %28 = "x.y"() : () -> ui32
      affine.yield %28 : ui32
    }
    %22 = affine.parallel (%arg11) = (0) to (10) reduce ("mins") -> (si32) {
      %28 = "x.y"() : () -> si32
      affine.yield %28 : si32
    }
    affine.parallel (%arg11, %arg12) = (max(%arg4, symbol(%arg5) + 1), max(%arg4 + %arg5, 2)) to (min(%arg5, %arg4), %arg5 + symbol(%arg4)) {
    } {a}
    affine.parallel (%arg11, %arg12) = (%arg4, %arg4 + symbol(%arg5) + 3) to (%arg4 * symbol(%arg5), %arg4 + symbol(%arg5) - 2) {
    }
    affine.for %arg11 = 0 to 3 {
    }
    affine.if #set1() {
    } else {
    }
    affine.for %arg11 = 0 to 10 {
      %28 = affine.if #set2(%arg4) -> index {
        affine.yield %arg11 : index
      } else {
        affine.yield %arg4 : index
      }
      affine.for %arg12 = 0 to %28 {
      }
    }
    affine.for %arg11 = 0 to 10 {
      %28 = affine.for %arg12 = 0 to 3 iter_args(%arg13 = %arg4) -> (index) {
        affine.yield %arg11 : index
      }
      affine.for %arg12 = 0 to %28 {
      }
    }
    %sin, %cos = math.sincos %arg6 : f32
    %23 = math.isnan %arg6 {fastmath = #arith.fastmath<fast>} : f32
    %24 = math.isnan %arg6 : f32
    %25 = ub.poison : i32
    %idx-3 = index.constant -3
    %26 = index.cmp slt(%arg4, %arg5) {a}
    %sum, %overflow = arith.addui_extended %arg7, %arg7 : i32, i1
    %low, %high = arith.mulsi_extended %arg7, %arg7 : i32
    %cst = arith.constant dense<1> : tensor<2xsi32>
    %27 = arith.extf %arg6 fastmath<none> : f32 to f64
    return
  }
}

