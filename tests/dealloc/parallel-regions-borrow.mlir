// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=48 peak=32 scf.if=0

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  scf.parallel (%i) = (%c0) to (%n) step (%c1) {
    %scratch = memref.alloc() : !m
    memref.copy %a, %scratch : !m to !m
  }
  // CHECK: memref.copy %a
  // CHECK-NEXT: memref.dealloc %scratch
  // CHECK: }
  // CHECK-NEXT: memref.dealloc %a
  %b = memref.alloc() : !m
  scf.forall (%i) in (%n) {
    %scratch = memref.alloc() : !m
    memref.copy %b, %scratch : !m to !m
  }
  // CHECK: memref.copy %b
  // CHECK-NEXT: memref.dealloc %scratch
  // CHECK-NEXT: }
  // CHECK-NEXT: memref.dealloc %b
  %d = memref.alloc() : !m
  affine.parallel (%i) = (0) to (2) {
    %x = affine.load %d[%i] : !m
  }
  // CHECK: affine.load %d
  // CHECK-NEXT: }
  // CHECK-NEXT: memref.dealloc %d
  return
}
