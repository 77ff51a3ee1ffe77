toy.func private @square_transposed(%a: tensor<*xf64>) -> tensor<*xf64> {
  %t = toy.transpose(%a : tensor<*xf64>) to tensor<*xf64>
  %p = toy.mul %t, %t : tensor<*xf64>
  toy.return %p : tensor<*xf64>
}
toy.func @main() {
  %row = toy.constant dense<[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]> : tensor<6xf64>
  %a = toy.reshape(%row : tensor<6xf64>) to tensor<2x3xf64>
  %b = toy.generic_call @square_transposed(%a) : (tensor<2x3xf64>) -> tensor<*xf64>
  toy.print %b : tensor<*xf64>
  toy.return
}
