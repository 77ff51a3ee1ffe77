// PRINTS: 2 12 6 20 2 6 12 20 1 2 3 4
toy.func private @square(%a: tensor<*xf64>) -> tensor<*xf64> {
  %0 = toy.mul %a, %a : tensor<*xf64>
  toy.return %0 : tensor<*xf64>
}
toy.func private @flip(%a: tensor<*xf64>) -> tensor<*xf64> {
  %0 = toy.transpose(%a : tensor<*xf64>) to tensor<*xf64>
  toy.return %0 : tensor<*xf64>
}
toy.func private @show(%a: tensor<*xf64>) {
  toy.print %a : tensor<*xf64>
  toy.return
}
toy.func private @both(%a: tensor<*xf64>) -> tensor<*xf64> {
  %0 = toy.generic_call @square(%a) : (tensor<*xf64>) -> tensor<*xf64>
  %1 = toy.add %0, %a : tensor<*xf64>
  %2 = toy.generic_call @flip(%1) : (tensor<*xf64>) -> tensor<*xf64>
  toy.generic_call @show(%2) : (tensor<*xf64>) -> ()
  toy.return %2 : tensor<*xf64>
}
toy.func @main() {
  %0 = toy.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf64>
  %1 = toy.generic_call @both(%0) : (tensor<2x2xf64>) -> tensor<*xf64>
  %2 = toy.generic_call @flip(%1) : (tensor<*xf64>) -> tensor<*xf64>
  toy.print %2 : tensor<*xf64>
  %3 = toy.transpose(%0 : tensor<2x2xf64>) to tensor<*xf64>
  %4 = toy.generic_call @flip(%3) : (tensor<*xf64>) -> tensor<2x2xf64>
  toy.generic_call @show(%4) : (tensor<2x2xf64>) -> ()
  toy.return
}
