// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --expand-realloc | FileCheck %s --check-prefixes=CHECK,FREES
// RUN: tenure-opt %t --expand-realloc=emit-deallocs=false \
// RUN:   | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// RUN: %run-checked %t --expand-realloc=emit-deallocs=false --buffer-deallocation-pipeline
// AT-MOST: allocs=12 peak=48

// CHECK-LABEL: @test(%
// CHECK: arith.cmpi
// CHECK: scf.if
// CHECK: memref.alloc(%size)
// CHECK: memref.copy
// FREES-NEXT: memref.dealloc %a
// CHECK: } else {
// CHECK-NEXT: memref.reinterpret_cast %a
// CHECK-NOT: memref.realloc
func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  func.call @fill(%a) : (!m) -> ()
  %two = arith.constant 2 : index
  %four = arith.constant 4 : index
  %size = arith.select %c, %two, %four : index
  %resized = memref.realloc %a(%size) : !m to memref<?xi64>
  %head = memref.reinterpret_cast %resized to offset: [0], sizes: [2], strides: [1]
      : memref<?xi64> to !m
  func.call @use(%head) : (!m) -> ()
  return
}
