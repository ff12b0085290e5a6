// RUN: %roundtrip %s

func.func @new(%x: f32, %n: index, %t: tensor<4xf32>) {
  %0 = tensor.empty(%n) : tensor<?x2xf32>
  %1 = tensor.splat %x : tensor<4xf32>
  %2 = tensor.splat %x[%n] : tensor<?xf32>
  %3 = tensor.from_elements %x, %x : tensor<1x2xf32>
  %4 = tensor.from_elements : tensor<0xf32>
  %5 = tensor.generate %n {
  ^bb0(%i: index, %j: index):
    tensor.yield %i : index
  } {tag} : tensor<?x2xindex>
  %6 = tensor.generate {
    tensor.yield %x : f32
  } : tensor<f32>
  %7 = tensor.pad %t nofold low[1] high[%n] {
  ^bb0(%i: index):
    tensor.yield %x : f32
  } : tensor<4xf32> to tensor<?xf32>
  %8 = tensor.concat dim(0) %t, %1 : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  return
}

func.func @elements(%t: tensor<4x4xf32>, %any: tensor<*xf32>, %at: tensor<3x1xindex>, %i: index) {
  %0 = tensor.dim %any, %i : tensor<*xf32>
  %1 = tensor.rank %any : tensor<*xf32>
  %x = tensor.extract %t[%i, %0] : tensor<4x4xf32>
  %2 = tensor.insert %x into %t[%1, %i] : tensor<4x4xf32>
  %rows = tensor.gather %t[%at] gather_dims([0])
    : (tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<3x4xf32>
  %3 = tensor.scatter %rows into %t[%at] scatter_dims([0]) unique
    : (tensor<3x4xf32>, tensor<4x4xf32>, tensor<3x1xindex>) -> tensor<4x4xf32>
  return
}

func.func @slices(%t: tensor<4x4xf32>, %i: index) {
  %row = tensor.extract_slice %t[%i, 0] [1, %i] [1, 1] : tensor<4x4xf32> to tensor<?xf32>
  %0 = tensor.insert_slice %row into %t[0, %i] [%i, 1] [%i, 1] : tensor<?xf32> into tensor<4x4xf32>
  %1 = "scf.forall"(%t) <{operandSegmentSizes = array<i32: 0, 0, 0, 1>,
      staticLowerBound = array<i64: 0>, staticStep = array<i64: 1>, staticUpperBound = array<i64: 4>}> ({
  ^bb0(%k: index, %out: tensor<4x4xf32>):
    "scf.forall.in_parallel"() ({
      tensor.parallel_insert_slice %row into %out[%k, 0] [1, %i] [1, 1]
        : tensor<?xf32> into tensor<4x4xf32>
    }) : () -> ()
  }) : (tensor<4x4xf32>) -> tensor<4x4xf32>
  return
}

func.func @types(%t: tensor<?x4xf32>, %shape: tensor<?xi32>, %n: index) {
  %0 = tensor.cast %t : tensor<?x4xf32> to tensor<*xf32>
  %1 = tensor.bitcast %t : tensor<?x4xf32> to tensor<?x4xui32>
  %2 = tensor.reshape %t(%shape) : (tensor<?x4xf32>, tensor<?xi32>) -> tensor<*xf32>
  %3 = tensor.collapse_shape %t [[0, 1]] : tensor<?x4xf32> into tensor<?xf32>
  %4 = tensor.expand_shape %t [[0], [1, 2]] output_shape [%n, 2, 2]
    : tensor<?x4xf32> into tensor<?x2x2xf32>
  return
}
