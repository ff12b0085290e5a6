// RUN: tenure-opt --load-dialect=%S/Inputs/pool.ops %s --buffer-loop-hoisting \
// RUN:   --optimize-allocation-liveness --remarks --verify-diagnostics | FileCheck %s
// A buffer does not move past an op that works on all of its pool. Those of other pools do.

// CHECK-LABEL: @cleared_on_each_trip
// CHECK-NEXT: %device = gpu.alloc
// CHECK-NEXT: affine.for
// CHECK-NEXT:   %pooled = {{"?}}pool.take
// CHECK:        {{"?}}pool.clear
// CHECK-NEXT:   gpu.memcpy
// CHECK-NEXT: }
// CHECK-NEXT: gpu.dealloc %device
func.func @cleared_on_each_trip(%n: index, %from: memref<2xi64>) {
  affine.for %i = 0 to %n {
    // expected-remark @+1 {{some op works on all of its pool}}
    %pooled = "pool.take"() : () -> memref<2xi64>
    %device = gpu.alloc () : memref<2xi64>
    "pool.clear"() : () -> ()
    gpu.memcpy %device, %from : memref<2xi64>, memref<2xi64>
    gpu.dealloc %device : memref<2xi64>
  }
  return
}
