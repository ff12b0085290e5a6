// Transposes, broadcasts, copies and fills fold into their readers.
// RUN: %run-cases %s --fold-buffers
// AT-MOST: memref.alloc=26

func.func private @corner(%x: !m) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = memref.load %x[%c0, %c1] : !m
  return %e : i32
}

// CHECK-LABEL: func.func @transpose_becomes_a_map(
// CHECK: memref.alloc(
// CHECK: linalg.generic {{.*}} ins(%x, %y :
func.func @transpose_becomes_a_map(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %y : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @named_op_gets_a_view(
// CHECK: memref.alloc(
// CHECK: linalg.matmul ins(%y, %{{.*}} strided<[1, {{32|\?}}]
func.func @named_op_gets_a_view(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  %r = memref.alloc() : !m
  memref.copy %y, %r : !m to !m
  linalg.matmul ins(%y, %t : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @broadcast(
// CHECK-COUNT-2: memref.alloc(
// CHECK-NOT: linalg.broadcast
// CHECK: linalg.add ins(%x, %{{.*}} strided<[?, 1]
func.func @broadcast(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %row = memref.alloc() : !v
  linalg.fill ins(%k : i32) outs(%row : !v)
  linalg.reduce { arith.addi } ins(%y : !m) outs(%row : !v) dimensions = [1]
  %t = memref.alloc() : !m
  linalg.broadcast ins(%row : !v) outs(%t : !m) dimensions = [0]
  %r = memref.alloc() : !m
  linalg.add ins(%x, %t : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @copy(
// CHECK: memref.alloc(
// CHECK: linalg.mul ins(%x, %y :
func.func @copy(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  memref.copy %x, %t : !m to !m
  %r = memref.alloc() : !m
  linalg.mul ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @copying_loop_nest(
// CHECK: memref.alloc(
// CHECK-NOT: scf.for
// CHECK: memref.alloc(
// CHECK-NOT: scf.for
// CHECK: return
func.func @copying_loop_nest(%x: !m, %y: !m) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %source = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%source : !m)
  %t = memref.alloc() : !m
  scf.for %i = %c0 to %side step %c1 {
    scf.for %j = %c0 to %side step %c1 {
      %e = memref.load %source[%j, %i] : !m
      memref.store %e, %t[%i, %j] : !m
    }
  }
  %r = memref.alloc() : !m
  linalg.mul ins(%t, %source : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @fill_becomes_an_operand(
// CHECK: memref.alloc(
// CHECK: linalg.add ins(%x, %k :
func.func @fill_becomes_an_operand(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.add ins(%x, %t : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @fill_goes_into_a_body(
// CHECK: memref.alloc(
// CHECK: arith.subi %k,
func.func @fill_goes_into_a_body(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %x : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @load_of_a_fill(
// CHECK: memref.alloc(
// CHECK: memref.store %k, %r
func.func @load_of_a_fill(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %c1 = arith.constant 1 : index
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  %e = memref.load %t[%c1, %c1] : !m
  %r = memref.alloc() : !m
  memref.copy %x, %r : !m to !m
  memref.store %e, %r[%c1, %c1] : !m
  return %r : !m
}

// CHECK-LABEL: func.func @copy_of_a_fill(
// CHECK: memref.alloc(
// CHECK: linalg.fill ins(%k : i32) outs(%r :
func.func @copy_of_a_fill(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  %r = memref.alloc() : !m
  memref.copy %t, %r : !m to !m
  linalg.matmul ins(%x, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @each_value_is_judged_by_itself(
// CHECK: memref.alloc(
// CHECK: linalg.add ins(%x, %k :
// CHECK: linalg.mul ins(%r, %y :
func.func @each_value_is_judged_by_itself(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.add ins(%x, %t : !m, !m) outs(%r : !m)
  memref.copy %y, %t : !m to !m
  linalg.mul ins(%r, %t : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @through_a_reshape(
// CHECK: memref.collapse_shape %x
// CHECK: memref.alloc(
func.func @through_a_reshape(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  memref.copy %x, %t : !m to !m
  %from = memref.collapse_shape %t [[0, 1]] : !m into !flat
  %r = memref.alloc() : !m
  %to = memref.collapse_shape %r [[0, 1]] : !m into !flat
  linalg.add ins(%from, %from : !flat, !flat) outs(%to : !flat)
  return %r : !m
}

// CHECK-LABEL: func.func @collapse_needs_contiguity(
// CHECK: memref.alloc(
// CHECK: linalg.transpose
// CHECK: memref.alloc(
func.func @collapse_needs_contiguity(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  %from = memref.collapse_shape %t [[0, 1]] : !m into !flat
  %r = memref.alloc() : !m
  %to = memref.collapse_shape %r [[0, 1]] : !m into !flat
  linalg.add ins(%from, %from : !flat, !flat) outs(%to : !flat)
  return %r : !m
}

// CHECK-LABEL: func.func @callee_fixes_the_layout(
// CHECK: memref.alloc(
// CHECK: call @corner(%t)
// CHECK: memref.alloc(
func.func @callee_fixes_the_layout(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  %k = call @corner(%t) : (!m) -> i32
  %r = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @source_changes_first(
// CHECK-COUNT-2: memref.alloc(
// CHECK: linalg.add ins(%t, %x :
func.func @source_changes_first(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  linalg.fill ins(%k : i32) outs(%x : !m)
  %r = memref.alloc() : !m
  linalg.add ins(%t, %x : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @source_may_change_through_another_argument(
// CHECK-COUNT-2: memref.alloc(
// CHECK: linalg.add ins(%t, %x :
func.func @source_may_change_through_another_argument(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  linalg.fill ins(%k : i32) outs(%y : !m)
  %r = memref.alloc() : !m
  linalg.add ins(%t, %x : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @source_changes_in_an_earlier_iteration(
// CHECK-COUNT-2: memref.alloc(
// CHECK: linalg.add ins(%t, %r :
func.func @source_changes_in_an_earlier_iteration(%x: !m, %y: !m) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  %r = memref.alloc() : !m
  memref.copy %y, %r : !m to !m
  scf.for %i = %c0 to %c2 step %c1 {
    linalg.add ins(%t, %r : !m, !m) outs(%r : !m)
    linalg.mul ins(%x, %x : !m, !m) outs(%x : !m)
  }
  return %r : !m
}

// CHECK-LABEL: func.func @loop_may_not_write_the_fill(
// CHECK-COUNT-2: memref.alloc(
// CHECK: linalg.add ins(%t, %y :
func.func @loop_may_not_write_the_fill(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %e = memref.load %y[%c0, %c0] : !m
  %three = arith.constant 3 : i32
  %more = arith.subi %e, %three : i32
  %count = arith.index_cast %more : i32 to index
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  scf.for %i = %c0 to %count step %c1 {
    memref.copy %x, %t : !m to !m
  }
  %r = memref.alloc() : !m
  linalg.add ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @one_iteration(
// CHECK-NOT: linalg.add
// CHECK: memref.alloc(
// CHECK: arith.addi
func.func @one_iteration(%x: !m, %y: !m) -> !m {
  %r = memref.alloc() : !m
  memref.copy %x, %r : !m to !m
  %from = memref.subview %y[0, 0] [1, 1] [1, 1] : !m to memref<1x1xi32, strided<[32, 1]>>
  %one = memref.alloca() : memref<1x1xi32>
  linalg.add ins(%from, %from : memref<1x1xi32, strided<[32, 1]>>, memref<1x1xi32, strided<[32, 1]>>)
      outs(%one : memref<1x1xi32>)
  %c0 = arith.constant 0 : index
  %e = memref.load %one[%c0, %c0] : memref<1x1xi32>
  memref.store %e, %r[%c0, %c0] : !m
  return %r : !m
}
