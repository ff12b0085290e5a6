// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s
// RUN: %run-checked %t
// AT-MOST: allocs=24 peak=32 memref.extract_aligned_pointer_as_index=0

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %r = arith.select %c, %a, %b : !m
  // CHECK: %r = arith.select
  // CHECK-DAG: memref.dealloc %a
  // CHECK-DAG: memref.dealloc %b
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK-NEXT: memref.dealloc %r
  %d = memref.alloc() : !m
  %global = memref.get_global @table : !m
  %s = arith.select %c, %d, %global : !m
  func.call @use(%s) : (!m) -> ()
  // CHECK: call @use(%s)
  func.call @use(%d) : (!m) -> ()
  // CHECK-NEXT: call @use(%d)
  // CHECK-NEXT: memref.dealloc %d
  return
}
