// RUN: %expect-verdicts %s --allow-unregistered-dialect
// Descriptors of unranked memrefs, and restores that no definition shows.

// verdict: unproved unfollowed
func.func private @mk() -> memref<*xf32>
func.func private @use(memref<*xf32>)
func.func @f() {
   %t = llvm.intr.stacksave : !llvm.ptr
   %m = func.call @mk() : () -> memref<*xf32>
   llvm.intr.stackrestore %t : !llvm.ptr
   func.call @use(%m) : (memref<*xf32>) -> ()
   memref.dealloc %m : memref<*xf32>
   return
}

// -----

// verdict: proved
func.func private @mk() -> memref<*xf32>
func.func private @use(memref<*xf32>)
func.func @f() {
   %t = llvm.intr.stacksave : !llvm.ptr
   %m = func.call @mk() : () -> memref<*xf32>
   func.call @use(%m) : (memref<*xf32>) -> ()
   memref.dealloc %m : memref<*xf32>
   llvm.intr.stackrestore %t : !llvm.ptr
   return
}

// -----

// verdict: unproved unfollowed
func.func @unranked_scope(%m: memref<4xi64>) -> index {
  %u = memref.alloca_scope -> memref<*xi64> {
   %c = memref.cast %m : memref<4xi64> to memref<*xi64>
   memref.alloca_scope.return %c : memref<*xi64>
  }
  %c0 = arith.constant 0 : index
  %v = memref.dim %u, %c0 : memref<*xi64>
  return %v : index
}

// -----

// verdict: unproved unfollowed
func.func @intr(%n: index) -> i64 {
  %t = llvm.call_intrinsic "llvm.stacksave.p0"() : () -> !llvm.ptr
  %m = memref.alloca(%n) : memref<?xi64>
  llvm.call_intrinsic "llvm.stackrestore.p0"(%t) : (!llvm.ptr) -> ()
  %c0 = arith.constant 0 : index
  %v = memref.load %m[%c0] : memref<?xi64>
  return %v : i64
}

// -----

// verdict: unproved unfollowed
func.func @f(%c: i1, %p: !llvm.ptr) {
  %t = llvm.intr.stacksave : !llvm.ptr
  %s = arith.select %c, %t, %p : !llvm.ptr
  "other.restore"(%s) : (!llvm.ptr) -> ()
  return
}
