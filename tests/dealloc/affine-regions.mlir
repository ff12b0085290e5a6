// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=24 peak=32 scf.if=0

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  %r = affine.for %i = 0 to %n iter_args(%old = %a) -> !m {
    %new = memref.alloc() : !m
    memref.copy %old, %new : !m to !m
    // CHECK: memref.copy
    // CHECK-NEXT: memref.dealloc %old
    func.call @use(%new) : (!m) -> ()
    affine.yield %new : !m
  }
  %s = affine.if affine_set<(d0) : (d0 - 2 >= 0)>(%n) -> !m {
    // CHECK: affine.if
    // CHECK-NEXT: memref.dealloc %r
    %b = memref.alloc() : !m
    affine.yield %b : !m
  } else {
    affine.yield %r : !m
  }
  func.call @use(%s) : (!m) -> ()
  // CHECK: call @use(%s)
  // CHECK-NEXT: memref.dealloc %s
  return
}
