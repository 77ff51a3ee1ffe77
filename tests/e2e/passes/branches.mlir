// Decided branches go, with the blocks that they cut off, even through a dead cycle.
// RUN: --canonicalize
// THEN: return %c5_i32
// COUNT 0: ^bb
// COUNT 0: cf.
func.func @f() -> i32 {
  %true = arith.constant true
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  cf.assert %true, "holds"
  cf.cond_br %true, ^choose(%two : i32), ^dead(%two : i32)
^dead(%d: i32):
  cf.br ^spin(%d : i32)
^spin(%s: i32):
  %t = arith.addi %s, %d : i32
  cf.br ^spin(%t : i32)
^choose(%x: i32):
  cf.switch %x : i32, [default: ^dead(%x : i32), 2: ^end(%three : i32)]
^end(%y: i32):
  %r = arith.addi %x, %y : i32
  return %r : i32
}
// -----
// A counter that only feeds itself is dead, and an argument that never changes is its source.
// RUN: --canonicalize
// THEN: ^bb1:
// THEN: call @go(%arg0)
// COUNT 0: arith.addi
func.func private @go(i32) -> i1
func.func @f(%x: i32) {
  cf.br ^loop(%x, %x : i32, i32)
^loop(%count: i32, %same: i32):
  %next = arith.addi %count, %x : i32
  %again = call @go(%same) : (i32) -> i1
  cf.cond_br %again, ^loop(%next, %same : i32, i32), ^end
^end:
  return
}
// -----
// Empty blocks are skipped, and two edges to one block become a selection.
// RUN: --canonicalize
// THEN: %0 = arith.select %arg0, %arg1, %arg2
// THEN: return %0
// COUNT 0: ^bb
func.func @f(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^left(%a : i32), ^right
^left(%x: i32):
  cf.br ^end(%x : i32)
^right:
  cf.br ^end(%b : i32)
^end(%r: i32):
  return %r : i32
}
// -----
// A cycle of empty blocks stays a cycle, and the driver settles.
// RUN: --canonicalize=test-convergence
// THEN: ^bb1:
// THEN: cf.br ^bb1
// COUNT 0: ^bb2
func.func @f(%c: i1) {
  cf.cond_br %c, ^a, ^b
^a:
  cf.br ^b
^b:
  cf.br ^c
^c:
  cf.br ^a
}
// -----
// After a branch its condition is known. A case that repeats the default goes.
// RUN: --canonicalize
// COUNT 1: cf.cond_br
// COUNT 0: 7:
// COUNT 1: 8:
// COUNT 0: call @never
func.func private @never()
func.func @f(%c: i1, %n: i32) -> i32 {
  cf.cond_br %c, ^again, ^pick
^again:
  cf.cond_br %c, ^end, ^never
^never:
  call @never() : () -> ()
  cf.br ^end
^pick:
  cf.switch %n : i32, [default: ^end, 7: ^end, 8: ^other]
^other:
  %m = arith.muli %n, %n : i32
  return %m : i32
^end:
  return %n : i32
}
// -----
// Ops that use themselves, in unreachable code and in a graph, are survived.
// RUN: --canonicalize=region-simplify=disabled --cse --loop-invariant-code-motion --control-flow-sink
// THEN: %0 = arith.addi %0, %c0_i32
// THEN: ^bb1:
// THEN: %1 = arith.ori %1, %1
%zero = arith.constant 0 : i32
%g = arith.addi %g, %zero : i32
func.func @f(%x: i32) -> i32 {
  return %x : i32
^dead:
  %y = arith.ori %y, %y : i32
  return %y : i32
}
// -----
// Identical blocks merge only on request.
// RUN: --canonicalize=region-simplify=aggressive
// COUNT 1: memref.store
// COUNT 0: cf.cond_br
func.func @f(%c: i1, %x: i32, %m: memref<i32>) {
  cf.cond_br %c, ^a, ^b
^a:
  memref.store %x, %m[] : memref<i32>
  return
^b:
  memref.store %x, %m[] : memref<i32>
  return
}
// -----
// A call of a constant function becomes direct.
// RUN: --canonicalize
// THEN: call @g() {no_inline}
// COUNT 0: constant
func.func private @g()
func.func @f() {
  %g = constant @g : () -> ()
  call_indirect %g() {no_inline} : () -> ()
  return
}
// -----
// Constants are pooled at the entry, but do not leave an op that might be isolated.
// RUN: --canonicalize --allow-unregistered-dialect
// THEN: arith.constant 1
// THEN: scf.if
// THEN: "my.box"
// THEN: arith.constant 1
// COUNT 2: arith.constant
func.func @f(%c: i1) {
  scf.if %c {
    %a = arith.constant 1 : i32
    %b = arith.constant 1 : i32
    "my.use"(%a, %b) : (i32, i32) -> ()
  }
  "my.box"() ({
    %d = arith.constant 1 : i32
    "my.use"(%d) : (i32) -> ()
  }) : () -> ()
  return
}
// -----
// Each edge of a switch skips its empty block, and loses the argument that is not needed.
// RUN: --canonicalize
// THEN: default: ^bb1(%arg0 : i32),
// THEN: 1: ^bb1(%arg1 : i32),
// THEN: 2: ^bb1(%arg2 : i32)
// COUNT 0: ^bb2
func.func @f(%a: i32, %b: i32, %c: i32) -> i32 {
  cf.switch %a : i32, [default: ^end(%a, %b : i32, i32), 1: ^swap(%c, %b : i32, i32), 2: ^third]
^swap(%x: i32, %y: i32):
  cf.br ^end(%y, %x : i32, i32)
^third:
  cf.br ^end(%c, %a : i32, i32)
^end(%r: i32, %unused: i32):
  return %r : i32
}
