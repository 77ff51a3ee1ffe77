// Adjacent marked ops share a function. Constants are copied, and names never clash.
// RUN: --outline
// THEN: func.func private @f_outlined_1(%arg0: i32) -> i32
// THEN: arith.constant 2
// THEN: arith.muli
// THEN: arith.addi
// THEN: func.func private @last(%arg0: i32) -> i32
// THEN: %0 = call @f_outlined_1(%arg0)
// THEN: %1 = call @last(%0)
// COUNT 0: {outline
func.func private @f_outlined()
func.func @f(%x: i32) -> i32 {
  %two = arith.constant 2 : i32
  %a = arith.muli %x, %two {outline} : i32
  %b = arith.addi %a, %x {outline} : i32
  %c = arith.subi %b, %two {outline = "last"} : i32
  return %c : i32
}
// -----
// The regions of an op, of one block or of several.
// RUN: --outline=regions=true
// THEN: func.func private @f_outlined(
// THEN: cf.cond_br
// THEN: return %arg1
// THEN: func.func private @f_outlined_1(%arg0: i32) -> i32
// THEN: func.func @f
// THEN: scf.execute_region
// THEN: call @f_outlined(%arg0, %arg1)
// THEN: scf.for
// THEN: call @f_outlined_1(%arg4)
// COUNT 1: cf.cond_br
func.func @f(%c: i1, %x: i32, %n: index) -> i32 {
  %r = scf.execute_region -> i32 {
    cf.cond_br %c, ^a, ^b
  ^a:
    scf.yield %x : i32
  ^b:
    %y = arith.addi %x, %x : i32
    scf.yield %y : i32
  } {outline}
  %s = scf.for %i = %n to %n step %n iter_args(%a = %r) -> i32 {
    %b = arith.muli %a, %a : i32
    scf.yield %b : i32
  } {outline}
  return %s : i32
}
// -----
// Stack memory may move only with all that uses it.
// RUN: --outline
// WARNS: 'memref.alloca' is not outlined: stack memory
// COUNT 1: call @local_outlined
// COUNT 0: @escapes_outlined
func.func @local(%x: i32) -> i32 {
  %cell = memref.alloca() {outline} : memref<i32>
  memref.store %x, %cell[] {outline} : memref<i32>
  %y = memref.load %cell[] {outline} : memref<i32>
  return %y : i32
}
func.func @escapes(%holder: memref<memref<i32>>) {
  %cell = memref.alloca() {outline} : memref<i32>
  memref.store %cell, %holder[] {outline} : memref<memref<i32>>
  return
}
// -----
// RUN: --outline
// WARNS: an affine op needs its result as a dimension or symbol
// COUNT 0: call
func.func @f(%x: i32, %m: memref<?xi32>) {
  affine.for %i = 0 to 8 {
    %j = affine.apply affine_map<(d0) -> (d0 + 1)>(%i) {outline}
    affine.store %x, %m[%j] : memref<?xi32>
  }
  return
}
// -----
// RUN: --outline
// WARNS: 'func.return' is not outlined: it ends its block
// COUNT 0: call
func.func @f() {
  return {outline}
}
// -----
// RUN: --outline
// WARNS: 'memref.generic_atomic_rmw' around it states its effects
// COUNT 0: call
func.func @f(%m: memref<i32>) {
  %r = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    %new = arith.muli %old, %old {outline} : i32
    memref.atomic_yield %new : i32
  }
  return
}
// -----
// RUN: --outline --allow-unregistered-dialect
// WARNS: 'my.global' is not outlined: it defines a symbol
// COUNT 0: call
"my.global"() {sym_name = "g", outline} : () -> ()
