// RUN: cat %S/Inputs/driver.mlir %s > %t
// DEFINE: %{free} = --buffer-deallocation-pipeline=private-function-dynamic-ownership=true
// RUN: tenure-opt %t %{free} | FileCheck %s
// RUN: %run-checked %t %{free}
// AT-MOST: allocs=32 memref.copy=1 memref.extract_aligned_pointer_as_index=0

// CHECK-LABEL: @identity(%
// CHECK-SAME: -> {{[^(]}}
func.func private @identity(%m: !m) -> !m {
  return %m : !m
}

// CHECK-LABEL: @twice()
// CHECK-NOT: i1
// CHECK: return
func.func private @twice() -> (!m, !m) {
  %a = memref.alloc() : !m
  return %a, %a : !m, !m
}

// CHECK-LABEL: @new_or_argument(%
// CHECK-SAME: -> ({{.*}}, i1
func.func private @new_or_argument(%c: i1, %m: !m) -> !m {
  cf.cond_br %c, ^new, ^old
^new:
  %a = memref.alloc() : !m
  return %a : !m
^old:
  return %m : !m
}

// CHECK-LABEL: @recursive(%
// CHECK-SAME: -> ({{.*}}, i1
func.func private @recursive(%n: index, %m: !m) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %done = arith.cmpi eq, %n, %c0 : index
  %r = scf.if %done -> !m {
    scf.yield %m : !m
  } else {
    %a = memref.alloc() : !m
    memref.copy %m, %a : !m to !m
    func.call @use(%a) : (!m) -> ()
    %less = arith.subi %n, %c1 : index
    %deeper = func.call @recursive(%less, %a) : (index, !m) -> !m
    scf.yield %deeper : !m
  }
  return %r : !m
}

// CHECK-LABEL: @test(%
func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  %same = call @identity(%a) : (!m) -> !m
  func.call @use(%a) : (!m) -> ()
  // CHECK-NOT: memref.dealloc
  func.call @use(%same) : (!m) -> ()
  // CHECK: call @use(%same)
  %either = call @new_or_argument(%c, %same) : (i1, !m) -> !m
  %last = call @recursive(%n, %either) : (index, !m) -> !m
  func.call @use(%last) : (!m) -> ()
  %p, %q = call @twice() : () -> (!m, !m)
  func.call @use(%p) : (!m) -> ()
  func.call @use(%q) : (!m) -> ()
  // CHECK: call @use(%q)
  // CHECK-NEXT: memref.dealloc
  // CHECK-NEXT: return
  return
}
