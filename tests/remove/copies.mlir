// A copy goes if its readers can read the source, or its producer can write the destination.
// RUN: %run-cases %s --eliminate-copies
// AT-MOST: memref.alloc=15

!half = memref<16x32xi32>
!top = memref<16x32xi32, strided<[32, 1]>>
!middle = memref<16x32xi32, strided<[32, 1], offset: 256>>

memref.global "private" constant @table : memref<32x32xi32> = dense<9>

// CHECK-LABEL: func.func @read_the_source(
// CHECK: memref.alloc(
// CHECK: linalg.mul ins(%x, %y :
func.func @read_the_source(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  memref.copy %x, %t : !m to !m
  %r = memref.alloc() : !m
  linalg.mul ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @source_dies(
// CHECK: memref.alloc(
// CHECK-NOT: .copy
// CHECK: linalg.matmul
func.func @source_dies(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  memref.copy %t, %r : !m to !m
  linalg.matmul ins(%x, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @constant_table(
// CHECK: memref.alloc(
// CHECK: linalg.mul ins(%{{table|global|view}}, %y :
func.func @constant_table(%x: !m, %y: !m) -> !m {
  %global = memref.get_global @table : memref<32x32xi32>
  %table = memref.cast %global : memref<32x32xi32> to !m
  %t = memref.alloc() : !m
  memref.copy %table, %t : !m to !m
  %r = memref.alloc() : !m
  linalg.mul ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @constant_table_may_not_be_written(
// CHECK: memref.alloc(
// CHECK: .copy
// CHECK: linalg.matmul
func.func @constant_table_may_not_be_written(%x: !m, %y: !m) -> !m {
  %global = memref.get_global @table : memref<32x32xi32>
  %table = memref.cast %global : memref<32x32xi32> to !m
  %r = memref.alloc() : !m
  memref.copy %table, %r : !m to !m
  linalg.matmul ins(%x, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @fill_copied_into_accumulators(
// CHECK-COUNT-2: memref.alloc(
// CHECK-NOT: .copy
// CHECK: return
func.func @fill_copied_into_accumulators(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %t = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%t : !m)
  %u = memref.alloc() : !m
  memref.copy %t, %u : !m to !m
  linalg.matmul ins(%x, %y : !m, !m) outs(%u : !m)
  %r = memref.alloc() : !m
  memref.copy %t, %r : !m to !m
  linalg.matmul ins(%u, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @pad(
// CHECK: memref.alloc(
// CHECK: linalg.fill
// CHECK: linalg.add
// CHECK-NOT: .copy
// CHECK: return
func.func @pad(%x: !m, %y: !m) -> !m {
  %k = arith.constant 5 : i32
  %from = memref.subview %x[0, 0] [16, 32] [1, 1] : !m to !top
  %t = memref.alloc() : !half
  linalg.add ins(%from, %from : !top, !top) outs(%t : !half)
  %r = memref.alloc() : !m
  linalg.fill ins(%k : i32) outs(%r : !m)
  %middle = memref.subview %r[8, 0] [16, 32] [1, 1] : !m to !middle
  memref.copy %t, %middle : !half to !middle
  return %r : !m
}

// CHECK-LABEL: func.func @copy_back(
// CHECK: memref.alloc(
// CHECK: scf.for
// CHECK: linalg.mul ins(%r, %y : !m, !m) outs(%r :
// CHECK-NOT: .copy
// CHECK: return
func.func @copy_back(%x: !m, %y: !m) -> !m {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c3 = arith.constant 3 : index
  %r = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%r : !m)
  scf.for %i = %c0 to %c3 step %c1 {
    %t = memref.alloc() : !m
    linalg.mul ins(%r, %y : !m, !m) outs(%t : !m)
    memref.copy %t, %r : !m to !m
  }
  return %r : !m
}

// CHECK-LABEL: func.func @copy_back_of_a_stencil(
// CHECK-COUNT-2: memref.alloc(
// CHECK: .copy
func.func @copy_back_of_a_stencil(%x: !m, %y: !m) -> !m {
  %r = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%r : !m)
  %top = memref.subview %r[0, 0] [16, 32] [1, 1] : !m to !top
  %t = memref.alloc() : !half
  linalg.mul ins(%top, %top : !top, !top) outs(%t : !half)
  %middle = memref.subview %r[8, 0] [16, 32] [1, 1] : !m to !middle
  memref.copy %t, %middle : !half to !middle
  return %r : !m
}

// CHECK-LABEL: func.func @destination_is_read_meanwhile(
// CHECK-COUNT-2: memref.alloc(
// CHECK: .copy
func.func @destination_is_read_meanwhile(%x: !m, %y: !m {llvm.noalias}) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %x : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.add ins(%t, %y : !m, !m) outs(%r : !m)
  memref.copy %t, %y : !m to !m
  return %r : !m
}

// CHECK-LABEL: func.func @both_sides_are_needed(
// CHECK-COUNT-2: memref.alloc(
// CHECK: .copy
func.func @both_sides_are_needed(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  memref.copy %t, %r : !m to !m
  linalg.add ins(%r, %y : !m, !m) outs(%r : !m)
  linalg.sub ins(%t, %r : !m, !m) outs(%y : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @alignment_is_kept(
// CHECK: memref.alloc({{.*}}) {alignment = 128 : i64}
// CHECK-NOT: .copy
// CHECK: return
func.func @alignment_is_kept(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() {alignment = 128 : i64} : !m
  memref.copy %t, %r : !m to !m
  return %r : !m
}
