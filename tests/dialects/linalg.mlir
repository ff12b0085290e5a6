// RUN: %roundtrip %s

#same = affine_map<(i, j) -> (i, j)>
#rows = affine_map<(i, j) -> (i)>
#sum = {indexing_maps = [#same, #rows], iterator_types = ["parallel", "reduction"]}

func.func @generic(%a: memref<4x?xf32>, %b: memref<4xf32>, %t: tensor<4x8xf32>, %v: vector<2xf32>) {
  linalg.generic #sum ins(%a : memref<4x?xf32>) outs(%b : memref<4xf32>) {
  ^bb0(%x: f32, %y: f32):
    %0 = arith.addf %x, %y : f32
    linalg.yield %0 : f32
  }
  linalg.generic #sum ins(%a : memref<4x?xf32>) outs(%b : memref<4xf32>) attrs = {mark} {
  ^bb0(%x: f32, %y: f32):
    %j = linalg.index 1 : index
    linalg.yield %x {last} : f32
  }
  %r:2 = linalg.generic {doc = "a } brace", extra = {nested}, library_call = "f",
      indexing_maps = [affine_map<(i, j) -> ()>, #same, #same],
      iterator_types = ["parallel", "parallel"]}
      ins(%v : vector<2xf32>) outs(%t, %t : tensor<4x8xf32>, tensor<4x8xf32>) {
  ^bb0(%w: vector<2xf32>, %x: f32, %y: f32):
    linalg.yield %y, %x : f32, f32
  } -> (tensor<4x8xf32>, tensor<4x8xf32>)
  return
}

// One dictionary gives each dialect its own iterator types.
#dot = {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
        iterator_types = ["reduction"]}

func.func @shared(%a: memref<4xf32>, %s: memref<f32>, %v: vector<4xf32>) {
  linalg.generic #dot ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%s : memref<f32>) {
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = vector.contract #dot %v, %v, %z : vector<4xf32>, vector<4xf32> into f32
    linalg.yield %0 : f32
  }
  return
}

