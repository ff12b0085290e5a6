// RUN: %roundtrip %s

func.func @making(%f: f32, %n: index, %v: vector<2xf32>) {
  %0 = vector.vscale
  %1 = vector.step : vector<[4]xindex>
  %2 = vector.broadcast %f : f32 to vector<f32>
  %3 = vector.broadcast %v : vector<2xf32> to vector<3x2xf32>
  %4 = vector.from_elements %f, %f : vector<1x2xf32>
  %5:2 = vector.to_elements %v : vector<2xf32>
  %6 = vector.constant_mask [1, 2] : vector<2x3xi1>
  %7 = vector.create_mask %n : vector<i1>
  return
}

func.func @rearranging(%v: vector<2x4xf32>, %s: vector<[4]xf32>, %z: vector<f32>) {
  %0 = vector.bitcast %v : vector<2x4xf32> to vector<2x8xi16>
  %1 = vector.shape_cast %v : vector<2x4xf32> to vector<8xf32>
  %2 = vector.transpose %v, [1, 0] : vector<2x4xf32> to vector<4x2xf32>
  %3 = vector.shuffle %v, %v [0, -1, 3] : vector<2x4xf32>, vector<2x4xf32>
  %4 = vector.shuffle %z, %z [1, 0] : vector<f32>, vector<f32>
  %5 = vector.interleave %s, %s : vector<[4]xf32> -> vector<[8]xf32>
  %6 = vector.interleave %z, %z : vector<f32> -> vector<2xf32>
  %7, %8 = vector.deinterleave %v : vector<2x4xf32> -> vector<2x2xf32>
  return
}

func.func @parts(%v: vector<2x4xf32>, %s: vector<[4]xf32>, %z: vector<f32>, %n: index) {
  %0 = vector.extract %v[%n, 3] : f32 from vector<2x4xf32>
  %1 = vector.extract %v[-1] : vector<4xf32> from vector<2x4xf32>
  %2 = vector.extract %z[] : f32 from vector<f32>
  %3 = vector.insert %0, %v [1, %n] : f32 into vector<2x4xf32>
  %4 = vector.extract_strided_slice %v {offsets = [1], sizes = [1], strides = [1]}
    : vector<2x4xf32> to vector<1x4xf32>
  %5 = vector.insert_strided_slice %1, %v {offsets = [1, 0], strides = [1]}
    : vector<4xf32> into vector<2x4xf32>
  %6 = vector.scalable.extract %s[0] : vector<4xf32> from vector<[4]xf32>
  %7 = vector.scalable.insert %6, %s[0] : vector<4xf32> into vector<[4]xf32>
  %8 = vector.extract %v[0, 0] : vector<1xf32> from vector<2x4xf32>
  %9 = vector.extract %8[] : f32 from vector<1xf32>
  %10 = vector.insert %8, %v [0] : vector<1xf32> into vector<2x4xf32>
  return
}

func.func @arithmetic(%v: vector<4xf32>, %s: vector<[2]xf32>, %m: vector<4x4xf32>, %f: f32) {
  %0 = vector.fma %v, %v, %v : vector<4xf32>
  %1 = vector.contract {kind = #vector.kind<maxnumf>, iterator_types = ["parallel", "reduction"],
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>,
                       affine_map<(i, k) -> (i)>]}
    %m, %v, %v {mark} : vector<4x4xf32>, vector<4xf32> into vector<4xf32>
  %2 = vector.outerproduct %v, %s : vector<4xf32>, vector<[2]xf32>
  %3 = vector.outerproduct %v, %f, %v {kind = #vector.kind<mul>} : vector<4xf32>, f32
  %4 = vector.reduction <add>, %v : vector<4xf32> into f32
  %5 = vector.reduction <mul>, %v, %f fastmath<reassoc> : vector<4xf32> into f32
  %6 = vector.multi_reduction <add>, %m, %v [1] : vector<4x4xf32> to vector<4xf32>
  %7:2 = vector.scan <add>, %m, %v {inclusive = true, reduction_dim = 1 : i64}
    : vector<4x4xf32>, vector<4xf32>
  return
}

func.func @memory(%m: memref<8xf32>, %t: tensor<8xf32>, %i: index, %k: vector<4xi1>,
                  %at: vector<4xi32>) {
  %v = vector.load %m[%i] {nontemporal = false} : memref<8xf32>, vector<4xf32>
  vector.store %v, %m[%i] {alignment = 16 : i64} : memref<8xf32>, vector<4xf32>
  %0 = vector.maskedload %m[%i], %k, %v
    : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %1 = vector.expandload %m[%i], %k, %v
    : memref<8xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  vector.compressstore %m[%i], %k, %v : memref<8xf32>, vector<4xi1>, vector<4xf32>
  %2 = vector.gather %t[%i] [%at], %k, %v
    : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%i] [%at], %k, %v : memref<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %3 = vector.scatter %t[%i] [%at], %k, %v
    : tensor<8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<8xf32>
  %4 = vector.type_cast %m : memref<8xf32> to memref<vector<8xf32>>
  return
}

func.func @transfers(%m: memref<?x?xf32>, %t: tensor<8x8xf32>, %w: memref<8xvector<4xf32>>,
                     %z: tensor<f32>, %i: index, %f: f32, %k: vector<[4]x2xi1>, %one: vector<1xi1>) {
  %v = vector.transfer_read %m[%i, %i], %f : memref<?x?xf32>, vector<4xf32>
  %0 = vector.transfer_read %m[%i, %i], %f, %k
    {in_bounds = [false, true, false], permutation_map = affine_map<(i, j) -> (j, 0, i)>}
    : memref<?x?xf32>, vector<2x3x[4]xf32>
  %1 = vector.transfer_read %w[%i], %v {mark} : memref<8xvector<4xf32>>, vector<2x4xf32>
  %2 = vector.transfer_read %z[], %f, %one
    {in_bounds = [true], permutation_map = affine_map<() -> (0)>} : tensor<f32>, vector<1xf32>
  vector.transfer_write %v, %m[%i, %i] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
  %3 = vector.transfer_write %2, %t[%i, %i], %one {permutation_map = affine_map<(i, j) -> (i)>}
    : vector<1xf32>, tensor<8x8xf32>
  return
}

func.func @masking(%m: memref<8xf32>, %i: index, %f: f32, %v: vector<4xf32>, %k: vector<4xi1>) {
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %1 = vector.mask %k, %v { vector.transfer_read %m[%i], %f : memref<8xf32>, vector<4xf32> }
    {mark} : vector<4xi1> -> vector<4xf32>
  vector.mask %k { vector.transfer_write %v, %m[%i] : vector<4xf32>, memref<8xf32> } : vector<4xi1>
  %2 = vector.mask %k { vector.yield %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k { } : vector<4xi1>
  return
}

func.func @printing(%v: vector<4xf32>) {
  vector.print %v : vector<4xf32>
  vector.print %v : vector<4xf32> punctuation <comma>
  vector.print str "done\n"
  vector.print punctuation <newline>
  %0 = vector.vscale
  return
}
