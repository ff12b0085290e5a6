// RUN: tenure-opt --buffer-deallocation-pipeline %s | mlir-opt | FileCheck %s

func.func private @use(memref<*xf32>)

// CHECK-LABEL: func.func @choose
// CHECK:      call @use
// CHECK:      %[[RANKED:.*]] = memref.reinterpret_cast {{.*}} to memref<f32>
// CHECK-NEXT: gpu.dealloc %[[RANKED]]
func.func @choose(%c: i1, %given: memref<*xf32>) {
  %m = scf.if %c -> memref<*xf32> {
    %a = gpu.alloc () : memref<4xf32>
    %any = memref.cast %a : memref<4xf32> to memref<*xf32>
    scf.yield %any : memref<*xf32>
  } else {
    scf.yield %given : memref<*xf32>
  }
  call @use(%m) : (memref<*xf32>) -> ()
  return
}

// A copy of unknown rank is on the heap, so callers must be given heap memory on every path.
// CHECK-LABEL: func.func @may_copy
// CHECK:      %[[COPY:.*]] = bufferization.clone
// CHECK:      gpu.dealloc
// CHECK:      return %[[COPY]]
func.func @may_copy(%c: i1, %given: memref<*xf32>) -> memref<*xf32> {
  %a = gpu.alloc () : memref<4xf32>
  %any = memref.cast %a : memref<4xf32> to memref<*xf32>
  %m = arith.select %c, %any, %given : memref<*xf32>
  return %m : memref<*xf32>
}
