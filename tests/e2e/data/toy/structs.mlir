// PRINTS: 4 8
!inner = !toy.struct<tensor<*xf64>>
!outer = !toy.struct<!inner, tensor<*xf64>>
toy.func private @first(%s: !outer) -> !inner {
  %0 = toy.struct_access %s[0] : !outer -> !inner
  toy.return %0 : !inner
}
toy.func @main() {
  %0 = toy.struct_constant [[dense<4.0> : tensor<2xf64>], dense<[1.0, 2.0]> : tensor<2xf64>] : !outer
  %1 = toy.generic_call @first(%0) : (!outer) -> !inner
  %2 = toy.struct_access %1[0] : !inner -> tensor<*xf64>
  %3 = toy.struct_access %0[1] : !outer -> tensor<*xf64>
  %4 = toy.mul %2, %3 : tensor<*xf64>
  toy.print %4 : tensor<*xf64>
  toy.return
}
