// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s --implicit-check-not=memref.dealloc
// RUN: %run-checked %t
// AT-MOST: allocs=40 peak=32 memref.extract_aligned_pointer_as_index=0

// CHECK-LABEL: @missing_else(%
func.func private @missing_else(%c: i1) {
  %a = memref.alloc() : !m
  scf.if %c {
    func.call @use(%a) : (!m) -> ()
  }
  // CHECK: call @use(%a)
  // CHECK-NEXT: memref.dealloc %a
  // CHECK-NEXT: } else {
  // CHECK-NEXT: memref.dealloc %a
  return
}

// CHECK-LABEL: @new_or_borrowed(%
func.func private @new_or_borrowed(%c: i1, %borrowed: !m) {
  %r = scf.if %c -> !m {
    %a = memref.alloc() : !m
    scf.yield %a : !m
  } else {
    scf.yield %borrowed : !m
  }
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK-NEXT: scf.if %c
  // CHECK-NEXT: memref.dealloc %r
  return
}

// CHECK-LABEL: @switch(%
func.func private @switch(%n: index) {
  %a = memref.alloc() : !m
  %r = scf.index_switch %n -> !m
  case 0 {
    scf.yield %a : !m
  }
  default {
    // CHECK: default {
    // CHECK-NEXT: memref.dealloc %a
    %b = memref.alloc() : !m
    scf.yield %b : !m
  }
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK-NEXT: memref.dealloc %r
  return
}

// CHECK-LABEL: @two_yields(%
func.func private @two_yields(%c: i1) {
  %r = scf.execute_region -> !m {
    %a = memref.alloc() : !m
    cf.cond_br %c, ^keep, ^replace
  ^keep:
    scf.yield %a : !m
  ^replace:
    // CHECK: ^replace:
    // CHECK-NEXT: memref.dealloc %a
    %b = memref.alloc() : !m
    scf.yield %b : !m
  }
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK-NEXT: memref.dealloc %r
  return
}

func.func private @test(%c: i1, %n: index) {
  %global = memref.get_global @table : !m
  call @missing_else(%c) : (i1) -> ()
  call @new_or_borrowed(%c, %global) : (i1, !m) -> ()
  call @switch(%n) : (index) -> ()
  call @two_yields(%c) : (i1) -> ()
  return
}
