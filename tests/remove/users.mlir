// A user's op takes part as far as its definition allows.
// RUN: %run-cases %s --lower=%S/Inputs/toy.sed --load-dialect=%S/Inputs/toy.ops \
// RUN:   --fold-buffers --reuse-buffers
// AT-MOST: memref.alloc=4

// CHECK-LABEL: func.func @any_layout(
// CHECK-NOT: linalg.transpose
// CHECK: memref.alloc(
// CHECK: "toy.add"{{.*}} strided<[1,
func.func @any_layout(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  %r = memref.alloc() : !m
  "toy.add"(%t, %y, %r) : (!m, !m, !m) -> ()
  return %r : !m
}

// CHECK-LABEL: func.func @own_layout(
// CHECK: memref.alloc(
// CHECK: linalg.transpose
// CHECK: "toy.dense_add"(%[[ONE:[a-z]+]], %y, %[[ONE]])
func.func @own_layout(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  %r = memref.alloc() : !m
  "toy.dense_add"(%t, %y, %r) : (!m, !m, !m) -> ()
  return %r : !m
}

// CHECK-LABEL: func.func @no_kernel(
// CHECK-COUNT-2: memref.alloc(
// CHECK: "toy.opaque_add"(%t, %y, %r)
func.func @no_kernel(%x: !m, %y: !m) -> !m {
  %t = memref.alloc() : !m
  linalg.transpose ins(%x : !m) outs(%t : !m) permutation = [1, 0]
  %r = memref.alloc() : !m
  "toy.opaque_add"(%t, %y, %r) : (!m, !m, !m) -> ()
  return %r : !m
}
