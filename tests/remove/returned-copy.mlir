// A returned buffer gives way to one that is copied into it, and its first value is freed.
// RUN: tenure-opt %s --eliminate-copies -o %t
// RUN: FileCheck %s --implicit-check-not=memref.copy < %t
// RUN: tenure check --strict %t
// CHECK: memref.dealloc %r
// CHECK-NEXT: return %t
!m = memref<32x32xi32>
func.func @f(%x: !m, %y: !m) -> !m {
  %r = memref.alloc() : !m
  linalg.add ins(%x, %y : !m, !m) outs(%r : !m)
  %t = memref.alloc() : !m
  linalg.mul ins(%x, %y : !m, !m) outs(%t : !m)
  linalg.add ins(%r, %y : !m, !m) outs(%y : !m)
  memref.copy %t, %r : !m to !m
  memref.dealloc %t : !m
  return %r : !m
}
