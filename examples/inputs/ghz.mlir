// quantum-opt --bind=n=3 --flatten ghz.mlir

func.func private @entangle(%qubits: !quantum.list<!quantum.qubit>, %i: index) {
  %c1 = arith.constant 1 : index
  %before = arith.subi %i, %c1 : index
  %control = quantum.get %qubits[%before] : !quantum.list<!quantum.qubit>
  %target = quantum.get %qubits[%i] : !quantum.list<!quantum.qubit>
  quantum.cx %control, %target
  return
}

func.func private @read(%qubit: !quantum.qubit) -> i1 {
  %outcome = quantum.measure %qubit
  return %outcome : i1
}

func.func @ghz(%n: index {launch.name = "n", launch.range = 1000000, launch.role = "extent"})
    -> !quantum.list<i1> {
  %c1 = arith.constant 1 : index
  %qubits = quantum.register %n
  %first = quantum.qubit 0
  quantum.h %first
  scf.for %i = %c1 to %n step %c1 {
    quantum.invoke @entangle(%qubits, %i) : (!quantum.list<!quantum.qubit>, index) -> ()
  }
  %read = func.constant @read : (!quantum.qubit) -> i1
  %outcomes = quantum.map %read over %qubits : (!quantum.qubit) -> i1
  return %outcomes : !quantum.list<i1>
}
