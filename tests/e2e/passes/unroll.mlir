// The outer count decides the inner bound, and carried values may swap.
// RUN: --unroll --canonicalize
// THEN: call @use(%c1, %c0)
// THEN: call @use(%c2, %c0)
// THEN: call @use(%c2, %c1)
// THEN: return %arg1, %arg0
// COUNT 3: call @use
func.func private @use(index, index)
func.func @f(%x: i32, %y: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r:2 = scf.for %i = %c0 to %c3 step %c1 iter_args(%a = %x, %b = %y) -> (i32, i32) {
    scf.for %j = %c0 to %i step %c1 {
      func.call @use(%i, %j) : (index, index) -> ()
    }
    scf.yield %b, %a : i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
// -----
// Ten iterations are two groups of four, and two more that take over the carried value.
// RUN: --unroll=factor=4 --canonicalize
// THEN: %0 = scf.for %arg1 = %c0 to %c8 step %c4
// THEN: arith.addi %arg1, %c3
// THEN: %1 = scf.for %arg1 = %c8 to %c10 step %c1 iter_args(%arg2 = %0)
// THEN: return %1
// COUNT 5: call @next
func.func private @next(i32, index) -> i32
func.func @f(%x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c10 = arith.constant 10 : index
  %r = scf.for %i = %c0 to %c10 step %c1 iter_args(%a = %x) -> i32 {
    %b = func.call @next(%a, %i) : (i32, index) -> i32
    scf.yield %b : i32
  }
  return %r : i32
}
// -----
// Copies of an affine body get valid dimensions, and the rest never starts below the lower bound.
// RUN: --unroll=factor=2
// THEN: step 6
// THEN: affine.apply
// THEN: affine.for %arg3 = max
// COUNT 3: affine.store
func.func @f(%n: index, %x: i32, %m: memref<?xi32>) {
  affine.for %i = 1 to %n step 3 {
    affine.store %x, %m[%i] : memref<?xi32>
  }
  return
}
// -----
// The first count would wrap around, and the second loop's stride would.
// RUN: --unroll --unroll=factor=4
// COUNT 2: call @use
func.func private @use(i8)
func.func @f(%n: i8) {
  %zero = arith.constant 0 : i8
  %step = arith.constant 100 : i8
  %most = arith.constant 127 : i8
  scf.for %i = %zero to %most step %step : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  scf.for %i = %zero to %n step %step : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  return
}
// -----
// A loop past the budget stays, and the one in it is still unrolled.
// RUN: --unroll
// WARNS: would pass the budget of 500000 ops
// COUNT 1: affine.for
// COUNT 2: call @g
func.func private @g()
func.func @f() {
  affine.for %i = 0 to 9000000000000000000 {
    affine.for %j = 0 to 2 {
      func.call @g() : () -> ()
    }
  }
  return
}
// -----
// RUN: --unroll=factor=1000000000000
// WARNS: --unroll=budget=N
// COUNT 1: call @g
func.func private @g()
func.func @f(%n: index) {
  affine.for %i = 0 to %n {
    func.call @g() : () -> ()
  }
  return
}
// -----
// A step too long to multiply leaves all iterations to the second loop.
// RUN: --unroll=factor=4
// THEN: arith.constant 31 : i8
// THEN: arith.minui %arg2
// THEN: arith.select
// COUNT 2: scf.for
func.func private @use(i8)
func.func @f(%lower: i8, %upper: i8, %step: i8) {
  scf.for %i = %lower to %upper step %step : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  return
}
// -----
// Copies of a large stack allocation would all join the frame.
// RUN: --unroll
// WARNS: would make the frame too large
// COUNT 1: memref.alloca()
func.func private @use(memref<1024xi64>)
func.func @f() {
  affine.for %i = 0 to 2000 {
    memref.alloca_scope {
      %cells = memref.alloca() : memref<1024xi64>
      func.call @use(%cells) : (memref<1024xi64>) -> ()
    }
  }
  return
}
