// An out-parameter is in the kind of memory that the result was in, or else the result stays.
// RUN: tenure-opt %s --buffer-results-to-out-params | FileCheck %s

// CHECK-LABEL: func.func private @on_device(%out: memref<4xf32>) {
// CHECK: gpu.memcpy %out, %m
// CHECK-NEXT: gpu.dealloc %m
func.func private @on_device() -> memref<4xf32> {
  %m = gpu.alloc () : memref<4xf32>
  return %m : memref<4xf32>
}

// CHECK-LABEL: func.func private @on_both() -> memref<4xf32>
func.func private @on_both() -> memref<4xf32> {
  %m = gpu.alloc host_shared () : memref<4xf32>
  return %m : memref<4xf32>
}

// CHECK-LABEL: func.func private @wherever(%m: memref<4xf32>) -> memref<4xf32>
func.func private @wherever(%m: memref<4xf32>) -> memref<4xf32> {
  return %m : memref<4xf32>
}

// CHECK: %a = gpu.alloc ()
// CHECK-NEXT: call @on_device(%a)
func.func @caller() {
  %a = call @on_device() : () -> memref<4xf32>
  %b = call @on_both() : () -> memref<4xf32>
  %c = call @wherever(%a) : (memref<4xf32>) -> memref<4xf32>
  return
}
