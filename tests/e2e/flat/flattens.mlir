// An early return in a callee that is called in a loop.
// PRINTS: 0 1 2 2
func.func private @clamp(%x: i64) -> i64 {
  %c2 = arith.constant 2 : i64
  %over = arith.cmpi sgt, %x, %c2 : i64
  cf.cond_br %over, ^early, ^late
^early:
  return %c2 : i64
^late:
  return %x : i64
}
func.func @kernel() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  scf.for %i = %c0 to %c4 step %c1 : i64 {
    %v = func.call @clamp(%i) : (i64) -> i64
    demo.print %v
  }
  return
}
// -----
// An early return out of a loop of branches, in a callee that is called in a loop.
// PRINTS: 0 1 2 2 2 3
func.func private @root(%x: i64) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  cf.br ^head(%c0 : i64)
^head(%i: i64):
  %square = arith.muli %i, %i : i64
  %found = arith.cmpi sge, %square, %x : i64
  cf.cond_br %found, ^early, ^next
^early:
  return %i : i64
^next:
  %j = arith.addi %i, %c1 : i64
  cf.br ^head(%j : i64)
}
func.func @kernel() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c6 = arith.constant 6 : i64
  scf.for %i = %c0 to %c6 step %c1 : i64 {
    %v = func.call @root(%i) : (i64) -> i64
    demo.print %v
  }
  return
}
// -----
// A bounded search whose early return is decided only at run time keeps its branches.
// PRINTS: 0 1 2 ?
func.func private @find(%x: i64) -> i64 {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  cf.br ^head(%c0 : i64)
^head(%i: i64):
  %more = arith.cmpi slt, %i, %c3 : i64
  cf.cond_br %more, ^body, ^done
^body:
  demo.print %i
  %found = arith.cmpi eq, %i, %x : i64
  %j = arith.addi %i, %c1 : i64
  cf.cond_br %found, ^done, ^head(%j : i64)
^done:
  return %i : i64
}
func.func @kernel(%x: i64) {
  %v = func.call @find(%x) : (i64) -> i64
  demo.print %v
  return
}
// -----
// A test that constants decide only in the last iteration.
// PRINTS: 1 2 3
func.func @kernel(%go: i1) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  cf.br ^head(%c0 : i64)
^head(%i: i64):
  %j = arith.addi %i, %c1 : i64
  demo.print %j
  %more = arith.cmpi slt, %j, %c3 : i64
  %both = arith.andi %more, %go : i1
  cf.cond_br %both, ^head(%j : i64), ^done
^done:
  return
}
// -----
// Nested loops of branches that share one count.
// PRINTS: 1 2 3 4 5 6 6
func.func @kernel() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %c5 = arith.constant 5 : i64
  cf.br ^outer(%c0 : i64)
^outer(%i: i64):
  cf.br ^inner(%i : i64)
^inner(%j: i64):
  %k = arith.addi %j, %c1 : i64
  demo.print %k
  %rest = arith.remsi %k, %c3 : i64
  %again = arith.cmpi ne, %rest, %c0 : i64
  cf.cond_br %again, ^inner(%k : i64), ^latch
^latch:
  %more = arith.cmpi slt, %k, %c5 : i64
  cf.cond_br %more, ^outer(%k : i64), ^done
^done:
  demo.print %k
  return
}
// -----
// A loop with two entries.
// PRINTS: 1 2 3 0 1 2 3
func.func private @twice(%skip: i1) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  cf.cond_br %skip, ^step(%c0 : i64), ^show(%c0 : i64)
^show(%i: i64):
  demo.print %i
  cf.br ^step(%i : i64)
^step(%j: i64):
  %k = arith.addi %j, %c1 : i64
  %more = arith.cmpi slt, %k, %c4 : i64
  cf.cond_br %more, ^show(%k : i64), ^done
