// Operands of a commutative op may be swapped. Siblings do not dominate each other.
// RUN: --cse
// COUNT 1: arith.addi
// COUNT 4: arith.subi
// COUNT 2: arith.muli
func.func private @use(i32)
func.func @f(%a: i32, %b: i32, %c: i1) -> (i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.subi %a, %b : i32
  %2 = arith.subi %b, %a : i32
  cf.cond_br %c, ^left, ^right
^left:
  %3 = arith.addi %b, %a : i32
  %4 = arith.muli %a, %b : i32
  %5 = arith.subi %3, %4 : i32
  return %5, %1, %2 : i32, i32, i32
^right:
  %6 = arith.muli %a, %b : i32
  %7 = arith.subi %0, %6 : i32
  return %7, %1, %2 : i32, i32, i32
}
// -----
// Reads merge up to the next write, however deep that is. Allocations never do.
// RUN: --cse
// THEN: memref.load
// THEN: memref.store
// THEN: memref.load
// COUNT 2: memref.load
// COUNT 2: memref.alloc
func.func @f(%m: memref<i32>, %c: i1) -> (i32, i32, i32, memref<i32>, memref<i32>) {
  %0 = memref.load %m[] : memref<i32>
  %p = memref.alloc() : memref<i32>
  %q = memref.alloc() : memref<i32>
  %1 = memref.load %m[] : memref<i32>
  scf.if %c {
    memref.store %0, %m[] : memref<i32>
  }
  %2 = memref.load %m[] : memref<i32>
  return %0, %1, %2, %p, %q : i32, i32, i32, memref<i32>, memref<i32>
}
// -----
// Ops with regions merge if the regions compute the same.
// RUN: --cse
// THEN: return %0, %0, %1
// COUNT 2: scf.for
func.func @f(%n: index) -> (index, index, index) {
  %0 = scf.for %i = %n to %n step %n iter_args(%s = %n) -> index {
    %t = arith.subi %s, %i : index
    scf.yield %t : index
  }
  %1 = scf.for %i = %n to %n step %n iter_args(%s = %n) -> index {
    %t = arith.subi %s, %i : index
    scf.yield %t : index
  }
  %2 = scf.for %i = %n to %n step %n iter_args(%s = %n) -> index {
    %t = arith.subi %i, %s : index
    scf.yield %t : index
  }
  return %0, %1, %2 : index, index, index
}
// -----
// An unregistered op might have effects, and might be isolated.
// RUN: --cse --allow-unregistered-dialect
// COUNT 2: "my.get"
// COUNT 2: arith.constant
func.func @f() {
  %a = arith.constant 1 : i32
  %0 = "my.get"(%a) : (i32) -> i32
  %1 = "my.get"(%a) : (i32) -> i32
  "my.box"() ({
    %b = arith.constant 1 : i32
    "my.use"(%b) : (i32) -> ()
  }) : () -> ()
  return
}
