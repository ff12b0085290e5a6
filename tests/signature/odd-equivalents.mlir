// Dropping a result leaves valid IR, even from code that cannot run.
// RUN: tenure-opt %s --drop-equivalent-buffer-results | FileCheck %s

// No single cast does what these two do.
// CHECK-LABEL: func.func private @two_casts(%m: memref<2xi64>) -> memref<3xi64>
func.func private @two_casts(%m: memref<2xi64>) -> memref<3xi64> {
  %any = memref.cast %m : memref<2xi64> to memref<?xi64>
  %three = memref.cast %any : memref<?xi64> to memref<3xi64>
  return %three : memref<3xi64>
}

// CHECK-LABEL: func.func private @same(%m: memref<f32>) {
func.func private @same(%m: memref<f32>) -> memref<f32> {
  return %m : memref<f32>
}

// CHECK: %[[POISON:.*]] = ub.poison
// CHECK: call @same(%[[POISON]])
func.func @own_result() {
  return
^dead:
  %m = call @same(%m) : (memref<f32>) -> memref<f32>
  return
}