^done:
  return
}
func.func @kernel() {
  %true = arith.constant true
  %false = arith.constant false
  func.call @twice(%true) : (i1) -> ()
  func.call @twice(%false) : (i1) -> ()
  return
}
// -----
// A while loop whose step is a condition and a call, and whose result bounds the next loop.
// PRINTS: 6 3 10 5 16 8 4 2 0 4
func.func private @half(%x: i64) -> i64 {
  %c2 = arith.constant 2 : i64
  %h = arith.divsi %x, %c2 : i64
  return %h : i64
}
func.func @kernel() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c3 = arith.constant 3 : i64
  %c4 = arith.constant 4 : i64
  %c6 = arith.constant 6 : i64
  %r:2 = scf.while (%x = %c6, %n = %c0) : (i64, i64) -> (i64, i64) {
    %more = arith.cmpi ne, %x, %c1 : i64
    scf.condition(%more) %x, %n : i64, i64
  } do {
  ^bb0(%x: i64, %n: i64):
    demo.print %x
    %odd = arith.trunci %x : i64 to i1
    %y = scf.if %odd -> i64 {
      %t = arith.muli %x, %c3 : i64
      %u = arith.addi %t, %c1 : i64
      scf.yield %u : i64
    } else {
      %h = func.call @half(%x) : (i64) -> i64
      scf.yield %h : i64
    }
    %m = arith.addi %n, %c1 : i64
    scf.yield %y, %m : i64, i64
  }
  scf.for %i = %c0 to %r#1 step %c4 : i64 {
    demo.print %i
  }
  return
}
// -----
// A while loop that ends by the result of a counted loop in it.
// PRINTS: 2 4 16
func.func @kernel() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %c99 = arith.constant 99 : i64
  %r = scf.while (%x = %c2) : (i64) -> i64 {
    %more = arith.cmpi slt, %x, %c99 : i64
    scf.condition(%more) %x : i64
  } do {
  ^bb0(%x: i64):
    demo.print %x
    %square = scf.for %i = %c0 to %x step %c1 iter_args(%sum = %c0) -> i64 : i64 {
      %next = arith.addi %sum, %x : i64
      scf.yield %next : i64
    }
    scf.yield %square : i64
  }
  return
}
// -----
// Affine bounds that follow an outer count.
// PRINTS: 0 0 1 0 1 2
func.func private @row(%i: index) {
  affine.for %j = 0 to affine_map<()[s] -> (s + 1)>()[%i] {
    %v = arith.index_cast %j : index to i64
    demo.print %v
  }
  return
}
func.func @kernel() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {
    func.call @row(%i) : (index) -> ()
  }
  return
}
// -----
// A callee with a stack buffer, which calls what it is given.
// PRINTS: ? ?
func.func private @fill(%m: memref<i64>, %x: i64) {
  memref.store %x, %m[] : memref<i64>
  return
}
func.func private @buffered(%f: (memref<i64>, i64) -> (), %x: i64) {
  %m = memref.alloca() : memref<i64>
  func.call_indirect %f(%m, %x) : (memref<i64>, i64) -> ()
  %v = memref.load %m[] : memref<i64>
  demo.print %v
  return
}
func.func @kernel() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c2 = arith.constant 2 : i64
  %f = func.constant @fill : (memref<i64>, i64) -> ()
  scf.for %i = %c0 to %c2 step %c1 : i64 {
    func.call @buffered(%f, %i) : ((memref<i64>, i64) -> (), i64) -> ()
  }
  return
}
// -----
// The count picks the function. One helper that is given two functions is no recursion.
// PRINTS: 7 8 7 7 8 7
func.func private @apply(%f: () -> ()) {
  func.call_indirect %f() : () -> ()
  return
}
func.func private @seven() {
  %c7 = arith.constant 7 : i64
  demo.print %c7
  return
}
func.func private @both() {
  %c8 = arith.constant 8 : i64
  demo.print %c8
  %f = func.constant @seven : () -> ()
  func.call @apply(%f) : (() -> ()) -> ()
  return
}
func.func @kernel() {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %c4 = arith.constant 4 : i64
  %f = func.constant @seven : () -> ()
  %g = func.constant @both : () -> ()
  scf.for %i = %c0 to %c4 step %c1 : i64 {
    %odd = arith.trunci %i : i64 to i1
    %h = arith.select %odd, %g, %f : () -> ()
    func.call @apply(%h) : (() -> ()) -> ()
  }
  return
}
// -----
// Neither what nothing reaches, nor what constants rule out, is in the way.
// PRINTS: 1
func.func private @endless() {
  func.call @endless() : () -> ()
  return
}
func.func private @unused(%f: () -> ()) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %huge = arith.constant 1000000000000 : i64
  scf.for %i = %c0 to %huge step %c1 : i64 {
    func.call_indirect %f() : () -> ()
  }
  return
}
func.func private @guarded(%really: i1) {
  %c0 = arith.constant 0 : i64
  %c1 = arith.constant 1 : i64
  %huge = arith.constant 1000000000000 : i64
  scf.if %really {
    func.call @endless() : () -> ()
    scf.for %i = %c0 to %huge step %c1 : i64 {
      demo.print %i
    }
  }
  demo.print %c1
  return
}
func.func @kernel() {
  %false = arith.constant false
  func.call @guarded(%false) : (i1) -> ()
  return
}
