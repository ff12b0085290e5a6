// RUN: %expect-errors %s

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{'input' must be}}
  %0 = bufferization.clone %t : tensor<4xf32> to tensor<4xf32>
  return
}

// -----

func.func @f(%c: i1, %m: memref<4xf32>) {
  // expected-error @+1 {{has 2 values in 'conditions', but 1 in 'memrefs'}}
  bufferization.dealloc (%m : memref<4xf32>) if (%c, %c)
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{has 0 values in 'updatedConditions'}}
  "bufferization.dealloc"(%m) <{operandSegmentSizes = array<i32: 0, 0, 1>}> : (memref<4xf32>) -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs compatible shapes}}
  %0 = bufferization.to_tensor %m : memref<4xf32> to tensor<5xf32>
  return
}

// -----

func.func @f(%bytes: memref<8xi8>, %t: tensor<4xf32>) {
  // expected-error @+1 {{needs one element type}}
  bufferization.materialize_in_destination %t in writable %bytes : (tensor<4xf32>, memref<8xi8>) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 1 dynamic sizes}}
  %0 = bufferization.alloc_tensor() : tensor<?xf32>
  return
}

// -----

func.func @f(%i: index, %t: tensor<4xf32>) {
  // expected-error @+1 {{needs 0 dynamic sizes}}
  %0 = bufferization.alloc_tensor(%i) copy(%t) : tensor<4xf32>
  return
}
