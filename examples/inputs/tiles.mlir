func.func @copy(%from: memref<?xf32>, %to: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %length = memref.dim %from, %c0 : memref<?xf32>
  %room = memref.dim %to, %c0 : memref<?xf32>
  tiles.each %length by 16 {
  ^tile(%start: index, %size: index):
    scf.for %i = %c0 to %size step %c1 {
      %at = tiles.at %start[%i]
      // A tile ends inside its buffer, so this check goes.
      tiles.check %at in %length
      %element = memref.load %from[%at] : memref<?xf32>
      // Nothing says how large the other buffer is, so this one stays.
      tiles.check %at in %room
      memref.store %element, %to[%at] : memref<?xf32>
    }
  }
  return
}
