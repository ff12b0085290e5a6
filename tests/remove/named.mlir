// A named elementwise op fuses into a reader with a body of its own. No other named op changes.
// RUN: %run-cases %s --fold-buffers
// AT-MOST: memref.alloc=5

// CHECK-LABEL: func.func @named_producer(
// CHECK: memref.alloc(
// CHECK-NEXT: linalg.generic
// CHECK: arith.muli
// CHECK-NEXT: arith.subi
func.func @named_producer(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %y : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}

// CHECK-LABEL: func.func @named_reader(
// CHECK: memref.alloc(
// CHECK-NEXT: linalg.mul
// CHECK: memref.alloc(
// CHECK-NEXT: linalg.sub
func.func @named_reader(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.sub ins(%t, %y : !m, !m) outs(%r : !m)
  return %r : !m
}

// CHECK-LABEL: func.func @contraction(
// CHECK: memref.alloc(
// CHECK: linalg.matmul
// CHECK: memref.alloc(
// CHECK-NEXT: linalg.generic
func.func @contraction(%x: !m, %y: !m) -> !m {
  %zero = arith.constant 0 : i32
  %t = memref.alloc() : !m
  linalg.fill ins(%zero : i32) outs(%t : !m)
  linalg.matmul ins(%x, %y : !m, !m) outs(%t : !m)
  %r = memref.alloc() : !m
  linalg.generic {indexing_maps = [#each, #each, #each], iterator_types = ["parallel", "parallel"]}
      ins(%t, %y : !m, !m) outs(%r : !m) {
  ^bb0(%p: i32, %q: i32, %old: i32):
    %new = arith.subi %p, %q : i32
    linalg.yield %new : i32
  }
  return %r : !m
}
