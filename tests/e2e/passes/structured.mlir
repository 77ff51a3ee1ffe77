// Conditions, switches and loops that are decided leave only what runs.
// RUN: --canonicalize
// THEN: %0 = arith.addi %arg0, %c3
// THEN: return %0
// COUNT 0: scf.
func.func @f(%x: index) -> index {
  %false = arith.constant false
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %a = scf.if %false -> index {
    scf.yield %c3 : index
  } else {
    scf.yield %x : index
  }
  %b = scf.index_switch %c4 -> index
  case 3 {
    scf.yield %c3 : index
  }
  case 4 {
    scf.yield %a : index
  }
  default {
    scf.yield %c4 : index
  }
  %never = scf.for %i = %c4 to %c3 step %c3 iter_args(%s = %b) -> index {
    scf.yield %i : index
  }
  %once = scf.for %i = %c3 to %c4 step %c4 iter_args(%s = %never) -> index {
    %t = arith.addi %s, %i : index
    scf.yield %t : index
  }
  %w = scf.while (%s = %once) : (index) -> index {
    scf.condition(%false) %s : index
  } do {
  ^bb0(%s: index):
    scf.yield %c3 : index
  }
  %p = scf.parallel (%i) = (%x) to (%x) step (%c3) init (%w) -> index {
    scf.reduce(%i : index) {
    ^bb0(%l: index, %r: index):
      scf.reduce.return %r : index
    }
  }
  %e = scf.execute_region -> index {
    scf.yield %p : index
  }
  return %e : index
}
// -----
// Bounds are compared as the loop compares them: unsigned, 200 is above 1.
// RUN: --canonicalize
// COUNT 1: scf.for
// THEN: scf.for unsigned
func.func private @use(i8)
func.func @f() {
  %one = arith.constant 1 : i8
  %big = arith.constant 200 : i8
  scf.for %i = %one to %big step %one : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  scf.for unsigned %i = %one to %big step %one : i8 {
    func.call @use(%i) : (i8) -> ()
  }
  return
}
// -----
// Carried values that never change or are never read are dropped.
// RUN: --canonicalize
// THEN: iter_args(%arg3 = %arg1) -> (i32)
// THEN: return %arg1, %0
func.func @f(%n: index, %x: i32) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:3 = scf.for %i = %c0 to %n step %c1 iter_args(%same = %x, %unread = %x, %sum = %x) -> (i32, i32, i32) {
    %t = arith.addi %sum, %same : i32
    scf.yield %same, %t, %t : i32, i32, i32
  }
  return %r#0, %r#2 : i32, i32
}
// -----
// Outer values are selected, unused results and empty arms go, and an arm knows its condition.
// RUN: --canonicalize
// THEN: %0 = arith.select %arg0, %arg1, %arg2
// THEN: scf.if %arg0 {
// THEN: call @use(%true)
// THEN: return %0, %arg1
// COUNT 0: else
func.func private @use(i1) -> i32
func.func @f(%c: i1, %a: i32, %b: i32) -> (i32, i32) {
  %r:3 = scf.if %c -> (i32, i32, i32) {
    %u = func.call @use(%c) : (i1) -> i32
    scf.yield %a, %a, %u : i32, i32, i32
  } else {
    scf.yield %b, %a, %b : i32, i32, i32
  }
  return %r#0, %r#1 : i32, i32
}
// -----
// Several blocks join a function, but not a loop body. `no_inline` keeps the op.
// RUN: --canonicalize
// THEN: cf.cond_br
// THEN: scf.for
// THEN: scf.execute_region
// THEN: scf.execute_region no_inline
// COUNT 2: scf.execute_region
func.func private @g()
func.func @f(%c: i1, %n: index) {
  scf.execute_region {
    cf.cond_br %c, ^a, ^b
  ^a:
    func.call @g() : () -> ()
    scf.yield
  ^b:
    scf.yield
  }
  %one = arith.constant 1 : index
  scf.for %i = %one to %n step %one {
    scf.execute_region {
      cf.cond_br %c, ^a, ^b
    ^a:
      func.call @g() : () -> ()
      scf.yield
    ^b:
      scf.yield
    }
  }
  scf.execute_region no_inline {
    func.call @g() : () -> ()
    scf.yield
  }
  return
}
// -----
// The loop's result is an affine symbol, and the count that it yields is not.
// RUN: --canonicalize --unroll
// COUNT 1: scf.for
func.func private @g()
func.func @f(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  affine.for %i = 0 to %n {
    %bound = scf.for %j = %c0 to %c1 step %c1 iter_args(%s = %n) -> index {
      scf.yield %i : index
    }
    affine.for %k = 0 to %bound {
      func.call @g() : () -> ()
    }
  }
  return
}
// -----
// A grid of one point is its body, and one use of each reduction.
// RUN: --canonicalize
// THEN: %0 = arith.subi %arg0, %c3
// THEN: return %0
// COUNT 0: scf.
func.func @f(%x: index) -> index {
  %c3 = arith.constant 3 : index
  %c5 = arith.constant 5 : index
  %r = scf.parallel (%i, %j) = (%c3, %c3) to (%c5, %c5) step (%c3, %c5) init (%x) -> index {
    scf.reduce(%j : index) {
    ^bb0(%l: index, %r: index):
      %d = arith.subi %l, %r : index
      scf.reduce.return %d : index
    }
  }
  return %r : index
}
