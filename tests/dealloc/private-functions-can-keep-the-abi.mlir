// DEFINE: %{option} = private-function-dynamic-ownership=false
// RUN: cat %S/Inputs/driver.mlir %s > %t
// RUN: tenure-opt %t --buffer-deallocation-pipeline=%{option} > %t.out
// RUN: FileCheck %s < %t.out
// RUN: tenure-opt %t --ownership-based-buffer-deallocation=%{option} | diff - %t.out
// RUN: %run-checked %t --buffer-deallocation-pipeline=%{option}
// AT-MOST: allocs=16 memref.copy=1

// CHECK-LABEL: @new_or_argument(%
// CHECK-SAME: -> {{[^(]}}
func.func private @new_or_argument(%c: i1, %m: !m) -> !m {
  cf.cond_br %c, ^new, ^old
^new:
  %a = memref.alloc() : !m
  // CHECK: %a = memref.alloc
  // CHECK-NEXT: return %a :
  return %a : !m
^old:
  // CHECK: memref.copy %m, %[[COPY:.*]] :
  // CHECK-NEXT: return %[[COPY]] :
  return %m : !m
}

func.func private @test(%c: i1, %n: index) {
  %a = memref.alloc() : !m
  func.call @fill(%a) : (!m) -> ()
  %r = call @new_or_argument(%c, %a) : (i1, !m) -> !m
  // CHECK: call @new_or_argument
  // CHECK-NEXT: memref.dealloc %a
  func.call @read(%r) : (!m) -> ()
  // CHECK-NEXT: call @read(%r)
  // CHECK-NEXT: memref.dealloc %r
  return
}
