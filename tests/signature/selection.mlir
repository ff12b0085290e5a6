// Run on functions one at a time, neither pass changes a signature.
// RUN: tenure-opt %s --pass-pipeline='builtin.module(func.func(buffer-results-to-out-params,drop-equivalent-buffer-results))' --remarks 2>&1 | FileCheck %s

// CHECK-COUNT-2: remark: this function keeps its results: the pass does not run on the module around it
func.func private @same(%m: memref<f32>) -> memref<f32> {
  return %m : memref<f32>
}
