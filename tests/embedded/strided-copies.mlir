// RUN: tenure-opt %s --expand-strided-copies --verify-each | FileCheck %s
// RUN: %run-checked %s --expand-strided-copies
// RUN: tenure-opt %s --expand-strided-copies | mlir-opt --expand-strided-metadata --lower-affine \
// RUN:   --convert-scf-to-cf --convert-to-llvm | not grep memrefCopy

// CHECK-LABEL: @one_memcpy_each
// CHECK-COUNT-3: memref.copy
func.func @one_memcpy_each(%a: memref<?x4xf32>, %b: memref<?x4xf32>,
                           %row: memref<1x4xf32, strided<[?, 1], offset: ?>>,
                           %cell: memref<f32, strided<[], offset: ?>>, %x: memref<f32>) {
  memref.copy %a, %b : memref<?x4xf32> to memref<?x4xf32>
  memref.copy %row, %b : memref<1x4xf32, strided<[?, 1], offset: ?>> to memref<?x4xf32>
  memref.copy %cell, %x : memref<f32, strided<[], offset: ?>> to memref<f32>
  return
}

// These have no gaps, but MLIR does not see that.
// CHECK-LABEL: @only_seem_plain
// CHECK-NOT: memref.copy
func.func @only_seem_plain(%a: memref<4x1xf32, strided<[1, 7]>>, %b: memref<4x1xf32>,
                           %none: memref<0xf32, strided<[1], offset: 2>>, %c: memref<0xf32>) {
  memref.copy %a, %b : memref<4x1xf32, strided<[1, 7]>> to memref<4x1xf32>
  memref.copy %none, %c : memref<0xf32, strided<[1], offset: 2>> to memref<0xf32>
  return
}

memref.global "private" @grid : memref<3x4xi64> = dense<[[1, 2, 3, 4], [5, 6, 7, 8], [9, 10, 11, 12]]>

// CHECK-LABEL: @main
// CHECK-NOT: memref.copy
func.func @main() -> i64 {
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0 : i64
  %base = arith.constant 100 : i64
  %grid = memref.get_global @grid : memref<3x4xi64>
  %part = memref.subview %grid[0, 1] [3, %c2] [1, 2] : memref<3x4xi64> to memref<3x?xi64, strided<[4, 2], offset: 1>>
  %dense = memref.alloca() : memref<3x2xi64>
  memref.copy %part, %dense : memref<3x?xi64, strided<[4, 2], offset: 1>> to memref<3x2xi64>
  %digits = affine.for %i = 0 to 6 iter_args(%so_far = %zero) -> i64 {
    %x = affine.load %dense[%i floordiv 2, %i mod 2] : memref<3x2xi64>
    %shifted = arith.muli %so_far, %base : i64
    %next = arith.addi %shifted, %x : i64
    affine.yield %next : i64
  }
  return %digits : i64
}
