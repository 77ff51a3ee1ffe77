module {
  memref.global "private" constant @table : memref<2xf32> = dense<[1.000000e+00, 2.000000e+00]> {alignment = 64 : i64}
  memref.global @blank : memref<2x3xi32, 1> = uninitialized
  memref.global @external : memref<index>
  func.func @allocation(%arg0: index, %arg1: f32) {
    %alloc = memref.alloc(%arg0)[%arg0] {alignment = 8 : i64} : memref<?x4xf32, strided<[4, 1], offset: ?>>
    %alloca = memref.alloca() : memref<4xf32>
    %0 = memref.realloc %alloca(%arg0) {alignment = 16 : i64} : memref<4xf32> to memref<?xf32>
    %1 = memref.realloc %0 : memref<?xf32> to memref<8xf32>
    %2:2 = memref.alloca_scope  -> (f32, index) {
      memref.alloca_scope.return %arg1, %arg0 : f32, index
    }
    memref.alloca_scope  {
      %alloca_0 = memref.alloca() : memref<f32>
    } {note}
    memref.alloca_scope  {
    }
    %3 = memref.get_global @table : memref<2xf32>
    %assume_align = memref.assume_alignment %3, 16 : memref<2xf32>
    %4:2 = memref.distinct_objects %3, %1 : memref<2xf32>, memref<8xf32>
    memref.dealloc %1 : memref<8xf32>
    return
  }
  func.func @access(%arg0: memref<4x?xf32>, %arg1: memref<1xi32>, %arg2: index, %arg3: f32) {
    %0 = memref.load %arg0[%arg2, %arg2] {alignment = 4 : i64, nontemporal = true} : memref<4x?xf32>
    memref.store %0, %arg0[%arg2, %arg2] : memref<4x?xf32>
    memref.copy %arg0, %arg0 : memref<4x?xf32> to memref<4x?xf32>
    memref.prefetch %arg0[%arg2, %arg2], write, locality<2>, instr : memref<4x?xf32>
    %1 = memref.atomic_rmw maximumf %arg3, %arg0[%arg2, %arg2] : (f32, memref<4x?xf32>) -> f32
    %2 = memref.generic_atomic_rmw %arg0[%arg2, %arg2] : memref<4x?xf32> {
    ^bb0(%arg4: f32):
      memref.atomic_yield %arg4 : f32
    } {note}
    memref.dma_start %arg0[%arg2, %arg2], %arg0[%arg2, %arg2], %arg2, %arg1[%arg2] : memref<4x?xf32>, memref<4x?xf32>, memref<1xi32>
    memref.dma_start %arg0[%arg2, %arg2], %arg0[%arg2, %arg2], %arg2, %arg1[%arg2], %arg2, %arg2 : memref<4x?xf32>, memref<4x?xf32>, memref<1xi32>
    memref.dma_wait %arg1[%arg2], %arg2 : memref<1xi32>
    %dim = memref.dim {note} %arg0, %arg2 : memref<4x?xf32>
    %3 = memref.rank %arg0 : memref<4x?xf32>
    %intptr = memref.extract_aligned_pointer_as_index %arg0 : memref<4x?xf32> -> index
    %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x?xf32> -> memref<f32>, index, index, index, index, index
    return
  }
  func.func @views(%arg0: memref<8x16x4xf32>, %arg1: memref<64xi8>, %arg2: memref<2xindex>, %arg3: memref<f32>, %arg4: index) {
    %cast = memref.cast %arg0 : memref<8x16x4xf32> to memref<?x?x4xf32, strided<[?, 4, 1], offset: ?>>
    %cast_0 = memref.cast %arg0 : memref<8x16x4xf32> to memref<*xf32>
    %memspacecast = memref.memory_space_cast %cast_0 : memref<*xf32> to memref<*xf32, 3>
    %reinterpret_cast = memref.reinterpret_cast %cast_0 to offset: [%arg4], sizes: [2, %arg4], strides: [%arg4, 1] : memref<*xf32> to memref<2x?xf32, strided<[?, 1], offset: ?>>
    %reshape = memref.reshape %arg0(%arg2) : (memref<8x16x4xf32>, memref<2xindex>) -> memref<?x?xf32>
    %subview = memref.subview %arg0[1, 2, 0] [1, 4, 1] [1, 2, 1] : memref<8x16x4xf32> to memref<4x1xf32, strided<[8, 1], offset: 72>>
    %subview_1 = memref.subview %arg0[%arg4, 0, 0] [%arg4, 4, 4] [1, %arg4, 1] : memref<8x16x4xf32> to memref<?x4x4xf32, strided<[64, ?, 1], offset: ?>>
    %collapse_shape = memref.collapse_shape %cast [[0], [1, 2]] : memref<?x?x4xf32, strided<[?, 4, 1], offset: ?>> into memref<?x?xf32, strided<[?, 1], offset: ?>>
    %expand_shape = memref.expand_shape %collapse_shape [[0], [1, 2]] output_shape [%arg4, %arg4, 2] : memref<?x?xf32, strided<[?, 1], offset: ?>> into memref<?x?x2xf32, strided<[?, 2, 1], offset: ?>>
    %expand_shape_2 = memref.expand_shape %arg3 [] output_shape [1, 1] : memref<f32> into memref<1x1xf32>
    %transpose = memref.transpose %arg0 (d0, d1, d2) -> (d2, d0, d1) {note} : memref<8x16x4xf32> to memref<4x8x16xf32, strided<[1, 64, 4]>>
    %view = memref.view %arg1[%arg4][%arg4] : memref<64xi8> to memref<?x2xf32>
    return
  }
}

