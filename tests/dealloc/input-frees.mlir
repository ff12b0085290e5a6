// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s
// RUN: %run-checked %t
// RUN: %run-checked %t --buffer-deallocation-pipeline --buffer-deallocation-pipeline
// AT-MOST: allocs=48 peak=32

// CHECK-LABEL: @late_or_missing(%
func.func private @late_or_missing(%c: i1) {
  %a = memref.alloc() : !m
  func.call @use(%a) : (!m) -> ()
  // CHECK: call @use(%a)
  // CHECK-NEXT: memref.dealloc %a
  // CHECK-NOT: memref.dealloc
  scf.if %c {
    memref.dealloc %a : !m
  }
  return
}

// CHECK-LABEL: @consume(%
// CHECK: memref.dealloc %m
func.func private @consume(%m: !m) {
  func.call @use(%m) : (!m) -> ()
  memref.dealloc %m : !m
  return
}

// CHECK-LABEL: @manual()
func.func private @manual() {
  %a = memref.alloc() {bufferization.manual_deallocation} : !m
  func.call @use(%a) : (!m) -> ()
  // CHECK: call @use(%a)
  // CHECK-NEXT: memref.get_global
  %global = memref.get_global @table : !m
  memref.dealloc %a {bufferization.manual_deallocation} : !m
  // CHECK-NEXT: memref.dealloc %a
  // CHECK-NEXT: return
  return
}

// CHECK-LABEL: @free_set(%
// CHECK-NOT: bufferization.dealloc
func.func private @free_set(%c: i1) {
  %a = memref.alloc() : !m
  func.call @use(%a) : (!m) -> ()
  // CHECK: call @use(%a)
  // CHECK-NEXT: memref.dealloc %a
  bufferization.dealloc (%a : !m) if (%c)
  return
}

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  call @late_or_missing(%c) : (i1) -> ()
  call @manual() : () -> ()
  call @free_set(%c) : (i1) -> ()
  %given = memref.alloc() : !m
  call @consume(%given) : (!m) -> ()
  // CHECK-NOT: memref.dealloc %given
  %a = memref.alloc() : !m
  %clone = bufferization.clone %a : !m to !m
  // CHECK: bufferization.clone
  // CHECK-NEXT: memref.dealloc %a
  func.call @use(%clone) : (!m) -> ()
  // CHECK-NEXT: call @use(%clone)
  // CHECK-NEXT: memref.dealloc %clone
  return
}