func.func @applied(%a: memref<4x8xf32>, %t: tensor<4x8xf32>, %r: tensor<4xf32>, %f: f32) {
  linalg.map { arith.subf {fastmath = #arith.fastmath<fast>} }
    ins(%a, %a : memref<4x8xf32>, memref<4x8xf32>) outs(%a : memref<4x8xf32>) {mark}
  %0 = linalg.map ins(%t, %t : tensor<4x8xf32>, tensor<4x8xf32>) outs(%t : tensor<4x8xf32>)
    (%x: f32, %y: f32, %z: f32) {
      %swapped = arith.subf %y, %x : f32
      linalg.yield %swapped : f32
    }
  linalg.map outs(%a : memref<4x8xf32>) (%z: f32) {
    linalg.yield %f : f32
  }
  %1 = linalg.reduce { arith.subf } ins(%t : tensor<4x8xf32>) outs(%r : tensor<4xf32>)
    dimensions = [1]
  %2 = linalg.reduce ins(%t : tensor<4x8xf32>) outs(%r : tensor<4xf32>) dimensions = [1] {mark}
    (%x: f32, %sum: f32) {
      %swapped = arith.subf %x, %sum : f32
      linalg.yield %swapped : f32
    }
  %3:2 = linalg.reduce ins(%t, %t : tensor<4x8xf32>, tensor<4x8xf32>)
    outs(%r, %r : tensor<4xf32>, tensor<4xf32>) dimensions = [1]
    (%x: f32, %y: f32, %p: f32, %q: f32) {
      linalg.yield %x, %q : f32, f32
    }
  return
}

func.func @rearranged(%a: memref<4x8xf32>, %b: memref<8x4xf32>, %t: tensor<4x8xf32>,
                      %r: tensor<4xf32>) {
  linalg.transpose ins(%a : memref<4x8xf32>) outs(%b : memref<8x4xf32>) permutation = [1, 0] {mark}
  %0 = linalg.broadcast ins(%r : tensor<4xf32>) outs(%t : tensor<4x8xf32>) dimensions = [1]
  return
}

#km = affine_map<(m, n, k) -> (k, m)>
#kn = affine_map<(m, n, k) -> (k, n)>
#mn = affine_map<(m, n, k) -> (m, n)>

func.func @named(%t: tensor<4x4xf32>, %r: tensor<4xf32>, %f: f32, %m: memref<?x?x?xf32>,
                 %v: vector<2xf32>, %w: memref<4xvector<2xf32>>) {
  %0 = linalg.fill {before} ins(%f : f32) outs(%t : tensor<4x4xf32>) {after} -> tensor<4x4xf32>
  linalg.fill ins(%v : vector<2xf32>) outs(%w : memref<4xvector<2xf32>>)
  %1 = linalg.matmul indexing_maps = [#km, #kn, #mn] {mark}
    ins(%t, %t : tensor<4x4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %2 = linalg.contract indexing_maps = [#km, #kn, #mn]
    ins(%t, %t : tensor<4x4xf32>, tensor<4x4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<exp> indexing_maps = [#rows, #same]
    ins(%r : tensor<4xf32>) outs(%t : tensor<4x4xf32>) -> tensor<4x4xf32>
  linalg.conv_1d_nwc_wcf {dilations = dense<2> : tensor<1xi64>, strides = dense<3> : vector<1xi64>}
    ins(%m, %m : memref<?x?x?xf32>, memref<?x?x?xf32>) outs(%m : memref<?x?x?xf32>)
  return
}

// None of these bodies is the implied one, so each must be kept.
func.func @altered(%a: memref<4xf32>) {
  "linalg.sub"(%a, %a, %a) <{operandSegmentSizes = array<i32: 2, 1>}> ({
  ^bb0(%x: f32, %y: f32, %z: f32):
    %0 = arith.subf %y, %x : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>, memref<4xf32>) -> ()
  "linalg.exp"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %z: f32):
    %0 = math.exp %x fastmath<fast> : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  "linalg.reciprocal"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %z: f32):
    %two = arith.constant 2.0 : f32
    %0 = arith.divf %two, %x : f32
    linalg.yield %0 : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  "linalg.copy"(%a, %a) <{operandSegmentSizes = array<i32: 1, 1>}> ({
  ^bb0(%x: f32, %z: f32):
    linalg.yield %x {mark} : f32
  }) : (memref<4xf32>, memref<4xf32>) -> ()
  return
}

func.func @no_body(%t: tensor<7x8xf32>, %p: tensor<?x4x?x2xf32>, %m: memref<4xf32>, %f: f32,
                   %n: index) {
  %0 = linalg.softmax dimension(1) ins(%t : tensor<7x8xf32>) outs(%t : tensor<7x8xf32>)
    -> tensor<7x8xf32>
  linalg.softmax {mark} dimension(0) ins(%m : memref<4xf32>) outs(%m : memref<4xf32>)
  %1 = linalg.pack %t padding_value(%f : f32) outer_dims_perm = [0, 1] inner_dims_pos = [0, 1]
    inner_tiles = [%n, 2] into %p : tensor<7x8xf32> -> tensor<?x4x?x2xf32>
  %2 = linalg.unpack %1 inner_dims_pos = [0, 1] inner_tiles = [%n, 2] into %t
    : tensor<?x4x?x2xf32> -> tensor<7x8xf32>
  return
}

func.func @winograd(%k: tensor<2x3x3x5xf32>, %tk: tensor<6x6x5x2xf32>, %i: tensor<2x6x6x5xf32>,
                    %ti: tensor<6x6x1x1x2x5xf32>, %o: tensor<2x4x4x5xf32>) {
  %0 = linalg.winograd_filter_transform fmr(F_4_3) ins(%k : tensor<2x3x3x5xf32>)
    outs(%tk : tensor<6x6x5x2xf32>) -> tensor<6x6x5x2xf32>
  %1 = linalg.winograd_input_transform fmr(F_2_5) ins(%i : tensor<2x6x6x5xf32>)
    outs(%ti : tensor<6x6x1x1x2x5xf32>) -> tensor<6x6x1x1x2x5xf32>
  %2 = linalg.winograd_output_transform fmr(F_4_3) ins(%ti : tensor<6x6x1x1x2x5xf32>)
    outs(%o : tensor<2x4x4x5xf32>) -> tensor<2x4x4x5xf32>
  return
}
