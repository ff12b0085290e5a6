// RUN: %expect-errors %s --load-dialect=%S/Inputs/shapes.ops

func.func @f(%m: memref<4xf32>) {
  // expected-error @+1 {{an index for each dimension}}
  %v = "odd.get"(%m) : (memref<4xf32>) -> f32
  return
}

// -----

func.func @f(%m: memref<f32>) {
  // expected-error @+1 {{accesses elements of 'memref<f32>', but 'value' has the type 'i32'}}
  %v = "odd.get"(%m) : (memref<f32>) -> i32
  return
}

// -----

func.func @f(%c: i1, %a: memref<f32>, %b: memref<i8>) {
  // expected-error @+1 {{both operands need the type 'memref<f32>'}}
  %v = "odd.pick"(%c, %a, %b) : (i1, memref<f32>, memref<i8>) -> memref<f32>
  return
}

// -----

func.func @f(%m: memref<4x4xf32>) {
  // expected-error @+1 {{an offset and a step for each dimension}}
  %v = odd.slice %m[0] [1] : memref<4x4xf32> to memref<4xf32>
  return
}

// -----

// expected-error @+1 {{has an effect on argument #0 of 'body', which it lacks}}
"odd.with_scratch"() ({
  odd.end
}) : () -> ()
