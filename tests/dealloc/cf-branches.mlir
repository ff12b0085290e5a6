// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline | FileCheck %s
// RUN: %run-checked %t
// AT-MOST: allocs=44 peak=32 memref.extract_aligned_pointer_as_index=0

// CHECK-LABEL: @same_successor(%
func.func private @same_successor(%c: i1) {
  %a = memref.alloc() : !m
  %b = memref.alloc() : !m
  cf.cond_br %c, ^join(%a : !m), ^join(%b : !m)
  // CHECK-DAG: memref.dealloc %a
  // CHECK-DAG: memref.dealloc %b
^join(%r: !m):
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK-NEXT: memref.dealloc %r
  return
}

// CHECK-LABEL: @switch(%
func.func private @switch(%n: index) {
  %key = arith.index_cast %n : index to i32
  %a = memref.alloc() : !m
  %global = memref.get_global @table : !m
  cf.switch %key : i32, [default: ^join(%a : !m), 0: ^join(%global : !m), 1: ^new, 2: ^new]
^new:
  %b = memref.alloc() : !m
  cf.br ^join(%b : !m)
^join(%r: !m):
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK-NEXT: scf.if
  // CHECK-NEXT: memref.dealloc %r
  return
}

// CHECK-LABEL: @unreachable()
func.func private @unreachable() {
  %a = memref.alloc() : !m
  cf.br ^join(%a : !m)
^never:
  %b = memref.alloc() : !m
  cf.br ^join(%b : !m)
^join(%r: !m):
  // CHECK-NOT: memref.dealloc
  func.call @use(%r) : (!m) -> ()
  // CHECK: call @use(%r)
  // CHECK-NEXT: memref.dealloc
  // CHECK-NEXT: return
  return
}

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  call @same_successor(%c) : (i1) -> ()
  call @switch(%n) : (index) -> ()
  call @unreachable() : () -> ()
  %a = memref.alloc() : !m
  cf.cond_br %c, ^early, ^late
^early:
  // CHECK: ^early:
  // CHECK-NEXT: memref.dealloc %a
  return
^late:
  func.call @use(%a) : (!m) -> ()
  // CHECK: call @use(%a)
  // CHECK-NEXT: memref.dealloc %a
  return
}
