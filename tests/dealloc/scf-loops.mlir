// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=68 peak=32 memref.extract_aligned_pointer_as_index=0

// CHECK-LABEL: @replaces_borrowed(%
func.func private @replaces_borrowed(%n: index, %borrowed: !m) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%old = %borrowed) -> !m {
    func.call @use(%old) : (!m) -> ()
    // CHECK: call @use(%old)
    // CHECK-NEXT: scf.if
    // CHECK-NEXT: memref.dealloc %old
    %new = memref.alloc() : !m
    scf.yield %new : !m
  }
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r
  // CHECK-NEXT: scf.if
  // CHECK-NEXT: memref.dealloc %r
  return
}

// CHECK-LABEL: @swaps(%
func.func private @swaps(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  %p, %q = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a, %y = %b) -> (!m, !m) {
    func.call @use(%x) : (!m) -> ()
    scf.yield %y, %x : !m, !m
  }
  // CHECK: scf.yield
  // CHECK-NEXT: }
  // CHECK-NEXT: memref.dealloc %q
  func.call @use(%p) : (!m) -> ()
  // CHECK: call @use(%p)
  // CHECK-NEXT: memref.dealloc %p
  return
}

// CHECK-LABEL: @while(%
func.func private @while(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.alloc() : !m
  %r, %trips = scf.while (%x = %a, %i = %c0) : (!m, index) -> (!m, index) {
    %more = arith.cmpi ult, %i, %n : index
    scf.condition(%more) %x, %i : !m, index
  } do {
  ^body(%y: !m, %j: index):
    %new = memref.alloc() : !m
    memref.copy %y, %new : !m to !m
    // CHECK: memref.copy
    // CHECK-NEXT: memref.dealloc %y
    %next = arith.addi %j, %c1 : index
    scf.yield %new, %next : !m, index
  }
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK-NEXT: memref.dealloc %r
  return
}

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %outer = memref.alloc() : !m
  scf.for %i = %c0 to %n step %c1 {
    func.call @use(%outer) : (!m) -> ()
  }
  // CHECK: call @use(%outer)
  // CHECK-NEXT: }
  // CHECK-NEXT: memref.dealloc %outer
  %global = memref.get_global @table : !m
  call @replaces_borrowed(%n, %global) : (index, !m) -> ()
  call @swaps(%n) : (index) -> ()
  call @while(%n) : (index) -> ()
  return
}
