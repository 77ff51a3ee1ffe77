// implir-opt --bind=layers=1000 --flatten million-gates.mlir
// Layers of a thousand gates, in the bundled dialects alone: a gate is a write to a control port.

func.func private @gate(%port: memref<1000x1000xf64>, %control: index, %target: index, %angle: f64) {
  memref.store %angle, %port[%control, %target] : memref<1000x1000xf64>
  return
}

func.func private @layer(%port: memref<1000x1000xf64>, %shift: index, %angle: f64) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %width = arith.constant 1000 : index
  scf.for %control = %c0 to %width step %c1 {
    %sum = arith.addi %control, %shift : index
    %target = arith.remui %sum, %width : index
    func.call @gate(%port, %control, %target, %angle) : (memref<1000x1000xf64>, index, index, f64) -> ()
  }
  return
}

func.func @kernel(%port: memref<1000x1000xf64>, %angle: f64,
                  %layers: index {launch.name = "layers", launch.range = 1000000, launch.role = "extent"}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %shift = %c0 to %layers step %c1 {
    func.call @layer(%port, %shift, %angle) : (memref<1000x1000xf64>, index, f64) -> ()
  }
  return
}
