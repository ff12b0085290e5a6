// A lowered loop does not give its stack back, so the scope around it must stay.
// RUN: tenure-opt --canonicalize %s | FileCheck %s

func.func private @use(memref<?xf32>)

// CHECK-LABEL: @around_loop
// CHECK:       memref.alloca_scope
// CHECK-NEXT:  affine.for
func.func @around_loop(%n: index) {
  memref.alloca_scope {
    affine.for %i = 0 to %n {
      %m = memref.alloca(%n) : memref<?xf32>
      func.call @use(%m) : (memref<?xf32>) -> ()
    }
  }
  return
}

// CHECK-LABEL: @around_scope
// CHECK-NEXT:  memref.alloca_scope
// CHECK-NEXT:  memref.alloca(
func.func @around_scope(%n: index) {
  memref.alloca_scope {
    memref.alloca_scope {
      %m = memref.alloca(%n) : memref<?xf32>
      func.call @use(%m) : (memref<?xf32>) -> ()
    }
  }
  return
}
