// An argument that may only be written takes the place of no temporary that is read.
// RUN: tenure-opt %s --eliminate-copies --symbol-dce | FileCheck %s
!m = memref<32x32xi32>

// CHECK-LABEL: @only_written(
// CHECK-NEXT: linalg.mul {{.*}} outs(%y :
// CHECK-NEXT: return
func.func @only_written(%x: !m, %y: !m {llvm.noalias, llvm.writeonly}) {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %x : !m, !m) outs(%t : !m)
  memref.copy %t, %y : !m to !m
  return
}

// CHECK-LABEL: @accumulated(
// CHECK: linalg.matmul {{.*}} outs(%t :
// CHECK: memref.copy %t, %y
func.func @accumulated(%x: !m, %y: !m {llvm.noalias, llvm.writeonly}, %k: i32) {
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  linalg.matmul ins(%x, %x : !m, !m) outs(%t : !m)
  memref.copy %t, %y : !m to !m
  return
}

// CHECK-LABEL: @read_later(
// CHECK: memref.load %t[
func.func @read_later(%x: !m, %y: !m {llvm.noalias, llvm.writeonly}, %i: index) -> i32 {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %x : !m, !m) outs(%t : !m)
  memref.copy %t, %y : !m to !m
  %r = memref.load %t[%i, %i] : !m
  return %r : i32
}

// CHECK-LABEL: @selected(
// CHECK: linalg.mul ins(%t, %t :
func.func @selected(%x: !m, %y: !m {llvm.writeonly}, %c: i1, %k: i32) {
  %either = arith.select %c, %x, %y : !m
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  linalg.mul ins(%t, %t : !m, !m) outs(%t : !m)
  memref.copy %t, %either : !m to !m
  return
}

// CHECK-LABEL: @another_argument(
// CHECK: linalg.mul ins(%x, %x :
func.func @another_argument(%x: !m, %y: !m {llvm.writeonly}, %k: i32) {
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  linalg.mul ins(%t, %t : !m, !m) outs(%t : !m)
  memref.copy %t, %x : !m to !m
  return
}

// CHECK-LABEL: func.func private @callee(
// CHECK: linalg.mul ins(%t, %t :
func.func private @callee(%y: !m, %k: i32) {
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  linalg.mul ins(%t, %t : !m, !m) outs(%t : !m)
  memref.copy %t, %y : !m to !m
  return
}

// CHECK-LABEL: @passed_on(
// CHECK-NEXT: call @callee(
func.func @passed_on(%y: !m {llvm.noalias, llvm.writeonly}, %k: i32) {
  call @callee(%y, %k) : (!m, i32) -> ()
  return
}
