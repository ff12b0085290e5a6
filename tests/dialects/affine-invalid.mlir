// RUN: %expect-errors %s

func.func @f(%n: index) {
  // expected-error @+1 {{operands for 1 dimensions and 0 symbols}}
  %a = affine.apply affine_map<(d0) -> (d0)>()[%n]
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{a map with one result}}
  %a = affine.apply affine_map<(d0) -> (d0, d0)>(%n)
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{has 0 operands for}}
  %a = "affine.min"() <{map = affine_map<(d0) -> (d0)>}> : () -> index
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{expected an affine map or set}}
  %a = affine.max 3(%n)
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{has 1 indices for a basis of 2 sizes}}
  %a = affine.linearize_index [%n] by (2, 2) : index
  return
}

// -----

func.func @f(%m: memref<4xf32>, %n: index) {
  // expected-error @+1 {{has 2 subscripts, but}}
  %a = affine.load %m[%n, 0] : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs one element type}}
  %a = affine.vector_load %m[0] : memref<4xf32>, vector<4xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{expected 'write' or 'read'}}
  affine.prefetch %m[0], fetch, locality<1>, data : memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %n: index) {
  // expected-error @+1 {{wrong number of operands after its tag}}
  affine.dma_start %m[0], %m[0], %m[0], %n, %n : memref<4xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{needs a memref as operand #0}}
  affine.dma_wait %n[0], %n : index
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 'min' before it}}
  affine.for %i = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{at least one result}}
  affine.for %i = affine_map<() -> ()>() to 4 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{step cannot be negative}}
  affine.for %i = 0 to 4 step -1 {
  }
  return
}

// -----

func.func @f(%x: f32, %k: i32) {
  %r = affine.for %i = 0 to 4 iter_args(%a = %x) -> f32 {
    // expected-error @+1 {{passes 'i32' as value #0}}
    affine.yield %k : i32
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{passes 0 values}}
  %r = affine.if affine_set<() : (0 == 0)>() -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{two bounds and a step for each counter}}
  affine.parallel (%i, %j) = (0) to (4, 4) {
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{'sum' is not a kind of reduction}}
  %r = affine.parallel (%i) = (0) to (4) reduce ("sum") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{one kind of reduction for each result}}
  %r = affine.parallel (%i) = (0) to (4) -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @f(%k: i32) {
  %r = affine.parallel (%i) = (0) to (4) reduce ("addf") -> f32 {
    // expected-error @+1 {{passes 'i32' as value #0}}
    affine.yield %k : i32
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{a step must be a constant}}
  affine.parallel (%i) = (0) to (4) step (%n + 1) {
  }
  return
}

// -----

func.func @f(%n: index) {
  // expected-error @+1 {{a step must be a constant}}
  affine.parallel (%i) = (0) to (4) step (4 floordiv 0) {
  }
  return
}
