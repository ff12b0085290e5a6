// Parts of static shape are computed in a destination whose type has run-time sizes.
// RUN: %run-checked %s --eliminate-copies
// RUN: tenure-opt %s --eliminate-copies | FileCheck %s --implicit-check-not=memref.alloc
// AT-MOST: allocs=2 leaks=0 memref.copy=0 linalg.copy=0
!part = memref<16x32xi64>
!any = memref<?x?xi64>
!top = memref<16x32xi64, strided<[?, 1]>>
!bottom = memref<16x32xi64, strided<[?, 1], offset: ?>>
memref.global @input : !part = dense<3>

// CHECK-LABEL: func.func @allocated(
// CHECK: memref.alloc(
// CHECK: linalg.add {{.*}} outs(%top :
// CHECK: linalg.mul {{.*}} outs(%bottom :
func.func @allocated(%x: !part, %n: index) -> !any {
  %sums = memref.alloc() : !part
  linalg.add ins(%x, %x : !part, !part) outs(%sums : !part)
  %squares = memref.alloc() : !part
  linalg.mul ins(%x, %x : !part, !part) outs(%squares : !part)
  %both = memref.alloc(%n, %n) : !any
  %top = memref.subview %both[0, 0] [16, 32] [1, 1] : !any to !top
  memref.copy %sums, %top : !part to !top
  %bottom = memref.subview %both[16, 0] [16, 32] [1, 1] : !any to !bottom
  memref.copy %squares, %bottom : !part to !bottom
  memref.dealloc %sums : !part
  memref.dealloc %squares : !part
  return %both : !any
}

// CHECK-LABEL: func.func @cast_twice(
// CHECK: memref.alloc(
// CHECK: linalg.add {{.*}} outs(%top :
// CHECK: linalg.mul {{.*}} outs(%bottom :
func.func @cast_twice(%x: !part, %n: index) -> !any {
  %sums = memref.alloc() : !part
  linalg.add ins(%x, %x : !part, !part) outs(%sums : !part)
  %squares = memref.alloc() : !part
  linalg.mul ins(%x, %x : !part, !part) outs(%squares : !part)
  %both = memref.alloc() : memref<32x32xi64>
  %once = memref.cast %both : memref<32x32xi64> to !any
  %again = memref.cast %both : memref<32x32xi64> to !any
  %top = memref.subview %once[0, 0] [16, 32] [1, 1] : !any to !top
  memref.copy %sums, %top : !part to !top
  %bottom = memref.subview %again[16, 0] [16, 32] [1, 1] : !any to !bottom
  memref.copy %squares, %bottom : !part to !bottom
  memref.dealloc %sums : !part
  memref.dealloc %squares : !part
  return %once : !any
}

func.func private @middle(%m: !any) -> i64 {
  %c15 = arith.constant 15 : index
  %c16 = arith.constant 16 : index
  %sum = memref.load %m[%c15, %c16] : !any
  %square = memref.load %m[%c16, %c15] : !any
  %result = arith.shli %sum, %square : i64
  return %result : i64
}

func.func @main() -> i64 {
  %x = memref.get_global @input : !part
  %n = arith.constant 32 : index
  %a = call @allocated(%x, %n) : (!part, index) -> !any
  %b = call @cast_twice(%x, %n) : (!part, index) -> !any
  %first = call @middle(%a) : (!any) -> i64
  %second = call @middle(%b) : (!any) -> i64
  memref.dealloc %a : !any
  memref.dealloc %b : !any
  %result = arith.muli %first, %second : i64
  return %result : i64
}
