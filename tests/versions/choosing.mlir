// RUN: tenure-opt %s --split-input-file --verify-diagnostics -o %t
// RUN: not tenure-opt %s --split-input-file --mlir-version=22 2>&1 | FileCheck %s --check-prefix=NEWEST
// RUN: not tenure-opt %s --split-input-file --mlir-version=19 2>&1 | FileCheck %s --check-prefix=OLDEST
// RUN: not tenure-opt %s --mlir-version=18 2>&1 | FileCheck %s --check-prefix=FLAG
// RUN: not %tenure check %s --mlir-version=19.1 2>&1 | FileCheck %s --check-prefix=FLAG
// FLAG: error: --mlir-version takes a number from 19 to 22

// NEWEST: error: MLIR 22 has no op 'vector.splat', which was last in MLIR 21
// OLDEST: error: MLIR 19 has no op 'math.isnan', which came with MLIR 21
func.func @is_for_21(%x: f32) {
  %v = vector.splat %x : vector<4xf32>
  %b = math.isnan %x : f32
  return
}

// -----

// The error is that of the version which reads furthest.
func.func @wrong_in_19(%m: memref<4xf32>, %i: index) {
  %t = bufferization.to_tensor %m : memref<4xf32>
  // expected-error @+1 {{has 2 'indices'}}
  %x = memref.load %m[%i, %i] : memref<4xf32>
  return
}

// -----

func.func @mixes_versions(%t: tensor<4xf32>) {
  %a = bufferization.to_buffer %t : tensor<4xf32> to memref<4xf32>
  // expected-error @+1 {{MLIR 22 has no op 'bufferization.to_memref', which was last in MLIR 20}}
  %b = bufferization.to_memref %t : tensor<4xf32> to memref<4xf32>
  return
}
