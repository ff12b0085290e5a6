// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=32 peak=32 scf.if=0

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %unused = memref.alloc() : !m
  // CHECK: %unused = memref.alloc
  // CHECK-NEXT: memref.dealloc %unused
  %a = memref.alloc() : !m
  func.call @use(%a) : (!m) -> ()
  %b = memref.alloc() : !m
  memref.copy %a, %b : !m to !m
  // CHECK: memref.copy
  // CHECK-NEXT: memref.dealloc %a
  %row = memref.expand_shape %b [[0, 1]] output_shape [1, 2] : !m into memref<1x2xi64>
  %tail = memref.subview %row[0, 1] [1, 1] [1, 1]
      : memref<1x2xi64> to memref<1x1xi64, strided<[2, 1], offset: 1>>
  %d = memref.alloc() : !m
  func.call @use(%d) : (!m) -> ()
  // CHECK: call @use(%d)
  // CHECK-NEXT: memref.dealloc %d
  %x = affine.load %tail[0, 0] : memref<1x1xi64, strided<[2, 1], offset: 1>>
  // CHECK: affine.load %tail
  // CHECK-NEXT: memref.dealloc %b
  call @mix(%x) : (i64) -> i64
  %stack = memref.alloca() : !m
  func.call @fill(%stack) : (!m) -> ()
  %global = memref.get_global @table : !m
  func.call @use(%global) : (!m) -> ()
  return
}
