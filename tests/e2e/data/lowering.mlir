// Every op that the two lowerings handle and that can run. @main prints what they compute.
func.func private @printI64(i64)
func.func private @printF64(f64)
func.func private @printNewline()

func.func @show(%i: index) {
  %n = arith.index_cast %i : index to i64
  call @printI64(%n) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}

func.func @show_float(%x: f64) {
  call @printF64(%x) : (f64) -> ()
  call @printNewline() : () -> ()
  return
}

func.func @maps(%a: index, %b: index) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 floordiv s0 * 100 + d0 ceildiv 3 * 10 - d0 mod s0)>(%a)[%b]
  %1 = affine.min affine_map<(d0)[s0] -> (d0, s0 - 5, 2)>(%a)[%b]
  %2 = affine.max affine_map<(d0)[s0] -> (d0, -s0)>(%a)[%b]
  %3:3 = affine.delinearize_index %a into (%b, 2) : index, index, index
  %4:2 = affine.delinearize_index %a into (%a, %b) : index, index
  %5 = affine.linearize_index [%3#2, %3#1, %3#0] by (%a, 7, %b) : index
  %6 = affine.linearize_index [%4#1, %4#0] by (5) : index
  %7 = affine.if affine_set<(d0)[s0] : (d0 + s0 >= 0, d0 mod 2 == 0)>(%a)[%b] -> index {
    affine.yield %0 : index
  } else {
    affine.yield %1 : index
  }
  call @show(%0) : (index) -> ()
  call @show(%2) : (index) -> ()
  call @show(%5) : (index) -> ()
  call @show(%6) : (index) -> ()
  call @show(%7) : (index) -> ()
  return
}

func.func @affine_loops(%n: index) {
  %m = memref.alloca() : memref<8x8xf64>
  affine.parallel (%i, %j) = (0, 0) to (8, 8) {
    %k = affine.apply affine_map<(d0, d1) -> (d0 * 3 - d1 * 2 + 1)>(%i, %j)
    %w = arith.index_cast %k : index to i64
    %x = arith.sitofp %w : i64 to f64
    affine.store %x, %m[%i, 7 - %j] : memref<8x8xf64>
  }
  %r:8 = affine.parallel (%i, %j) = (max(1, symbol(%n) - 4), 0) to (8, min(symbol(%n), 5)) step (3, 2)
      reduce ("addf", "mulf", "maximumf", "minimumf", "addi", "muli", "andi", "ori")
      -> (f64, f64, f64, f64, i64, i64, i64, i64) {
    %x = affine.load %m[%i, %j] : memref<8x8xf64>
    %y = arith.fptosi %x : f64 to i64
    affine.yield %x, %x, %x, %x, %y, %y, %y, %y : f64, f64, f64, f64, i64, i64, i64, i64
  }
  call @show_float(%r#0) : (f64) -> ()
  call @show_float(%r#1) : (f64) -> ()
  call @show_float(%r#2) : (f64) -> ()
  call @show_float(%r#3) : (f64) -> ()
  call @printI64(%r#4) : (i64) -> ()
  call @printI64(%r#5) : (i64) -> ()
  call @printI64(%r#6) : (i64) -> ()
  call @printI64(%r#7) : (i64) -> ()
  call @printNewline() : () -> ()
  %sum = affine.for %i = max affine_map<()[s0] -> (0, s0 - 5)>()[%n] to min affine_map<()[s0] -> (8, s0 + 1)>()[%n]
      step 2 iter_args(%s = %r#0) -> f64 {
    affine.prefetch %m[%i, 0], read, locality<3>, data : memref<8x8xf64>
    affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%i) {
      func.call @show(%i) : (index) -> ()
    }
    %x = affine.load %m[%i, %i floordiv 2] : memref<8x8xf64>
    %t = arith.subf %x, %s : f64
    affine.yield %t : f64
  }
  call @show_float(%sum) : (f64) -> ()
  return
}

func.func @structured(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  scf.forall (%i, %j) = (1, %c1) to (%n, 4) step (%c3, 2) {
    %k = arith.muli %i, %j : index
    func.call @show(%k) : (index) -> ()
  }
  %p:2 = scf.parallel (%i, %j) = (%c0, %c1) to (%n, %c3) step (%c3, %c1) init (%c1, %n) -> (index, index) {
    scf.reduce(%i, %j : index, index) {
    ^bb0(%l: index, %r: index):
      %less = arith.cmpi slt, %l, %r : index
      %s = scf.if %less -> index {
        scf.yield %r : index
      } else {
        %t = arith.addi %l, %c1 : index
        scf.yield %t : index
      }
      scf.reduce.return %s : index
    }, {
    ^bb0(%l: index, %r: index):
      scf.reduce.return %l : index
    }
  }
  call @show(%p#0) : (index) -> ()
  call @show(%p#1) : (index) -> ()
  %w:2 = scf.while (%a = %c1) : (index) -> (index, index) {
    %more = arith.cmpi slt, %a, %n : index
    %b = scf.index_switch %a -> index
    case 1 { scf.yield %c3 : index }
    case 4 { scf.yield %c1 : index }
    default { scf.yield %a : index }
    scf.condition(%more) %b, %a : index, index
  } do {
  ^bb0(%b: index, %a: index):
    %next = scf.execute_region -> index {
      %same = arith.cmpi eq, %a, %b : index
      cf.cond_br %same, ^same, ^other
    ^same:
      %more = arith.addi %a, %c1 : index
      scf.yield %more : index
    ^other:
      %s:2 = scf.for %i = %c0 to %b step %c1 iter_args(%x = %a, %y = %a) -> (index, index) {
        %z = arith.addi %y, %c1 : index
        scf.yield %y, %z : index, index
      }
      scf.yield %s#1 : index
    }
    func.call @show(%next) : (index) -> ()
    scf.yield %next : index
  }
  call @show(%w#0) : (index) -> ()
  %low = arith.constant 100 : i8
  %high = arith.constant 200 : i8
  %by = arith.constant 50 : i8
  scf.for unsigned %i = %low to %high step %by : i8 {
    %k = arith.index_castui %i : i8 to index
    func.call @show(%k) : (index) -> ()
  }
  return
}

func.func @main() {
  affine.for %a = -9 to 10 {
    affine.for %b = 1 to 5 {
      func.call @maps(%a, %b) : (index, index) -> ()
    }
  }
  affine.for %n = 0 to 9 {
    func.call @affine_loops(%n) : (index) -> ()
    func.call @structured(%n) : (index) -> ()
  }
  return
}
