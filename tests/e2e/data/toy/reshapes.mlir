// PRINTS: 5.5 5.5 5.5 5.5 5.5 1 4 2 5 3 6 1 5 4 3 2 6 11 11
toy.func @main() {
  %scalar = toy.constant dense<5.5> : tensor<f64>
  toy.print %scalar : tensor<f64>
  %splat = toy.reshape(%scalar : tensor<f64>) to tensor<2x2xf64>
  toy.print %splat : tensor<2x2xf64>
  %a = toy.constant dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]> : tensor<2x3xf64>
  %t = toy.transpose(%a : tensor<2x3xf64>) to tensor<*xf64>
  %row = toy.reshape(%t : tensor<*xf64>) to tensor<6xf64>
  toy.print %row : tensor<6xf64>
  %cube = toy.reshape(%row : tensor<6xf64>) to tensor<2x1x3xf64>
  %turned = toy.transpose(%cube : tensor<2x1x3xf64>) to tensor<*xf64>
  toy.print %turned : tensor<*xf64>
  %sum = toy.add %scalar, %scalar : (tensor<f64>, tensor<f64>) -> tensor<*xf64>
  %pair = toy.reshape(%sum : tensor<*xf64>) to tensor<2xf64>
  toy.print %pair : tensor<2xf64>
  toy.return
}
