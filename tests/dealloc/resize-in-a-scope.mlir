// A resize in a stack scope is expanded with no conditional, which MLIR could not lower there.
// RUN: tenure-opt %s --buffer-deallocation-pipeline | %compile-library %t.so
// RUN: checked-heap %t.so guard | FileCheck %s
// CHECK: "result": 14, "allocs": 3, "leaks": 0,

func.func @main() -> i64 {
  %k = arith.constant 7 : i64
  %r = memref.alloca_scope -> i64 {
    %old = memref.alloc() : memref<2xi64>
    affine.store %k, %old[0] : memref<2xi64>
    affine.store %k, %old[1] : memref<2xi64>
    %larger = memref.realloc %old : memref<2xi64> to memref<4xi64>
    %x = affine.load %larger[1] : memref<4xi64>
    %smaller = memref.realloc %larger : memref<4xi64> to memref<1xi64>
    %y = affine.load %smaller[0] : memref<1xi64>
    %sum = arith.addi %x, %y : i64
    memref.alloca_scope.return %sum : i64
  }
  return %r : i64
}
