func.func private @double(%x: i64) -> i64 {
  %sum = arith.addi %x, %x : i64
  return %sum : i64
}

func.func private @clamp(%x: i64, %limit: i64) -> i64 {
  %over = arith.cmpi sgt, %x, %limit : i64
  cf.cond_br %over, ^cap, ^keep
^cap:
  return %limit : i64
^keep:
  return %x : i64
}

func.func @kernel(%from: index, %to: index, %step: index, %start: i64, %limit: i64) -> i64 {
  %last = scf.for %i = %from to %to step %step iter_args(%x = %start) -> i64 {
    %twice = func.call @double(%x) : (i64) -> i64
    %next = func.call @clamp(%twice, %limit) : (i64, i64) -> i64
    scf.yield %next : i64
  }
  return %last : i64
}
