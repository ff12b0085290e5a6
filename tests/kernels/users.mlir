// RUN: dump-kernels %S/Inputs/toy.ops < %s | FileCheck %s --match-full-lines

!a = memref<2x3xindex>
!b = memref<3x?xindex>
!c = memref<2x5xindex>

func.func @f(%s: index, %a: !a, %b: !b, %c: !c) {
  // CHECK: toy.gemm 2x5x3 | r (d0, d2) | r (d2, d1) | w (d0, d1)
  "toy.gemm"(%a, %b, %c, %s) {show} : (!a, !b, !c, index) -> ()
  // CHECK-NEXT: toy.accumulate 2x3 | r () | rw (d0, d1) once
  "toy.accumulate"(%s, %a) {show} : (index, !a) -> ()
  // CHECK-NEXT: toy.accumulate is no kernel
  "toy.accumulate"(%s, %a) {show, masked} : (index, !a) -> ()
  // CHECK-NEXT: toy.each 2x3 | r (d1, d0) once | w (d0, d1) once = d1
  "toy.each"(%b, %a) ({
  ^bb0(%x: index, %y: index):
    %j = "toy.position"() {loop = 1} : () -> index
    "toy.give"(%j) : (index) -> ()
  }) {show, maps = [affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>]} : (!b, !a) -> ()
  return
}
