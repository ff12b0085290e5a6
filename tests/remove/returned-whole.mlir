// Nothing shows whether this program has all its frees or is still to get them. It stays fit for both.
// RUN: tenure-opt %s --eliminate-copies --fold-buffers --reuse-buffers -o %t
// RUN: FileCheck %s --implicit-check-not=memref.alloc --implicit-check-not=memref.dealloc < %t
// RUN: tenure check --strict %t
// CHECK: memref.alloc
!m = memref<32x32xi32>
func.func @twice(%x: !m, %y: !m) -> !m {
  %r = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%r : !m)
  linalg.matmul ins(%r, %r : !m, !m) outs(%y : !m)
  linalg.mul ins(%x, %y : !m, !m) outs(%r : !m)
  return %r : !m
}
