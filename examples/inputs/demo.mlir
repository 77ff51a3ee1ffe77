func.func private @double(%x: i64) -> i64 {
  %sum = arith.addi %x, %x : i64
  return %sum : i64
}

func.func private @clamp(%x: i64) -> i64 {
  %limit = arith.constant 100 : i64
  %over = arith.cmpi sgt, %x, %limit : i64
  cf.cond_br %over, ^cap, ^keep
^cap:
  return %limit : i64
^keep:
  return %x : i64
}

func.func @kernel(%n: index, %x: i64) {
  demo.repeat %n {
    %doubled = func.call @double(%x) : (i64) -> i64
    %clamped = func.call @clamp(%doubled) : (i64) -> i64
    demo.print %clamped
  }
  return
}
