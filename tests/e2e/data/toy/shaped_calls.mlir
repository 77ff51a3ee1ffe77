// PRINTS: 2 4 2 4
toy.func private @same(%a: tensor<2xf64>) -> tensor<2xf64> {
  toy.return %a : tensor<2xf64>
}
toy.func @twice(%a: tensor<2xf64>) -> tensor<2xf64> {
  %0 = toy.add %a, %a : tensor<2xf64>
  toy.return %0 : tensor<2xf64>
}
toy.func @main() {
  %0 = toy.constant dense<[1.0, 2.0]> : tensor<2xf64>
  %1 = toy.generic_call @twice(%0) : (tensor<2xf64>) -> tensor<2xf64>
  %2 = toy.generic_call @same(%1) : (tensor<2xf64>) -> tensor<2xf64>
  toy.print %1 : tensor<2xf64>
  toy.print %2 : tensor<2xf64>
  toy.return
}
