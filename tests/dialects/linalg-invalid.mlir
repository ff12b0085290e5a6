// RUN: %expect-errors %s

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{has 1 operands, but 2 indexing maps}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{has 2 loops, but indexing map 0 has 1}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel", "parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{not "sideways"}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["sideways"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{has rank 1 in operand 0, but 2 results}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i, i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{its body takes 2 arguments}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{needs 'f32' as its body's argument 0}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: i32):
    linalg.yield %x : i32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    // expected-error @+1 {{yields 0 values for 1 outputs}}
    linalg.yield
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>, %n: i32) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    // expected-error @+1 {{yields 'i32' for an output of 'f32'}}
    linalg.yield %n : i32
  }
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : memref<4xf32>) {
  ^bb0(%x: f32):
    // expected-error @+1 {{has no loop 1}}
    %i = linalg.index 1 : index
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f(%a: tensor<4xf32>) {
  // expected-error @+1 {{has 1 tensors as outputs, but 0 results}}
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      outs(%a : tensor<4xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{directly inside a structured op}}
  %i = linalg.index 0 : index
  return
}

// -----

func.func @f(%b: memref<4x8xf32>) {
  // expected-error @+1 {{needs size 8 in dimension 0 of operand 1}}
  linalg.matmul ins(%b, %b : memref<4x8xf32>, memref<4x8xf32>) outs(%b : memref<4x8xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{needs rank 2 in operand 0}}
  linalg.matvec ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{too few inputs}}
  linalg.add ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{expects 1 inputs and one output}}
  linalg.exp ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%a: memref<4xi32>) {
  // expected-error @+1 {{not defined for these element types}}
  linalg.exp ins(%a : memref<4xi32>) outs(%a : memref<4xi32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{its kind takes another number of inputs}}
  linalg.elementwise kind=#linalg.elementwise_kind<add> ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%b: memref<4x8xf32>) {
  // expected-error @+1 {{does not permute}}
  linalg.transpose ins(%b : memref<4x8xf32>) outs(%b : memref<4x8xf32>) permutation = [1, 0]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4x8xf32>) {
  // expected-error @+1 {{has 2 in 'dimensions', but the rank is 2}}
  linalg.broadcast ins(%a : memref<4xf32>) outs(%b : memref<4x8xf32>) dimensions = [2]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4x8xf32>) {
  // expected-error @+1 {{is not the shape of}}
  linalg.reduce { arith.addf } ins(%b : memref<4x8xf32>) outs(%a : memref<4xf32>) dimensions = [0]
  return
}

// -----

func.func @f(%a: memref<4xf32>, %b: memref<4x8xf32>) {
  // expected-error @+1 {{needs one shape throughout}}
  linalg.map { math.exp } ins(%b : memref<4x8xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{needs rank 2 in 'dest'}}
  %0 = linalg.pack %t inner_dims_pos = [0] inner_tiles = [2] into %t : tensor<4xf32> -> tensor<4xf32>
  return
}

// -----

func.func @f(%a: memref<?x?x?xf32>, %k: memref<?xf32>) {
  // expected-error @+1 {{not defined for these element types}}
  linalg.pooling_nwc_max_unsigned ins(%a, %k : memref<?x?x?xf32>, memref<?xf32>)
    outs(%a : memref<?x?x?xf32>)
  return
}

// -----

func.func @f(%a: memref<4xf32>) {
  // expected-error @+1 {{the dialect 'math' has no op 'math.expo'}}
  linalg.map { math.expo } ins(%a : memref<4xf32>) outs(%a : memref<4xf32>)
  return
}
