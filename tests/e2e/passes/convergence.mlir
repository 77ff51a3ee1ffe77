// A shuffle is neither hoisted nor sunk, and holds back the op around it.
// RUN: --loop-invariant-code-motion --control-flow-sink
// THEN: up %arg0
// THEN: scf.for
// THEN: xor %arg0
// THEN: scf.if
// THEN: down %arg0
// THEN: scf.if
// THEN: call @use
func.func private @use(i32, i32, i32)
func.func @f(%x: i32, %c: i1, %n: index) {
  %up, %0 = gpu.shuffle up %x, %x, %x : i32
  scf.for %i = %n to %n step %n {
    %xor, %1 = gpu.shuffle xor %x, %x, %x : i32
    %inner = scf.if %c -> i32 {
      %down, %2 = gpu.shuffle down %x, %x, %x : i32
      scf.yield %down : i32
    } else {
      scf.yield %x : i32
    }
    scf.if %c {
      func.call @use(%up, %xor, %inner) : (i32, i32, i32) -> ()
    }
  }
  return
}
// -----
// Shuffles merge within a block only, and blocks that hold one do not merge.
// RUN: --cse --canonicalize=region-simplify=aggressive
// COUNT 4: gpu.shuffle
func.func @f(%x: i32, %c: i1) -> (i32, i32) {
  %a, %0 = gpu.shuffle xor %x, %x, %x : i32
  %b, %1 = gpu.shuffle xor %x, %x, %x : i32
  %r = scf.if %c -> i32 {
    %d, %2 = gpu.shuffle xor %x, %x, %x : i32
    scf.yield %d : i32
  } else {
    scf.yield %b : i32
  }
  %s = arith.addi %a, %r : i32
  cf.cond_br %c, ^left, ^right
^left:
  %e, %3 = gpu.shuffle xor %x, %x, %x : i32
  return %s, %e : i32, i32
^right:
  %f, %4 = gpu.shuffle xor %x, %x, %x : i32
  return %s, %f : i32, i32
}
// -----
// No remainder loop for a barrier behind unmarked calls, a marked call or an indirect one.
// RUN: --unroll=factor=2
// THEN: @exact
// THEN: step 2
// COUNT 3: call @outer
// COUNT 1: call @plain() {convergent}
// COUNT 1: call_indirect
// COUNT 3: call @plain() :
func.func private @plain()
func.func private @inner() {
  gpu.barrier
  return
}
func.func private @outer() {
  call @inner() : () -> ()
  return
}
func.func @ragged(%n: index, %f: () -> ()) {
  affine.for %i = 0 to 5 {
    func.call @outer() : () -> ()
  }
  affine.for %i = 0 to %n {
    func.call @plain() {convergent} : () -> ()
  }
  affine.for %i = 0 to %n {
    func.call_indirect %f() : () -> ()
  }
  affine.for %i = 0 to %n {
    func.call @plain() : () -> ()
  }
  return
}
func.func @exact() {
  affine.for %i = 0 to 6 {
    func.call @outer() : () -> ()
  }
  return
}
// -----
// Whole unrolling, inlining and outlining stay legal, and the new functions are marked.
// RUN: --inline --unroll --outline
// THEN: func.func private @f_outlined() attributes {convergent}
// THEN: func.func private @f_outlined_2(%arg0: i1) attributes {convergent}
// THEN: func.func private @g_outlined(%arg0: i32) -> i32 {
// COUNT 2: gpu.barrier
// COUNT 3: convergent
func.func private @sync() {
  gpu.barrier {outline}
  return
}
func.func @f(%c: i1) {
  scf.if %c {
    affine.for %i = 0 to 2 {
      func.call @sync() : () -> ()
      func.call @other() : () -> ()
    }
  } {outline}
  return
}
func.func private @other()
func.func @g(%x: i32) -> i32 {
  %y = arith.muli %x, %x {outline} : i32
  return %y : i32
}
// -----
// The mark spreads through cycles, and leaves what reaches nothing.
// RUN: --infer-convergence --allow-unregistered-dialect
// THEN: @declared() attributes {convergent}
// THEN: @even() attributes {convergent}
// THEN: @odd() attributes {convergent}
// THEN: @indirect(%arg0: () -> ()) attributes {convergent}
// THEN: @unknown() attributes {convergent}
// THEN: @marked_call() attributes {convergent}
// THEN: @needless() {
// THEN: @known_target() {
func.func private @declared() attributes {convergent}
func.func private @plain()
func.func @even() {
  call @odd() : () -> ()
  return
}
func.func @odd() {
  call @even() : () -> ()
  call @declared() : () -> ()
  return
}
func.func @indirect(%f: () -> ()) {
  call_indirect %f() : () -> ()
  return
}
func.func @unknown() {
  "my.op"() : () -> ()
  return
}
func.func @marked_call() {
  call @plain() {convergent} : () -> ()
  return
}
func.func @needless() attributes {convergent} {
  call @needless() : () -> ()
  call @plain() : () -> ()
  return
}
func.func @known_target() {
  %f = constant @needless : () -> ()
  call_indirect %f() : () -> ()
  return
}
