// RUN: %expect-errors %s

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{cannot broadcast}}
  %0 = vector.broadcast %v : vector<4xf32> to vector<4x2xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{has 1 elements, which do not fill}}
  %0 = vector.from_elements %f : vector<4xf32>
  return
}

// -----

func.func @f(%i: index) {
  // expected-error @+1 {{has 1 sizes for}}
  %0 = vector.create_mask %i : vector<2x2xi1>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{needs as many elements}}
  %0 = vector.shape_cast %v : vector<4xf32> to vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{needs one rank}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<2x2xi32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error @+1 {{does not permute}}
  %0 = vector.transpose %v, [0, 0] : vector<2x3xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{has the index 4}}
  %0 = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{does not reach}}
  %0 = vector.extract %v[0, 0] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{'result' must have type 'vector<8xf32>'}}
  %0 = vector.interleave %v, %v : vector<4xf32> -> vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index, %f: f32) {
  // expected-error @+1 {{has 1 'indices'}}
  %0 = vector.load %m[%i] : memref<4x8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index, %f: f32) {
  // expected-error @+1 {{cannot keep}}
  %0 = vector.load %m[%i, %i] : memref<4x8xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index, %f: f32) {
  // expected-error @+1 {{needs 1 booleans in 'in_bounds'}}
  %0 = vector.transfer_read %m[%i, %i], %f {in_bounds = [true, true]} : memref<4x8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index, %f: f32) {
  // expected-error @+1 {{needs an affine 'permutation_map'}}
  %0 = vector.transfer_read %m[%i, %i], %f : memref<4x8xf32>, vector<2x2x2xf32>
  return
}

// -----

func.func @f(%m: memref<4x8xf32>, %i: index, %f: f32) {
  // expected-error @+1 {{does not lead from}}
  %0 = vector.transfer_read %m[%i, %i], %f {permutation_map = affine_map<(i) -> (i)>}
    : memref<4x8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %k: vector<4xi1>) {
  // expected-error @+1 {{can mask only one op}}
  vector.mask %k {
    vector.print %v : vector<4xf32>
    vector.print %v : vector<4xf32>
  } : vector<4xi1>
  return
}
