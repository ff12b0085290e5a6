// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=16 memref.copy=1

// CHECK-LABEL: @identity(%
// CHECK: memref.copy %m
func.func private @identity(%m: !m) -> !m {
  return %m : !m
}

func.func private @fresh(%m: !m) -> !m {
  %a = memref.alloc() : !m
  return %a : !m
}

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %identity = func.constant @identity : (!m) -> !m
  %fresh = func.constant @fresh : (!m) -> !m
  %callee = arith.select %c, %identity, %fresh : (!m) -> !m
  %a = memref.alloc() : !m
  func.call @fill(%a) : (!m) -> ()
  %r = func.call_indirect %callee(%a) : (!m) -> !m
  // CHECK: call_indirect
  // CHECK-NEXT: memref.dealloc %a
  func.call @read(%r) : (!m) -> ()
  // CHECK-NEXT: call @read(%r)
  // CHECK-NEXT: %base, %{{.*}} = memref.extract_strided_metadata %r
  // CHECK-NEXT: memref.dealloc %base
  return
}
