// Arguments may overlap, unless an attribute or every call says otherwise.
// RUN: %run-cases %s --fold-buffers --reuse-buffers --eliminate-copies --symbol-dce
// AT-MOST: memref.alloc=9

memref.global "private" @kept : memref<32x32xi32> = dense<9>

// CHECK-LABEL: func.func @may_overlap(
// CHECK: memref.alloc(
// CHECK: linalg.transpose ins(%x : !m) outs(%t :
// CHECK: memref.alloc(
func.func @may_overlap(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %y : !m to !m
  %r = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @cannot_overlap(
// CHECK-NOT: outs(%t
// CHECK: outs(%y :
// CHECK: memref.alloc(
func.func @cannot_overlap(%x: !m, %y: !m {llvm.noalias}) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %y : !m to !m
  %r = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @may_be_a_global(
// CHECK: memref.alloc(
// CHECK: linalg.transpose
// CHECK: linalg.fill
func.func @may_be_a_global(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %global = memref.get_global @kept : memref<32x32xi32>
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  linalg.fill ins(%k : i32) outs(%global : memref<32x32xi32>)
  %r = memref.alloc() : !m
  linalg.add ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func private @turn_specialized(
// CHECK-SAME: llvm.linkage<internal>
// CHECK: outs(%y :
func.func private @turn(%x: !m, %y: !m) {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %y : !m to !m
  return
}

// CHECK-LABEL: func.func @passes_a_temporary(
// CHECK: memref.alloc(
// CHECK: call @turn_specialized(
func.func @passes_a_temporary(%x: !m, %y: !m) -> !m {
  %r = memref.alloc() : !m
  call @turn(%x, %r) : (!m, !m) -> ()
  return %r : !m
}

// CHECK-LABEL: func.func private @turn_over(
// CHECK: memref.alloc(
func.func private @turn_over(%x: !m, %y: !m) {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  memref.copy %t, %y : !m to !m
  return
}

// CHECK-LABEL: func.func @passes_a_temporary_twice(
// CHECK: memref.alloc(
func.func @passes_a_temporary_twice(%x: !m, %y: !m) -> !m {
  %r = memref.alloc() : !m
  call @turn_over(%x, %r) : (!m, !m) -> ()
  call @turn_over(%r, %r) : (!m, !m) -> ()
  return %r : !m
}

// CHECK-LABEL: func.func private @square_apart
// CHECK: memref.alloc(
func.func private @square_apart(%x: !m) -> !m {
  %r = memref.alloc() : !m
  linalg.mul ins(%x, %x : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @needs_a_temporary_again(
// CHECK: memref.alloc(
func.func @needs_a_temporary_again(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%t : !m)
  %r = call @square_apart(%t) : (!m) -> !m
  linalg.sub ins(%r, %t : !m, !m) outs(%r : !m)
  return %r : !m
}
