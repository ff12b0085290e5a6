// RUN: %expect-errors %s --load-dialect=%S/Inputs/toy.ops

func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{subscripts do not fit operand 1}}
  "toy.gemm"(%a, %v, %a) : (memref<2x3xf32>, memref<2xf32>, memref<2x3xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{two sizes for its loop 2}}
  "toy.gemm"(%a, %a, %a) : (memref<2x3xf32>, memref<2x3xf32>, memref<2x3xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{a buffer that its kernel leaves out}}
  "toy.gemm"(%a, %a, %a, %v) : (memref<2x3xf32>, memref<2x3xf32>, memref<2x3xf32>, memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{must take an element of each operand}}
  "toy.each"(%v) ({
  ^bb0(%x: f32, %y: f32):
    "toy.give"(%x) : (f32) -> ()
  }) {maps = [affine_map<(i) -> (i)>]} : (memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{yield one for each output}}
  "toy.each"(%v) ({
  ^bb0(%x: f32):
    "toy.give"() : () -> ()
  }) {maps = [affine_map<(i) -> (i)>]} : (memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{subscripts do not fit operand 0}}
  "toy.each"(%v) ({
  ^bb0(%x: f32):
    "toy.give"(%x) : (f32) -> ()
  }) {maps = [1]} : (memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{a loop that no operand gives a size}}
  "toy.each"(%v) ({
  ^bb0(%x: f32):
    "toy.give"(%x) : (f32) -> ()
  }) {maps = [affine_map<(i, j) -> (i)>]} : (memref<2xf32>) -> ()
  return
}

// -----

func.func @f(%a: memref<2x3xf32>, %v: memref<2xf32>) {
  // expected-error @+1 {{must be directly inside a kernel}}
  %i = "toy.position"() {loop = 0} : () -> index
  return
}
