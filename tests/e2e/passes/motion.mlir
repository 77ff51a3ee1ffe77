// Each op leaves as many loops as it can. One that reads, allocates or may trap stays.
// RUN: --loop-invariant-code-motion
// THEN: arith.muli
// THEN: scf.for
// THEN: arith.addi
// THEN: scf.if
// THEN: scf.for
// THEN: arith.divsi
// THEN: memref.alloca
// THEN: memref.load
func.func private @use(index, index, index, memref<index>)
func.func @f(%n: index, %c: i1, %m: memref<index>) {
  scf.for %i = %n to %n step %n {
    scf.for %j = %n to %n step %n {
      %quotient = arith.divsi %n, %n : index
      %outer = arith.muli %n, %n : index
      %cell = memref.alloca() : memref<index>
      %middle = arith.addi %outer, %i : index
      %read = memref.load %m[] : memref<index>
      %chosen = scf.if %c -> index {
        scf.yield %middle : index
      } else {
        scf.yield %n : index
      }
      func.call @use(%quotient, %chosen, %read, %cell) : (index, index, index, memref<index>) -> ()
    }
  }
  return
}
// -----
// A chain sinks to the innermost region with all its users, but not into a loop.
// RUN: --control-flow-sink
// THEN: arith.xori
// THEN: memref.load
// THEN: scf.if
// THEN: arith.subi
// THEN: scf.if
// THEN: arith.muli
// THEN: arith.addi
// THEN: else
// THEN: arith.ori
// THEN: scf.for
func.func private @use(index, index)
func.func @f(%n: index, %c: i1, %m: memref<index>) {
  %both = arith.xori %n, %n : index
  %first = arith.muli %n, %n : index
  %second = arith.addi %first, %n : index
  %looped = arith.ori %n, %n : index
  %outer = arith.subi %n, %n : index
  %read = memref.load %m[] : memref<index>
  scf.if %c {
    scf.if %c {
      func.call @use(%second, %outer) : (index, index) -> ()
    }
    func.call @use(%both, %outer) : (index, index) -> ()
  } else {
    scf.for %i = %both to %n step %n {
      scf.if %c {
        func.call @use(%looped, %read) : (index, index) -> ()
      }
    }
  }
  return
}
// -----
// This cast is an affine symbol only at the top of the function.
// RUN: --control-flow-sink
// THEN: arith.index_cast
// THEN: scf.if
func.func private @g()
func.func @f(%x: i32, %c: i1) {
  %n = arith.index_cast %x : i32 to index
  scf.if %c {
    %m = arith.addi %n, %n : index
    affine.for %i = 0 to %m {
      func.call @g() : () -> ()
    }
  }
  return
}
