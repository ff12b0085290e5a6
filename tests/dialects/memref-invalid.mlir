// RUN: %expect-errors %s

func.func @f() {
  // expected-error @+1 {{has 1 dynamic sizes}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{its layout takes 1}}
  %0 = memref.alloca() : memref<4xf32, strided<[?]>>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{its layout takes 1}}
  %0 = memref.alloc() : memref<4xf32, affine_map<(i)[s] -> (i + s)>>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{to be a power of two}}
  %0 = memref.alloc() {alignment = 12} : memref<f32>
  return
}

// -----

func.func @f(%q: memref<4x4xf32>) {
  // expected-error @+1 {{needs one dimension}}
  %0 = memref.realloc %q : memref<4x4xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{has 1 dynamic sizes}}
  %0 = memref.realloc %m : memref<4xf32> to memref<?xf32>
  return
}

// -----

func.func @f(%x: f32) {
  %0 = memref.alloca_scope -> (i32) {
    // expected-error @+1 {{which takes}}
    memref.alloca_scope.return %x : f32
  }
  return
}

// -----

// expected-error @+1 {{needs a memref of fixed shape}}
memref.global @g : memref<?xf32>

// -----

// expected-error @+1 {{needs a memref of fixed shape}}
memref.global @g : f32 = dense<1.0>

// -----

// expected-error @+1 {{needs elements that fill}}
"memref.global"() <{sym_name = "g", type = memref<2xi8>, initial_value = dense<1> : tensor<3xi8>}> : () -> ()

// -----

func.func @f() {
  // expected-error @+1 {{which is not defined}}
  %0 = memref.get_global @missing : memref<f32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{which is not a global}}
  %0 = memref.get_global @f : memref<f32>
  return
}

// -----

memref.global @g : memref<i32>
// expected-error @+1 {{must have the type of its global}}
%0 = memref.get_global @g : memref<f32>

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{has rank 1}}
  %0 = memref.load %m[] : memref<4xf32>
  return
}

// -----

func.func @f(%n: i32, %s: memref<f32>) {
  // expected-error @+1 {{'value' must have type}}
  "memref.store"(%n, %s) : (i32, memref<f32>) -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>, %q: memref<4x4xf32>) {
  // expected-error @+1 {{needs compatible shapes}}
  memref.copy %m, %q : memref<4xf32> to memref<4x4xf32>
  return
}

// -----

func.func @f(%s: memref<f32>) {
  // expected-error @+1 {{to be from 0 to 3}}
  memref.prefetch %s[], read, locality<4>, data : memref<f32>
  return
}

// -----

func.func @f(%n: i32, %s: memref<f32>) {
  %0 = memref.generic_atomic_rmw %s[] : memref<f32> {
^bb0(%old: f32):
    // expected-error @+1 {{but its parent needs}}
    memref.atomic_yield %n : i32
  }
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>, %s: memref<f32>) {
  // expected-error @+1 {{needs an indexed source}}
  memref.dma_start %m[], %s[], %i, %s[] : memref<4xf32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%i: index, %s: memref<f32>) {
  // expected-error @+1 {{needs an indexed source}}
  memref.dma_start %s[], %s[], %i, %s[], %i : memref<f32>, memref<f32>, memref<f32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @+1 {{has rank 1}}
  memref.dma_wait %m[], %i : memref<4xf32>
  return
}

// -----

func.func @f(%i: index, %s: memref<f32>) {
  // expected-error @+1 {{needs a dimension}}
  %0 = memref.dim %s, %i : memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{has rank 1}}
  %0:2 = memref.extract_strided_metadata %m : memref<4xf32> -> memref<f32>, index
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs at least one value}}
  "memref.distinct_objects"() : () -> ()
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs one element type}}
  %0 = memref.cast %m : memref<4xf32> to memref<4xi32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs one memory space}}
  %0 = memref.cast %m : memref<4xf32> to memref<4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs compatible layouts}}
  %0 = memref.cast %m : memref<4xf32> to memref<4xf32, strided<[2]>>
  return
}

// -----

func.func @f(%q: memref<4x4xf32>) {
  // expected-error @+1 {{has rank 2}}
  %0 = memref.subview %q[0] [4] [1] : memref<4x4xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{has sizes that do not fit}}
  %0 = memref.subview %m[0] [2] [1] : memref<4xf32> to memref<3xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{needs one offset}}
  %0 = memref.reinterpret_cast %m to offset: [], sizes: [4], strides: [1] : memref<4xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{contradicts}}
  %0 = memref.reinterpret_cast %m to offset: [1], sizes: [2], strides: [1] : memref<4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%i: index, %m: memref<4xf32>) {
  // expected-error @+1 {{'source' must be}}
  %0 = memref.view %m[%i][] : memref<4xf32> to memref<f32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %shape: memref<2xindex>) {
  // expected-error @+1 {{needs a shape of 1 sizes}}
  %0 = memref.reshape %m(%shape) : (memref<4xf32>, memref<2xindex>) -> memref<4xf32>
  return
}

// -----

func.func @f(%q: memref<4x4xf32>) {
  // expected-error @+1 {{needs a permutation}}
  %0 = memref.transpose %q (i, j) -> (i, i) : memref<4x4xf32> to memref<4x4xf32>
  return
}

// -----

func.func @f(%q: memref<4x4xf32>) {
  // expected-error @+1 {{needs one group for each dimension}}
  %0 = memref.collapse_shape %q [[0], [1]] : memref<4x4xf32> into memref<16xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{in order}}
  %0 = memref.expand_shape %m [[1, 0]] output_shape [2, 2] : memref<4xf32> into memref<2x2xf32>
  return
}

// -----

func.func @f(%x: f32) {
  // expected-error @+1 {{memref.generic_atomic_rmw}}
  memref.atomic_yield %x : f32
}
