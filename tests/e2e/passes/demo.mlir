// RUN: --canonicalize
// THEN: %0 = demo.number 5
// THEN: %1 = demo.magnitude %arg0
// THEN: %2 = demo.add %1, %0
// COUNT 0: demo.negate
// COUNT 1: demo.magnitude
// COUNT 0: demo.times
// COUNT 1: demo.print
func.func @f(%x: i64) {
  %two = demo.number 2
  %three = demo.number 3
  %five = demo.add %two, %three
  %minus = demo.negate %x
  %plus = demo.negate %minus
  %once = demo.magnitude %plus
  %twice = demo.magnitude %once
  %sum = demo.add %five, %twice
  demo.times 1 {
    demo.print %sum
  }
  demo.times 0 {
    demo.print %x
  }
  return
}
// -----
// RUN: --cse --loop-invariant-code-motion --control-flow-sink
// THEN: demo.add
// THEN: demo.total
// THEN: demo.times
// THEN: demo.total
// THEN: demo.when
// THEN: demo.negate
// COUNT 1: demo.add
// COUNT 2: demo.total
func.func @f(%x: i64, %y: i64) {
  %sum = demo.add %x, %y
  %before = demo.total %x
  %minus = demo.negate %x
  demo.times 4 {
    %again = demo.add %y, %x
    %inside = demo.total %x
    demo.print %again
    demo.print %inside
  }
  demo.when %sum {
    demo.print %minus
    demo.print %before
  }
  return
}
// -----
// RUN: --loop-invariant-code-motion --unroll
// COUNT 1: demo.negate
// COUNT 3: demo.print
// COUNT 0: demo.times
func.func @f(%x: i64) {
  demo.times 3 {
    %minus = demo.negate %x
    demo.print %minus
  }
  return
}
// -----
// RUN: --unroll=factor=3
// THEN: demo.times 3 {
// THEN: demo.times 2 {
// THEN: demo.times 11 {
// COUNT 5: demo.print
func.func @f(%x: i64) {
  demo.times 11 {
    demo.print %x
  }
  demo.times 11 {
    %all = demo.total %x
    demo.print %all
  }
  return
}
// -----
// RUN: --outline --infer-convergence --symbol-dce
// THEN: @f_outlined(%arg0: i64) -> i64 attributes {convergent}
// THEN: @f(%arg0: i64) -> i64 attributes {convergent}
// COUNT 0: @unused
func.func private @unused()
func.func @f(%x: i64) -> i64 {
  %all = demo.total %x {outline}
  return %all : i64
}
