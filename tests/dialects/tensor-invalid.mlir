// RUN: %expect-errors %s

func.func @f(%i: index) {
  // expected-error @+1 {{has 0 dynamic sizes}}
  %0 = tensor.empty(%i) : tensor<4xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{do not fill}}
  %0 = tensor.from_elements %x : tensor<2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{to its region, which takes 0}}
  %0 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<2xf32>
  return
}

// -----

func.func @f(%n: i32) {
  %0 = tensor.generate {
    // expected-error @+1 {{but its parent needs}}
    tensor.yield %n : i32
  } : tensor<f32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{joins along a dimension}}
  %0 = tensor.concat dim(1) %t : (tensor<4xf32>) -> tensor<4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %u: tensor<f32>) {
  // expected-error @+1 {{cannot make}}
  %0 = tensor.concat dim(0) %t, %u : (tensor<4xf32>, tensor<f32>) -> tensor<5xf32>
  return
}

// -----

func.func @f(%i: index, %grid: tensor<4x4xf32>) {
  // expected-error @+1 {{has rank 2}}
  %0 = tensor.extract %grid[%i] : tensor<4x4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>, %grid: tensor<4x4xf32>) {
  // expected-error @+1 {{has sizes that do not fit}}
  %0 = tensor.insert_slice %t into %grid[0, 0] [2, 2] [1, 1] : tensor<4xf32> into tensor<4x4xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{needs compatible shapes}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{to be as wide as}}
  %0 = tensor.bitcast %t : tensor<4xf32> to tensor<4xi8>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{has rank 2}}
  %0 = tensor.expand_shape %t [[0, 1]] output_shape [4] : tensor<4xf32> into tensor<2x2xf32>
  return
}
