// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-simplification | FileCheck %s
// RUN: tenure-opt %t --bufferization-lower-deallocations \
// RUN:   | FileCheck %s --check-prefix=LOWERED --implicit-check-not=bufferization.dealloc
// RUN: %run-checked %t --bufferization-lower-deallocations
// RUN: %run-checked %t --buffer-deallocation-simplification --bufferization-lower-deallocations
// AT-MOST: allocs=16 leaks=0

// CHECK-LABEL: @never(%
// CHECK-NOT: bufferization.dealloc
func.func private @never(%m: !m) {
  %false = arith.constant false
  bufferization.dealloc (%m : !m) if (%false)
  return
}

// CHECK-LABEL: @retains_itself(%
// CHECK-NOT: bufferization.dealloc
// CHECK: return %c
func.func private @retains_itself(%c: i1, %m: !m) -> i1 {
  %owned = bufferization.dealloc (%m : !m) if (%c) retain (%m : !m)
  return %owned : i1
}

// CHECK-LABEL: @may_alias(%
// CHECK: bufferization.dealloc (%a, %b :
// LOWERED-LABEL: @may_alias(%
// LOWERED: memref.extract_aligned_pointer_as_index
// LOWERED: scf.if
// LOWERED-NEXT: memref.dealloc
func.func private @may_alias(%a: !m, %b: !m, %kept: !m) -> i1 {
  %true = arith.constant true
  %owned = bufferization.dealloc (%a, %b : !m, !m) if (%true, %true) retain (%kept : !m)
  return %owned : i1
}

func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  call @never(%a) : (!m) -> ()
  %kept = arith.select %c, %a, %b : !m
  %owned = call @may_alias(%a, %b, %kept) : (!m, !m, !m) -> i1
  %still = call @retains_itself(%owned, %kept) : (i1, !m) -> i1
  func.call @use(%kept) : (!m) -> ()
  bufferization.dealloc (%kept, %kept : !m, !m) if (%still, %still)
  return
}
