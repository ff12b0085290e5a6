// RUN: tenure-opt %s --buffer-deallocation-pipeline | mlir-opt-22 | FileCheck %s

// CHECK-LABEL: @aligned
// CHECK: memref.alloc() {alignment = 128 : i64} : memref<2xi64>
// CHECK-NEXT: memref.copy
func.func @aligned(%m: memref<2xi64>) -> memref<2xi64> {
  %aligned = memref.assume_alignment %m, 128 : memref<2xi64>
  return %aligned : memref<2xi64>
}

// CHECK-LABEL: @space
// CHECK: memref.alloc() : memref<2xi64, 3>
// CHECK-NEXT: memref.copy
func.func @space(%m: memref<2xi64, 3>) -> memref<2xi64, 3> {
  return %m : memref<2xi64, 3>
}

!tiled = memref<8xi64, affine_map<(i) -> (i floordiv 4, i mod 4)>>

// CHECK-LABEL: @tiled
// CHECK: %[[COPY:.*]] = memref.alloc() : memref<8xi64, #map>
// CHECK: return %[[COPY]]
func.func @tiled(%m: !tiled) -> !tiled {
  return %m : !tiled
}
