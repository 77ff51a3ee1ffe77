// quantum-opt --bind=n=4 --flatten qft.mlir
// With n=1414 it has just over a million gates.

// The bounds of this loop are known only once the loop around its call is unrolled.
func.func private @rotate(%i: index, %n: index) {
  %c1 = arith.constant 1 : index
  %target = quantum.at %i
  quantum.h %target
  %next = arith.addi %i, %c1 : index
  scf.for %j = %next to %n step %c1 {
    %control = quantum.at %j
    %distance = arith.subi %j, %i : index
    quantum.cphase %control, %target, %distance
  }
  return
}

// Swaps from both ends until they meet.
func.func private @reverse(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %last = arith.subi %n, %c1 : index
  cf.br ^test(%c0, %last : index, index)
^test(%low: index, %high: index):
  %apart = arith.cmpi slt, %low, %high : index
  cf.cond_br %apart, ^swap, ^done
^swap:
  %a = quantum.at %low
  %b = quantum.at %high
  quantum.swap %a, %b
  %up = arith.addi %low, %c1 : index
  %down = arith.subi %high, %c1 : index
  cf.br ^test(%up, %down : index, index)
^done:
  return
}

func.func @qft(%n: index {launch.name = "n", launch.range = 1000000, launch.role = "extent"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %i = %c0 to %n step %c1 {
    quantum.invoke @rotate(%i, %n) : (index, index) -> ()
  }
  quantum.invoke @reverse(%n) : (index) -> ()
  return
}
