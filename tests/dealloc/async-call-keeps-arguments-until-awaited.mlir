// RUN: tenure-opt --buffer-deallocation-pipeline %s | FileCheck %s
// RUN: %run-checked %s

async.func @read(%m: memref<i64>) -> !async.value<i64> {
  %x = memref.load %m[] : memref<i64>
  return %x : i64
}

// CHECK-LABEL: func.func @main
// CHECK:      async.call @read(%a)
// CHECK-NEXT: async.await
// CHECK-NEXT: memref.dealloc %a
func.func @main() -> i64 {
  %seven = arith.constant 7 : i64
  %a = memref.alloc() : memref<i64>
  memref.store %seven, %a[] : memref<i64>
  %future = async.call @read(%a) : (memref<i64>) -> !async.value<i64>
  %x = async.await %future : !async.value<i64>
  return %x : i64
}
