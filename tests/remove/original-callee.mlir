// RUN: %run-checked %s --reuse-buffers
// RUN: tenure-opt %s --reuse-buffers | FileCheck %s
// RUN: sed '/^func.func private @inner/s/: memref<8xi64>/& {llvm.readonly}/' %s | tenure-opt --reuse-buffers | FileCheck %s --check-prefix=READONLY
// Another file may still call the original @outer, which guarantees nothing to @inner.
// CHECK-LABEL: func.func private @inner(
// CHECK: linalg.mul {{.*}} outs(%t :
// CHECK-LABEL: func.func private @inner_specialized(
// CHECK: linalg.mul {{.*}} outs(%m :
// CHECK-LABEL: func.func private @outer(
// CHECK: call @inner(
// CHECK-LABEL: func.func private @outer_specialized(
// CHECK: call @inner_specialized(
// READONLY-LABEL: func.func private @inner(
// READONLY-NOT: linalg.mul {{.*}} outs(%m :
func.func private @sum(%m: memref<8xi64>) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0 : i64
  %base = arith.constant 31 : i64
  %n = memref.dim %m, %c0 : memref<8xi64>
  %sum = scf.for %i = %c0 to %n step %c1 iter_args(%old = %zero) -> i64 {
    %x = memref.load %m[%i] : memref<8xi64>
    %scaled = arith.muli %old, %base : i64
    %new = arith.addi %scaled, %x : i64
    scf.yield %new : i64
  }
  return %sum : i64
}
func.func private @make(%n: index) -> memref<8xi64> {
  %m = memref.alloc() : memref<8xi64>
  linalg.map outs(%m : memref<8xi64>) (%out: i64) {
    %i = linalg.index 0 : index
    %x = arith.index_cast %i : index to i64
    linalg.yield %x : i64
  }
  return %m : memref<8xi64>
}
func.func private @inner(%m: memref<8xi64>) -> i64 attributes {llvm.linkage = #llvm.linkage<internal>} {
  %t = memref.alloc() : memref<8xi64>
  linalg.mul ins(%m, %m : memref<8xi64>, memref<8xi64>) outs(%t : memref<8xi64>)
  %x = call @sum(%t) : (memref<8xi64>) -> i64
  memref.dealloc %t : memref<8xi64>
  return %x : i64
}
func.func private @outer(%m: memref<8xi64>) -> i64 {
  %t = memref.alloc() : memref<8xi64>
  linalg.add ins(%m, %m : memref<8xi64>, memref<8xi64>) outs(%t : memref<8xi64>)
  %x = call @sum(%t) : (memref<8xi64>) -> i64
  %y = call @inner(%t) : (memref<8xi64>) -> i64
  memref.dealloc %t : memref<8xi64>
  %r = arith.addi %x, %y : i64
  return %r : i64
}
func.func @test(%n: index) -> i64 {
  %s = call @make(%n) : (index) -> memref<8xi64>
  %x = call @outer(%s) : (memref<8xi64>) -> i64
  %r = arith.addi %x, %x : i64
  memref.dealloc %s : memref<8xi64>
  return %r : i64
}
func.func @main() -> i64 {
  %n = arith.constant 8 : index
  %r = call @test(%n) : (index) -> i64
  return %r : i64
}
