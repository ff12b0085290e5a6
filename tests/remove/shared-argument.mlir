// RUN: tenure-opt %s --eliminate-copies | FileCheck %s
// Each thread passes the same buffer, so another one may write it at the callee's barrier.
// CHECK-NOT: specialized
// CHECK: memref.copy
// CHECK-NOT: specialized
func.func private @first_before_barrier(%shared: memref<8xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %t = memref.alloc() : memref<8xi64>
  memref.copy %shared, %t : memref<8xi64> to memref<8xi64>
  omp.barrier
  omp.barrier
  %x = memref.load %t[%c0] : memref<8xi64>
  memref.dealloc %t : memref<8xi64>
  return %x : i64
}
func.func @team(%x: i64) {
  %shared = memref.alloc() : memref<8xi64>
  linalg.fill ins(%x : i64) outs(%shared : memref<8xi64>)
  omp.parallel {
    %first = func.call @first_before_barrier(%shared) : (memref<8xi64>) -> i64
    omp.terminator
  }
  memref.dealloc %shared : memref<8xi64>
  return
}
